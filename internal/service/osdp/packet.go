// Package osdp is the reader's side of the Open Supervised Device Protocol (IEC 60839-11-5), as far as
// a card reader with a lamp needs it: it answers a panel's polls, keeps a Secure Channel, and reports cards.
package osdp

import (
	"bytes"
	"encoding/binary"
)

// A packet is laid out so:
//
//	start, address, length (2), control, [security block], code, data, [MAC (4)], checksum (1) or CRC (2)
const (
	startOfMessage = 0x53
	headerSize     = 5
	macSize        = 4
	// largestPacket is what any device on the line may be sent.
	largestPacket = 1440
	// idleMark may come before a packet, and so is no noise. Neither is the 0 of a line that is let go.
	idleMark = 0xFF

	// anyAddress is for a line with one device. A reply has fromReader added to its address.
	anyAddress, fromReader = 0x7F, 0x80
	// The bits of the control byte.
	sequenceBits, hasCRC, hasSecurityBlock = 0x03, 0x04, 0x08
)

// The types of security block.
const (
	challengeBlock = 0x11 + iota
	challengeReplyBlock
	proofBlock
	proofReplyBlock
	signedCommandBlock
	signedReplyBlock
	sealedCommandBlock
	sealedReplyBlock
)

type packet struct {
	address, sequence byte
	crc               bool
	// security is the block's type and data, or empty if there is no block.
	security []byte
	code     byte
	data     []byte
	mac      []byte
}

func (p packet) block() byte {
	if len(p.security) == 0 {
		return 0
	}
	return p.security[0]
}

func (p packet) hasMAC() bool { return p.block() >= signedCommandBlock }

// signed returns the bytes that a MAC covers: all before it.
func (p packet) signed() []byte {
	out := []byte{startOfMessage, p.address, 0, 0, p.sequence}
	if p.crc {
		out[4] |= hasCRC
	}
	if len(p.security) > 0 {
		out[4] |= hasSecurityBlock
		out = append(append(out, byte(len(p.security)+1)), p.security...)
	}
	out = append(append(out, p.code), p.data...)
	length := len(out) + checkSize(p.crc)
	if p.hasMAC() {
		length += macSize
	}
	binary.LittleEndian.PutUint16(out[2:], uint16(length))
	return out
}

func (p packet) marshal() []byte {
	out := append(p.signed(), p.mac...)
	return append(out, check(out, p.crc)...)
}

// split takes what starts the input: a packet, or one byte that starts none, and then ok is false.
// The size is 0 if more has to come first.
func split(input []byte) (p packet, size int, ok bool) {
	if len(input) > 0 && input[0] != startOfMessage {
		return p, 1, false
	} else if len(input) < headerSize {
		return p, 0, false
	}
	size, control := int(binary.LittleEndian.Uint16(input[2:])), input[4]
	p = packet{address: input[1], sequence: control & sequenceBits, crc: control&hasCRC != 0}
	end := size - checkSize(p.crc)
	switch {
	case end <= headerSize || size > largestPacket || control > sequenceBits|hasCRC|hasSecurityBlock:
		return p, 1, false
	case len(input) < size:
		return p, 0, false
	case !bytes.Equal(input[end:size], check(input[:end], p.crc)) || !p.readBody(bytes.Clone(input[headerSize:end]), control&hasSecurityBlock != 0):
		return p, 1, false
	}
	return p, size, true
}

func (p *packet) readBody(body []byte, secured bool) (ok bool) {
	if secured {
		size := int(body[0])
		if size < 2 || size >= len(body) {
			return false
		}
		p.security, body = body[1:size], body[size:]
	}
	if p.hasMAC() {
		if len(body) <= macSize {
			return false
		}
		body, p.mac = body[:len(body)-macSize], body[len(body)-macSize:]
	}
	p.code, p.data = body[0], body[1:]
	return true
}

func checkSize(crc bool) int {
	if crc {
		return 2
	}
	return 1
}

// check returns CRC-16/AUG-CCITT, or else the byte that brings the sum to 0.
func check(message []byte, crc bool) []byte {
	const polynomial = 0x1021
	remainder, sum := uint16(0x1D0F), byte(0)
	for _, b := range message {
		remainder, sum = remainder^uint16(b)<<8, sum+b
		for range 8 {
			remainder = remainder<<1 ^ polynomial*(remainder>>15)
		}
	}
	if crc {
		return binary.LittleEndian.AppendUint16(nil, remainder)
	}
	return []byte{-sum}
}
