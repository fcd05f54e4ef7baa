package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
	"mien/realtime"
)

func (d *Daemon) openLockout(stateDir string) {
	path, report := filepath.Join(stateDir, "locks.json"), d.setup.Events.Report
	state, err := files.Read(path, 16<<20)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		report(err)
	}
	d.Lockout, err = realtime.NewLockout(state, func(state []byte) {
		if err := files.Write(path, state); err != nil {
			report(fmt.Errorf("a lock will not survive a restart: %w", err))
		}
	})
	if err != nil {
		report(fmt.Errorf("%s: %w", path, err))
	}
}

func (v *Verification) lockTarget() api.Target {
	if v.claim == "" {
		return api.Target{Camera: v.footage.camera.Name}
	}
	return api.Target{Name: v.claim}
}

// lockedOut holds only at a camera, where nobody may guess at will. Strangers must not shut a door to its members, though.
func (v *Verification) lockedOut() bool {
	return v.footage.atCamera() && !v.footage.Unasked && v.daemon.Lockout.Locked(v.lockTarget())
}

func isFailure(verdict api.Verdict) bool {
	return verdict.Reason == api.NoMatch || verdict.Reason == api.NotLive
}

// countTowardsLock also takes back a grant to a person who is locked, or if a lock has come meanwhile.
func (v *Verification) countTowardsLock(verdict api.Verdict, outcome realtime.Outcome) api.Verdict {
	if v.footage.Unasked { // whatever the verdict, or glances would be free tries
		v.daemon.Lockout.Strangers(v.lockTarget(), outcome.Unmatched)
	}
	switch lockout, person := v.daemon.Lockout, (api.Target{Name: verdict.Person}); {
	case !v.footage.atCamera():
	case verdict.Reason == api.Match && (v.lockedOut() || lockout.Locked(person)):
		return api.NewVerdict(api.LockedOut, verdict.Person)
	case verdict.Reason == api.Match:
		if lockout.Lift(person); !v.footage.Unasked {
			lockout.Lift(v.lockTarget())
		}
	case isFailure(verdict):
		if !v.footage.Unasked && lockout.Fail(v.lockTarget()) {
			v.footage.publish(api.Event{Kind: api.Locked, Person: v.claim})
		}
		if challenged := outcome.Challenged; challenged != nil && lockout.Guess(api.Target{Name: challenged.Name}) {
			v.footage.publish(api.Event{Kind: api.Locked, Person: challenged.Name, Text: "after many failed challenges"})
		}
	}
	return verdict
}

// Unlock lifts a lock, and forgets the failures towards one. It refuses a target that does not exist.
func (d *Daemon) Unlock(by string, target api.Target) error {
	c, locked := d.setup.Settings.Config(), d.Lockout.Locked(target)
	if d.Lockout.Lift(target); locked {
		d.setup.Events.Publish(api.Event{Kind: api.Unlocked, By: by, Person: target.Name, Camera: target.Camera})
		return nil
	}
	_, noCamera := c.Camera(cmp.Or(target.Camera, target.Name))
	switch door := c.Door(target.Name); {
	case target.Name == "":
		return noCamera
	case d.Gallery.Roster().Find(target.Name) != nil:
		return nil
	case door != nil:
		return fmt.Errorf("%s is %w; for the door, run: mien unlock --camera %s", target.Name, enroll.ErrNotEnrolled, door.Camera)
	case noCamera == nil:
		return fmt.Errorf("%s is %w; for the camera, run: mien unlock --camera %[1]s", target.Name, enroll.ErrNotEnrolled)
	}
	return fmt.Errorf("%s is %w", target.Name, enroll.ErrNotEnrolled)
}
