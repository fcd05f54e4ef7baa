package osdp

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

var siteKey = Key([]byte("sixteen byte key"))

type memory struct {
	key   *Key
	fault error
}

func (m *memory) Load() (*Key, error) { return m.key, nil }
func (m *memory) Save(key Key) error {
	if m.fault == nil {
		m.key = &key
	}
	return m.fault
}

// A panel talks to a peripheral without a line. It shares our cryptography, which LibOSDP checks from end to end.
type panel struct {
	*Peripheral
	keys     memory
	session  *session
	sequence byte
	sent     []byte
}

func newPanel(key *Key) *panel {
	p := &panel{keys: memory{key: key}}
	p.Peripheral = &Peripheral{Address: 5, Keys: &p.keys, key: key}
	return p
}

func (p *panel) transmit(raw []byte) (reply packet) {
	p.locked(func() { _, raw = p.receive(raw, true) })
	reply, _, _ = split(bytes.TrimPrefix(raw, []byte{idleMark}))
	return reply
}

// put sends a command, and open reads its reply.
func (p *panel) put(command packet) packet {
	if command.address, command.sequence, command.crc = 5, p.sequence, true; p.session != nil {
		p.session.seal(&command, signedCommandBlock)
	}
	p.sent, p.sequence = command.marshal(), p.sequence%3+1
	return p.transmit(p.sent)
}

func (p *panel) open(reply packet) packet {
	if reply.hasMAC() && !p.session.open(&reply) {
		panic("a reply has a bad MAC")
	}
	return reply
}

func (p *panel) ask(code byte, data ...byte) packet {
	return p.open(p.put(packet{code: code, data: data}))
}

func (p *panel) connect(key Key) (ok bool) {
	p.session, p.sequence = nil, 0
	nonce := []byte("8 random")
	choice := map[bool]byte{true: 0, false: 1}[key == defaultKey]
	theirs := p.put(packet{security: []byte{challengeBlock, choice}, code: challenge, data: nonce}).data[nonceSize:][:nonceSize]
	s := newSession(key, nonce, theirs)
	proof := encrypt(s.cipher, slices.Concat(theirs, nonce))
	if ok = p.put(packet{security: []byte{proofBlock, choice}, code: prove, data: proof}).code == proofReply && s.accept(proof); ok {
		p.session = s
	}
	return ok
}

func (p *panel) setKey(key Key) byte { return p.ask(setKey, append([]byte{1, 16}, key[:]...)...).code }

type outcome struct {
	answer api.PanelAnswer
	err    error
}

// show starts a read, and returns how to wait for its end.
func (p *panel) show(ctx context.Context) func() outcome {
	done := make(chan outcome, 1)
	go func() {
		answer, err := p.Send(ctx, 26, []byte{1, 2, 3, 0x40})
		done <- outcome{answer, err}
	}()
	synctest.Wait()
	return func() outcome { return <-done }
}

func connected(t *testing.T, test func(*testing.T, *panel)) {
	synctest.Test(t, func(t *testing.T) {
		p := newPanel(&siteKey)
		fixture.Equal(t, "connected", p.connect(siteKey), true)
		test(t, p)
	})
}

func lamp(passing, lasting blink) []byte {
	return []byte{0, 0, passing.Control, passing.OnTime, passing.OffTime, passing.OnColour, passing.OffColour, 9, 0,
		lasting.Control, lasting.OnTime, lasting.OffTime, lasting.OnColour, lasting.OffColour}
}

func TestTheChecksHaveTheirPublishedValues(t *testing.T) {
	fixture.Equal(t, "CRC-16/AUG-CCITT", hex.EncodeToString(check([]byte("123456789"), true)), "cce5")
	fixture.Equal(t, "a poll with a checksum", hex.EncodeToString(packet{code: poll}.marshal()), "53000700006046")
}

func TestACardIsOfferedOnceInCipherAndTheLampAnswers(t *testing.T) {
	for want, lit := range map[api.PanelAnswer][]byte{
		api.PanelGranted: lamp(blink{2, 5, 0, 2, 0}, blink{}),
		api.PanelRefused: lamp(blink{2, 2, 2, 2, 1}, blink{1, 1, 0, 2, 0}),
		"":               lamp(blink{}, blink{1, 1, 0, 1, 1}),
	} {
		connected(t, func(t *testing.T, p *panel) {
			end := p.show(t.Context())
			p.ask(setLamp, lamp(blink{2, 5, 0, 2, 0}, blink{})...) // for somebody before
			onTheWire := p.put(packet{code: poll})
			fixture.Equal(t, "in plain text", bytes.Contains(onTheWire.data, []byte{1, 2, 3}), false)
			fixture.Equal(t, "the repeat", p.transmit(p.sent), onTheWire)
			fixture.Equal(t, "the card", p.open(onTheWire).data, []byte{0, 1, 26, 0, 1, 2, 3, 0x40})
			fixture.Equal(t, "the next poll", p.ask(poll).code, ack)
			p.ask(setLamp, lit...)
			fixture.Equal(t, "outcome", end(), outcome{want, nil})
		})
	}
}

