package osdp

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"mien/api"
)

// A KeyStore keeps the key that the panel has set.
type KeyStore interface {
	// Load returns nil if there is none yet.
	Load() (*Key, error)
	Save(Key) error
}

var (
	errNoKey     = errors.New("it has no key yet: run mien door pair, and have the panel set one")
	errWrongKey  = errors.New("the panel has another key: run mien door pair, and have the panel set it again")
	errPlainText = errors.New("the panel does not use Secure Channel: turn that on there")
	errPairing   = errors.New("it waits for the panel to set a key")
)

// Pair lets the panel use the default key, until it has set another or api.PairingTime has passed.
func (p *Peripheral) Pair() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pairUntil = time.Now().Add(api.PairingTime)
}

func (p *Peripheral) pairing() bool { return time.Now().Before(p.pairUntil) }

// answerChallenge begins a session. Without the key that is asked for it uses a random one,
// since a panel takes a refusal to mean that there is no Secure Channel, and a mismatch to try the default key.
func (p *Peripheral) answerChallenge(command packet) packet {
	p.disconnect()
	if len(command.data) != nonceSize || len(command.security) != 2 {
		return refusal(badLength)
	}
	var key Key
	ownNonce, choice := make([]byte, nonceSize), command.security[1]
	rand.Read(key[:])
	rand.Read(ownNonce)
	if wantsDefault := choice == 0; wantsDefault && p.pairing() {
		key = defaultKey
	} else if !wantsDefault && p.key != nil {
		key = *p.key
	}
	p.session, p.unproven = newSession(key, command.data, ownNonce), true
	return packet{security: []byte{challengeReplyBlock, choice}, code: challengeReply, data: slices.Concat(identity[:nonceSize], ownNonce, p.session.ownProof())}
}

func (p *Peripheral) answerProof(command packet) packet {
	if p.session == nil || p.session.proven || !p.session.accept(command.data) {
		p.disconnect()
		return refusal(badProof)
	}
	p.unproven = false
	return packet{security: []byte{proofReplyBlock, 1}, code: proofReply, data: p.session.lastMAC}
}

// takeKey stores the key before it says so, or a crash would leave the two sides with different ones.
func (p *Peripheral) takeKey(command packet) packet {
	const baseKey = 1
	given, isBaseKey := bytes.CutPrefix(command.data, []byte{baseKey, byte(len(Key{}))})
	switch {
	case command.block() != sealedCommandBlock || p.session.installing && !p.pairing():
		return refusal(notSecure)
	case !isBaseKey || len(given) != len(Key{}) || Key(given) == defaultKey || Key(given) == Key{}:
		return refusal(notCarriedOut)
	}
	if err := p.Keys.Save(Key(given)); err != nil {
		p.keyFault = fmt.Errorf("the key cannot be stored: %w", err)
		return refusal(notCarriedOut)
	}
	p.key, p.keyFault, p.pairUntil = new(Key(given)), nil, time.Time{}
	return packet{code: ack}
}

// secure reports whether a card would stay secret.
func (p *Peripheral) secure() bool {
	return p.session != nil && p.session.proven && !p.session.installing
}

// securityFault says why a panel that is heard has no secure session.
func (p *Peripheral) securityFault() error {
	switch {
	case p.Insecure || p.secure():
		return nil
	case p.unproven:
		return errWrongKey
	}
	return errPlainText
}
