package osdp

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"slices"
)

// A Key is a Secure Channel's base key.
type Key [aes.BlockSize]byte

// defaultKey is printed in the standard, and so keeps nothing secret.
var defaultKey = Key([]byte("0123456789:;<=>?"))

const (
	nonceSize = 8
	// endMark starts the padding.
	endMark = 0x80
)

// A session is one Secure Channel. Each message's MAC starts from the other side's last, so none can be left out or played again.
type session struct {
	cipher, macInner, macLast cipher.Block
	panelNonce, ownNonce      []byte
	// installing is true under the default key, and proven once the panel has shown that it has the key.
	installing, proven bool
	lastMAC            []byte
}

func newSession(key Key, panelNonce, ownNonce []byte) *session {
	derive := func(purpose byte) cipher.Block {
		return newAES(encrypt(newAES(key[:]), slices.Concat([]byte{1, purpose}, panelNonce[:6], make([]byte, 8))))
	}
	return &session{cipher: derive(0x82), macInner: derive(1), macLast: derive(2), panelNonce: panelNonce, ownNonce: ownNonce, installing: key == defaultKey}
}

func newAES(key []byte) cipher.Block {
	block, _ := aes.NewCipher(key) // its size is right
	return block
}

func encrypt(with cipher.Block, block []byte) []byte {
	out := make([]byte, aes.BlockSize)
	with.Encrypt(out, block)
	return out
}

// ownProof shows the panel that we have the key.
func (s *session) ownProof() []byte {
	return encrypt(s.cipher, slices.Concat(s.panelNonce, s.ownNonce))
}

// accept checks the panel's proof, and starts the chain of MACs.
func (s *session) accept(proof []byte) bool {
	if s.proven = subtle.ConstantTimeCompare(proof, encrypt(s.cipher, slices.Concat(s.ownNonce, s.panelNonce))) == 1; s.proven {
		s.lastMAC = encrypt(s.macLast, encrypt(s.macInner, proof))
	}
	return s.proven
}

// sign returns the part of a packet's MAC that is sent, and makes the whole the chain's last.
func (s *session) sign(p packet) []byte {
	message := p.signed()
	if len(message)%aes.BlockSize != 0 {
		message = pad(message)
	}
	for with := s.macInner; len(message) > 0; message = message[aes.BlockSize:] {
		if len(message) == aes.BlockSize {
			with = s.macLast
		}
		subtle.XORBytes(message, message[:aes.BlockSize], s.lastMAC)
		s.lastMAC = encrypt(with, message)
	}
	return s.lastMAC[:macSize]
}

func (s *session) iv() []byte {
	iv := bytes.Repeat([]byte{0xFF}, aes.BlockSize)
	subtle.XORBytes(iv, iv, s.lastMAC)
	return iv
}

// open checks a packet's MAC, and deciphers its data. After a failure the session is of no more use.
func (s *session) open(p *packet) (ok bool) {
	iv := s.iv()
	switch {
	case subtle.ConstantTimeCompare(p.mac, s.sign(*p)) != 1:
		return false
	case p.block() < sealedCommandBlock || len(p.data) == 0:
		return true
	case len(p.data)%aes.BlockSize != 0:
		return false
	}
	cipher.NewCBCDecrypter(s.cipher, iv).CryptBlocks(p.data, p.data)
	p.data, ok = bytes.CutSuffix(bytes.TrimRight(p.data, "\x00"), []byte{endMark})
	return ok
}

// seal enciphers a packet's data, if it has any, and signs it. The block is signedReplyBlock, or the panel's counterpart.
func (s *session) seal(p *packet, block byte) {
	if len(p.data) > 0 {
		block, p.data = block+sealedReplyBlock-signedReplyBlock, pad(p.data)
		cipher.NewCBCEncrypter(s.cipher, s.iv()).CryptBlocks(p.data, p.data)
	}
	p.security = []byte{block}
	p.mac = s.sign(*p)
}

func pad(data []byte) []byte {
	return slices.Concat(data, []byte{endMark}, make([]byte, aes.BlockSize-1-len(data)%aes.BlockSize))
}
