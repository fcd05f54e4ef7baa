package osdp

import (
	"encoding/binary"
	"slices"

	"mien/api"
)

// The panel's commands that a reader takes.
const (
	poll         = 0x60
	askIdentity  = 0x61
	askAbilities = 0x62
	askStatus    = 0x64
	askReaders   = 0x67
	setLamp      = 0x69
	setBuzzer    = 0x6A
	setLine      = 0x6E
	setKey       = 0x75
	challenge    = 0x76
	prove        = 0x77
	setReplySize = 0x7B
)

// The replies.
const (
	ack            = 0x40
	nak            = 0x41
	identityReply  = 0x45
	abilitiesReply = 0x46
	statusReply    = 0x48
	readersReply   = 0x4B
	cardReply      = 0x50
	lineReply      = 0x54
	challengeReply = 0x76
	proofReply     = 0x78
)

// The reasons for a nak.
const (
	badLength      = 2
	unknownCommand = 3
	badSequence    = 4
	badProof       = 5
	notSecure      = 6
	notCarriedOut  = 9
)

// identity is the vendor (3), model, version, serial number (4) and firmware (3). The vendor's code is of the locally administered kind.
var identity = []byte{0x02, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0}

// abilities has a function's code, a level and a count for each.
func abilities(secure bool) []byte {
	list := []byte{
		3, 1, 0, // cards as bits
		4, 4, 1, // one lamp, with times and three colours
		5, 1, 1, // one buzzer
		8, 1, 0, // CRC
		10, largestPacket & 0xFF, largestPacket >> 8,
		16, 2, 0, // version 2.2
	}
	if secure {
		list = append(list, 9, 1, 1) // AES-128
	}
	return list
}

func refusal(reason byte) packet { return packet{code: nak, data: []byte{reason}} }

// obey carries out a command that has passed the checks of sequence and security.
func (p *Peripheral) obey(command packet) packet {
	switch command.code {
	case poll:
		return p.offerCard()
	case askIdentity:
		return packet{code: identityReply, data: identity}
	case askAbilities:
		return packet{code: abilitiesReply, data: abilities(!p.Insecure)}
	case askStatus:
		return packet{code: statusReply, data: []byte{0, 0}} // no tampering, and no loss of power
	case askReaders:
		return packet{code: readersReply, data: []byte{0}}
	case setLine: // the reply says what holds, which is the config
		return packet{code: lineReply, data: binary.LittleEndian.AppendUint32([]byte{p.Address}, uint32(p.Baud))}
	case setLamp:
		return p.readLamp(command.data)
	case setKey:
		return p.takeKey(command)
	case setBuzzer, setReplySize:
		return packet{code: ack}
	}
	return refusal(unknownCommand)
}

// A lampRecord says what one lamp does for a while, and afterwards.
type lampRecord struct {
	Reader, Lamp byte
	Passing      blink
	Tenths       uint16
	Lasting      blink
}

type blink struct{ Control, OnTime, OffTime, OnColour, OffColour byte }

func (b blink) shows(colour byte) bool {
	return b.OnColour == colour || b.OffTime > 0 && b.OffColour == colour
}

// answer is empty for a lasting red, which is how most readers rest.
func (r lampRecord) answer() api.PanelAnswer {
	const red, green, setPassing, setLasting = 1, 2, 2, 1
	switch passing := r.Passing.Control == setPassing; {
	case passing && r.Passing.shows(red):
		return api.PanelRefused
	case passing && r.Passing.shows(green), r.Lasting.Control == setLasting && r.Lasting.shows(green) && !r.Lasting.shows(red):
		return api.PanelGranted
	}
	return ""
}

// readLamp takes the lamp for the panel's answer to a card, since the protocol has no other.
func (p *Peripheral) readLamp(data []byte) packet {
	var record lampRecord
	for data := range slices.Chunk(data, binary.Size(record)) {
		if _, err := binary.Decode(data, binary.LittleEndian, &record); err != nil {
			return refusal(badLength)
		}
		if answer := record.answer(); answer != "" && p.card != nil && p.card.state == cardTaken {
			p.finishCard(answer, nil)
		}
	}
	return packet{code: ack}
}
