package wiegand

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	"mien/internal/dev/fixture"
)

func TestEachSpellingOfABadgeGivesItsFrame(t *testing.T) {
	for _, c := range []struct {
		badge            string
		length, facility int
		want             string
	}{
		{"90:324", 26, 0, "0" + "01011010" + "0000000101000100" + "0"},
		{"00324", 26, 90, "0" + "01011010" + "0000000101000100" + "0"},
		{"5898564", 26, 7, "0" + "01011010" + "0000000101000100" + "0"},
		{"1:0", 26, 0, "1" + "00000001" + "0000000000000000" + "1"},
		{"4294967295", 34, 0, "0" + "1111111111111111" + "1111111111111111" + "1"},
		{"256:1", 34, 0, "1" + "0000000100000000" + "0000000000000001" + "0"},
	} {
		frame := fixture.Must(Encode(c.badge, c.length, c.facility))
		fixture.Equal(t, c.badge, fmt.Sprintf("%0*b", frame.Length, frame.Bits), c.want)
	}
	fixture.Equal(t, "packed", fixture.Must(Encode("1:0", 26, 0)).Packed(), []byte{0x80, 0x80, 0, 0x40})
	for _, badge := range []string{"", "256:1", "1:65536", "16777216", "A1", "-1", "1:2:3", ":1"} {
		_, err := Encode(badge, 26, 0)
		fixture.Says(t, err, "26 bits")
	}
}

func TestAnyOneBitThatIsFlippedOrLostSpoilsAFrame(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		length := 26 + i%2*8
		frame := fixture.Must(Encode(fmt.Sprint(random.Uint64N(1<<(length-2))), length, 0))
		fixture.Equal(t, "whole, and short", []bool{frame.Valid(), Frame{length - 1, frame.Bits >> 1}.Valid()}, []bool{true, false})
		for place := range length {
			fixture.Equal(t, "flipped", Frame{length, frame.Bits ^ 1<<place}.Valid(), false)
		}
	}
}

func TestFramesArriveAsTheyWereSentThoughTheyAreHandedOverTogether(t *testing.T) {
	sent := []Frame{fixture.Must(Encode("90:324", 26, 0)), fixture.Must(Encode("999:1", 34, 0))}
	var wire []Pulse
	for i, frame := range sent {
		err := Send(frame, func(line int, active bool) error {
			if active {
				wire = append(wire, Pulse{line, time.Duration(i) * time.Second})
			}
			return nil
		})
		fixture.Equal(t, "sent", err == nil || errors.Is(err, errStalled), true)
	}
	synctest.Test(t, func(t *testing.T) {
		pulses := make(chan Pulse, len(wire))
		for _, pulse := range wire {
			pulses <- pulse
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		var got []Frame
		Receive(ctx, pulses, func(f Frame) { got = append(got, f) })
		fixture.Equal(t, "frames", got, sent)
	})
}
