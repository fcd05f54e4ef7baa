package fleet

import (
	"fmt"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"mien/internal/dev/fixture"
)

func TestBothCodesOfALostRaceAreConflicts(t *testing.T) {
	for code, want := range map[jetstream.ErrorCode]bool{10071: true, 10164: true, 10077: false} {
		fixture.Equal(t, fmt.Sprint(code), isConflict(fmt.Errorf("nats: %w", &jetstream.APIError{ErrorCode: code})), want)
	}
}
