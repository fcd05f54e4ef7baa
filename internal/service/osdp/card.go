package osdp

import (
	"context"
	"encoding/binary"
	"errors"
	"time"

	"mien/api"
)

// answerPatience is how long a panel may take to light the lamp.
const answerPatience = 2 * time.Second

var (
	errOffline = errors.New("the panel is not connected")
	errBusy    = errors.New("the panel has yet to take the last badge")
	errLost    = errors.New("the connection to the panel broke before it confirmed the badge")
)

// A card is one read on its way. It ends with its connection, and so is never offered twice.
//
//	waiting --a poll--> offered --the panel's next command--> taken --the lamp--> finished
type card struct {
	ctx   context.Context
	data  []byte
	state cardState

	taken, finished chan struct{} // each is closed under the peripheral's lock
	answer          api.PanelAnswer
	err             error
}

type cardState int

const (
	cardWaiting cardState = iota
	cardOffered
	cardTaken
)

// Send reports a card of so many bits, unless the context ends first. The error is nil only
// if the panel is known to have it. The answer is empty if the panel gives none.
func (p *Peripheral) Send(ctx context.Context, bits int, packed []byte) (api.PanelAnswer, error) {
	const firstReader, wiegandFormat = 0, 1
	c := &card{ctx: ctx, taken: make(chan struct{}), finished: make(chan struct{})}
	c.data = append(binary.LittleEndian.AppendUint16([]byte{firstReader, wiegandFormat}, uint16(bits)), packed...)
	if err := p.queue(c); err != nil {
		return "", err
	}
	select {
	case <-c.taken:
		select {
		case <-c.finished:
		case <-time.After(answerPatience):
		}
	case <-c.finished:
	case <-ctx.Done():
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.card == c {
		p.finishCard("", context.Cause(ctx))
	}
	return c.answer, c.err
}

func (p *Peripheral) queue(c *card) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case time.Since(p.heard) > silenceLimit || p.securityFault() != nil:
		return errOffline
	case p.card != nil && p.card.state != cardTaken:
		return errBusy
	}
	p.finishCard("", nil)
	p.card = c
	return nil
}

// offerCard answers a poll.
func (p *Peripheral) offerCard() packet {
	if p.card == nil || p.card.state != cardWaiting || p.card.ctx.Err() != nil {
		return packet{code: ack}
	}
	p.card.state, p.last.card = cardOffered, p.card
	return packet{code: cardReply, data: p.card.data}
}

// confirmCard is for each command that follows in sequence, since a panel repeats one whose reply it has missed.
func (p *Peripheral) confirmCard() {
	if p.card != nil && p.card.state == cardOffered {
		p.card.state = cardTaken
		close(p.card.taken)
	}
}

// finishCard ends the card that is under way, if there is one. The fault counts unless the panel has taken it.
func (p *Peripheral) finishCard(answer api.PanelAnswer, fault error) {
	if p.card == nil {
		return
	}
	if p.card.answer = answer; p.card.state != cardTaken {
		p.card.err = fault
	}
	close(p.card.finished)
	p.card = nil
}
