package door

import (
	"context"

	"mien/api"
	"mien/internal/support/parallel"
)

// A relay is the output that pulses a door's line.
type relay struct{ controller *controller }

func (r relay) deliver(ctx context.Context, grant api.Event) error {
	err := errGone
	r.controller.at(grant.Door, func(m *machine) {
		if err = context.Cause(ctx); err == nil { // a lockdown ends it under the same lock
			err = m.startPulse(grant)
		}
	})
	parallel.Wake(r.controller.wake) // the pulse has a deadline
	return err
}
