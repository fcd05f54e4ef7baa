package osdp

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"
)

const (
	// After silenceLimit, the standard counts the other side as gone.
	silenceLimit = 8 * time.Second
	// PacketGap is a silence that ends any packet. A USB adapter holds bytes back for 16 ms.
	PacketGap = 100 * time.Millisecond
	// A line is noisy once it has had this many stray bytes, until it has had none for silenceLimit.
	noiseLimit = 16
)

var errNoise = errors.New("there is noise on the line: check the baud rate, the wires A and B, and the terminating resistors")

// A Peripheral is a card reader on one line. It is safe for concurrent use.
//
//	offline --sequence 0--> plain --challenge, proof--> secure
//
// Sequence 0, a challenge, a bad MAC or silence ends the session, and with it any card that is under way.
type Peripheral struct {
	Address byte
	Baud    int
	// Insecure does without Secure Channel.
	Insecure bool
	Keys     KeyStore

	mu        sync.Mutex
	key       *Key
	keyFault  error
	pairUntil time.Time
	session   *session
	unproven  bool // the panel has not passed its last challenge
	card      *card
	last      *exchange // nil while offline

	heard, noisy time.Time
	strayBytes   int
}

// An exchange is a command and its reply, which the panel may ask for again.
type exchange struct {
	sequence       byte
	command, reply []byte
	card           *card // if the reply carries one
}

// Serve answers the panel until the line fails. A read must return nothing after PacketGap.
// It reports what keeps cards from being sent, or nil, once that has lasted for longer than a handshake.
func (p *Peripheral) Serve(line io.ReadWriter, report func(error)) error {
	p.locked(func() { p.key, p.keyFault = p.Keys.Load() })
	defer p.locked(p.hangUp)
	var input []byte
	for buffer, reported := make([]byte, largestPacket), time.Now(); ; {
		n, err := line.Read(buffer)
		if err != nil {
			return err
		}
		var reply []byte
		var fault error
		p.locked(func() {
			input, reply = p.receive(append(input, buffer[:n]...), n == 0)
			fault = p.fault()
		})
		if reply != nil {
			if _, err := line.Write(reply); err != nil {
				return err
			}
		}
		if fault == nil || time.Since(reported) > time.Second {
			report(fault)
			reported = time.Now()
		}
	}
}

func (p *Peripheral) locked(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	work()
}

// receive returns the input that is left. Only its last command gets a reply, since the panel has given up on any before it.
func (p *Peripheral) receive(input []byte, paused bool) (rest, reply []byte) {
	if time.Since(p.heard) > silenceLimit {
		p.hangUp()
	}
	for len(input) > 0 {
		command, size, ok := split(input)
		switch {
		case size == 0 && !paused:
			return input, reply
		case !ok:
			size = 1
			p.noteStray(input[0])
		case command.address == p.Address || command.address == anyAddress:
			reply = p.answer(command)
		}
		input = input[size:]
	}
	return nil, reply
}

func (p *Peripheral) noteStray(b byte) {
	if b == idleMark || b == 0 {
		return
	}
	if time.Since(p.noisy) > silenceLimit {
		p.strayBytes = 0
	}
	p.strayBytes, p.noisy = p.strayBytes+1, time.Now()
}

// answer keeps the sequence, which goes 0, 1, 2, 3, 1, and so on.
func (p *Peripheral) answer(command packet) []byte {
	frame := func(reply packet, secured bool) []byte {
		if reply.address, reply.sequence, reply.crc = command.address|fromReader, command.sequence, command.crc; secured {
			p.session.seal(&reply, signedReplyBlock)
		}
		return append([]byte{idleMark}, reply.marshal()...)
	}
	asSent := command.marshal()
	switch last := p.last; {
	case command.sequence == 0:
		p.disconnect()
	case last != nil && bytes.Equal(asSent, last.command) && (last.card == nil || last.card.ctx.Err() == nil):
		return last.reply
	case last == nil || command.sequence != last.sequence%3+1: // also the repeat of a card that has been withdrawn since
		p.hangUp()
		return frame(refusal(badSequence), false)
	}
	p.last, p.heard = &exchange{sequence: command.sequence, command: asSent}, time.Now()
	p.last.reply = frame(p.admit(command))
	return p.last.reply
}

// admit lets a command through that is as secure as it has to be, and says whether the reply is to be.
func (p *Peripheral) admit(command packet) (reply packet, secured bool) {
	inSession := p.session != nil && p.session.proven
	switch block := command.block(); {
	case p.Insecure && block != 0:
		return refusal(badProof), false
	case block == challengeBlock && command.code == challenge:
		return p.answerChallenge(command), false
	case block == proofBlock && command.code == prove:
		return p.answerProof(command), false
	case inSession && (block == signedCommandBlock || block == sealedCommandBlock) && p.session.open(&command):
	case !inSession && block == 0 && (p.Insecure || command.code == askIdentity || command.code == askAbilities):
	default:
		p.disconnect()
		return refusal(notSecure), false
	}
	p.confirmCard()
	return p.obey(command), inSession
}

// disconnect ends the session, and hangUp the sequence too.
func (p *Peripheral) disconnect() {
	p.session = nil
	p.finishCard("", errLost)
}

func (p *Peripheral) hangUp() {
	p.disconnect()
	p.last, p.heard = nil, time.Time{}
}

func (p *Peripheral) fault() error {
	switch {
	case p.strayBytes >= noiseLimit && time.Since(p.noisy) < silenceLimit:
		return errNoise
	case p.pairing():
		return cmp.Or(p.keyFault, errPairing)
	case p.key == nil && !p.Insecure:
		return cmp.Or(p.keyFault, errNoKey)
	case p.last == nil && !p.unproven:
		return fmt.Errorf("no panel polls address %d: check the wires, and the address and baud rate there", p.Address)
	}
	return cmp.Or(p.keyFault, p.securityFault())
}
