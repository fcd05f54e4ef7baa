package daemon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"mien/api"
	"mien/internal/support/files"
	"mien/realtime"
)

func (d *Daemon) openLockout(stateDir string) {
	path := filepath.Join(stateDir, "locks.json")
	state, err := files.Read(path, 16<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.report(err)
	}
	d.lockout, err = realtime.NewLockout(state, func(state []byte) {
		if err := files.Write(path, state); err != nil {
			d.report(fmt.Errorf("a lock will not survive a restart: %w", err))
		}
	})
	if err != nil {
		d.report(fmt.Errorf("%s: %w", path, err))
	}
}

// decideGuarded is decide at a camera, where nobody may guess at will.
func (d *Daemon) decideGuarded(ctx context.Context, s *snapshot, f *footage, request api.AttemptRequest) (api.Verdict, error) {
	target := api.Target{Name: request.Name}
	if request.Name == "" {
		target.Camera = f.camera.settings.Name
	}
	if d.lockout.Locked(target) {
		return api.NewVerdict(api.LockedOut, request.Name), nil
	}
	// With many challenges at once, any three turns would answer one of them.
	if request.Liveness == api.Challenge {
		if _, busy := d.challenging.LoadOrStore(f.camera.settings.Source, true); busy {
			return api.NewVerdict(api.Busy, request.Name), nil
		}
		defer d.challenging.Delete(f.camera.settings.Source)
	}
	verdict, err := d.decide(ctx, s, f, request)
	switch {
	case verdict.Reason == api.Match && d.lockout.Locked(target):
		verdict = api.NewVerdict(api.LockedOut, request.Name)
	case verdict.Reason == api.Match:
		d.lockout.Lift(target)
	case verdict.Reason == api.NoMatch || verdict.Reason == api.NotLive: // hanging up does not save a guess
		if d.lockout.Fail(target) {
			f.publish(api.Event{Kind: api.Locked, Person: request.Name})
		}
	}
	return verdict, err
}

// Unlock lifts a lock.
func (d *Daemon) Unlock(by string, target api.Target) {
	d.lockout.Lift(target)
	d.Publish(api.Event{Kind: api.Unlocked, By: by, Person: target.Name, Camera: target.Camera})
}
