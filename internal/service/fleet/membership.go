package fleet

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"mien/api"
	"mien/internal/service/events"
	"mien/internal/support/files"
)

const membershipFault = "fleet membership"

var errUnconfigured = errors.New("this door is in a fleet, but its config has no [fleet], so it denies everybody: put that back, or run mien fleet leave")

// A membership outlasts the config, so that a file that is cut short cannot make a stale door grant.
type membership struct {
	// file exists from when the door joins until it leaves.
	file   string
	events *events.Bus

	changing sync.Mutex
	joined   atomic.Bool
}

func openMembership(dir string, bus *events.Bus) *membership {
	m := &membership{file: filepath.Join(dir, "member"), events: bus}
	_, err := os.Stat(m.file)
	m.joined.Store(!errors.Is(err, fs.ErrNotExist))
	return m
}

// follow joins if the config has a fleet, and never leaves.
func (m *membership) follow(configured bool) {
	m.changing.Lock()
	defer m.changing.Unlock()
	var fault error
	if configured {
		m.joined.Store(true)
		fault = touch(m.file)
	} else if m.joined.Load() {
		fault = errUnconfigured
	}
	m.events.SetFault(membershipFault, fault)
}

func (m *membership) leave() error {
	m.changing.Lock()
	defer m.changing.Unlock()
	if !m.joined.Load() {
		return api.Conflict("this door is in no fleet")
	}
	if err := files.Remove(m.file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	m.joined.Store(false)
	m.events.SetFault(membershipFault, nil)
	return nil
}

func (f *Fleet) isMember() bool { return f.live.Config().Fleet != nil || f.membership.joined.Load() }

// Leave lets a door whose config no longer has a fleet decide alone. It keeps its people.
func (f *Fleet) Leave(by string) error {
	if f.live.Config().Fleet != nil {
		return api.Conflict("take [fleet] out of %s first", f.live.File())
	}
	if err := f.membership.leave(); err != nil {
		return err
	}
	f.events.SetFault(lockdownFault, nil)
	f.events.Publish(api.Event{Kind: api.Left, By: by, Text: "the fleet"})
	return nil
}