func TestACardThatIsWithdrawnOrOutlivesItsConnectionIsNeverRead(t *testing.T) {
	mishaps := map[string]func(*panel, context.CancelFunc){
		"withdrawn":  func(_ *panel, withdraw context.CancelFunc) { withdraw() },
		"reconnect":  func(p *panel, _ context.CancelFunc) { p.connect(siteKey) },
		"silence":    func(*panel, context.CancelFunc) { time.Sleep(silenceLimit + 1) },
		"bad MAC":    func(p *panel, _ context.CancelFunc) { p.session.lastMAC[0]++; p.put(packet{code: poll}) },
		"plain text": func(p *panel, _ context.CancelFunc) { p.session = nil; p.ask(poll) },
	}
	for name, mishap := range mishaps {
		for _, offered := range []bool{false, true} {
			connected(t, func(t *testing.T, p *panel) {
				ctx, withdraw := context.WithCancel(t.Context())
				defer withdraw()
				end, repeat := p.show(ctx), []byte(nil)
				if offered {
					p.ask(poll)
					repeat = p.sent
				}
				mishap(p, withdraw)
				replies := []byte{p.transmit(repeat).code, p.put(packet{code: poll}).code}
				p.connect(siteKey)
				fixture.Equal(t, name+", read", slices.Contains(append(replies, p.ask(poll).code), cardReply), false)
				fixture.Equal(t, name+", delivered", end().err == nil, false)
			})
		}
	}
}

func TestTheDefaultKeyWorksOnlyWhilePairingAndCarriesNoCard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPanel(nil)
		fixture.Equal(t, "unasked", []any{p.connect(defaultKey), p.connect(Key{}), p.fault()}, []any{false, false, errNoKey})
		p.Pair()
		fixture.Equal(t, "pairing", p.connect(defaultKey), true)
		fixture.Equal(t, "a card", p.show(t.Context())().err, errOffline)
		p.keys.fault = errors.New("full")
		fixture.Equal(t, "weak keys, and a full disk", []byte{p.setKey(defaultKey), p.setKey(Key{}), p.setKey(siteKey)}, []byte{nak, nak, nak})
		p.keys.fault = nil
		fixture.Equal(t, "a good key", []any{p.setKey(siteKey), *p.keys.key}, []any{byte(ack), siteKey})
		fixture.Equal(t, "a second on the same session", p.setKey(Key{1}), nak)
		fixture.Equal(t, "afterwards", []any{p.connect(defaultKey), p.fault(), p.connect(siteKey), p.fault()}, []any{false, errWrongKey, true, nil})
		p.Pair()
		time.Sleep(api.PairingTime)
		fixture.Equal(t, "too late", p.connect(defaultKey), false)
	})
}

func TestWithoutSecureChannelOnlyAnInsecureLineCarriesCards(t *testing.T) {
	for _, insecure := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			p := newPanel(&siteKey)
			p.Insecure = insecure
			fixture.Equal(t, "identity", p.ask(askIdentity, 0).code, identityReply)
			end := p.show(t.Context())
			fixture.Equal(t, "read", p.ask(poll).code == cardReply, insecure)
			fixture.Equal(t, "a key in plain text", p.setKey(Key{1}), nak)
			fixture.Equal(t, "delivered", end().err == nil, insecure)
		})
	}
}

func TestNoiseIsAFaultThatPassesAndCostsNoSession(t *testing.T) {
	connected(t, func(t *testing.T, p *panel) {
		noise := rand.NewChaCha8([32]byte{1})
		for range 50 {
			burst := make([]byte, 300)
			_, _ = noise.Read(burst)
			p.transmit(append(burst, packet{address: 6, code: poll}.marshal()...))
			fixture.Equal(t, "during", []any{p.ask(poll).code, p.fault()}, []any{byte(ack), errNoise})
		}
		for range silenceLimit / time.Second {
			time.Sleep(time.Second)
			p.ask(poll)
		}
		fixture.Equal(t, "after", p.fault(), nil)
	})
}

// The input goes on the line as it is, and also as a command with a good check and MAC, which the fuzzer would never find.
func FuzzLine(f *testing.F) {
	for _, code := range []byte{poll, setLamp, setKey, challenge, prove} {
		f.Add(append([]byte{code}, lamp(blink{}, blink{})...))
		f.Add(packet{address: 5, crc: true, security: []byte{challengeBlock, 1}, code: code, data: make([]byte, 8)}.marshal())
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if parsed, size, ok := split(input); ok && !bytes.Equal(parsed.marshal(), input[:size]) {
			t.Errorf("%x is read as %+v", input, parsed)
		}
		p := newPanel(&siteKey)
		if p.connect(siteKey); len(input) > 2 && len(input) < 1000 {
			p.ask(input[0], input[1:]...)
			p.session = nil
			p.put(packet{security: input[:1+input[0]%2], code: input[2], data: input[3:]})
		}
		p.transmit(input)
		fixture.Equal(t, "it recovers", p.connect(*p.keys.key), true)
	})
}
