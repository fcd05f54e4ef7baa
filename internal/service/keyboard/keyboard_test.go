package keyboard

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"mien/internal/dev/fixture"
)

// pause stands for ten seconds without a key.
const pause = 0

func typed(t *testing.T, codes ...uint16) (numbers []string) {
	var events bytes.Buffer
	var at time.Duration
	for _, code := range codes {
		if code == pause {
			at += 10 * time.Second
			continue
		}
		for _, value := range []int32{pressed, 2, 0} { // down, repeated and up
			fixture.Check(binary.Write(&events, binary.NativeEndian, []event{{unix.NsecToTimeval(int64(at)), keyEvent, code, value}, {}}))
		}
	}
	fixture.Equal(t, "the end", readNumbers(&events, func(number string) { numbers = append(numbers, number) }), io.EOF)
	return numbers
}

func TestKeysBecomeNumbers(t *testing.T) {
	fixture.Equal(t, "the top row", typed(t, 11, 2, 10, enter, enter), []string{"019"})
	fixture.Equal(t, "the keypad", typed(t, numLock, 82, 79, 80, 81, 75, 76, 77, 71, 72, 73, keypadEnter), []string{"0123456789"})
	fixture.Equal(t, "letters", typed(t, leftShift, 30, 48, 46, 32, 18, 33, 12, 39, 51, tab), []string{"ABCDEF-::"})
	fixture.Equal(t, "strange keys", typed(t, 2, 57, 500, 3, enter), []string{"1??2"})
	fixture.Equal(t, "a number that was never finished", typed(t, 2, pause, 3, enter), []string{"2"})
}

func TestAStuckKeyTakesNoMemory(t *testing.T) {
	fixture.Equal(t, "number", typed(t, append(slices.Repeat([]uint16{2}, 1000), enter)...), []string{strings.Repeat("1", longest+1)})
}
