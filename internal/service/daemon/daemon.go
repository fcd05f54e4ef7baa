// Package daemon decides attempts. It joins footage, the gallery and the
// config, and keeps the gallery up with its files. It does not ask who may call: its callers have.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/internal/support/watch"
	"mien/realtime"
	"mien/realtime/liveness"
)

// Setup is what a daemon starts from.
type Setup struct {
	Settings *settings.Live
	Events   *events.Bus
	Cameras  Cameras
	// KeyFile is empty for the one in the state folder.
	KeyFile string

	Vision     *capture.Vision
	Recogniser capture.Recogniser
	Liveness   Liveness
}

// Liveness makes the checks, as liveness.Checker does.
type Liveness interface {
	Offers(api.Liveness) error
	New(level api.Liveness, claim liveness.Claim, usual liveness.Texture) liveness.Check
	ForEnrolment(prompt func(api.Prompt)) liveness.Check
}

// Cameras show what is in front of them.
type Cameras interface {
	// Watch passes on each frame until observe returns false, the context ends or the camera fails.
	Watch(ctx context.Context, camera config.Camera, observe func(capture.Observation) (more bool)) error
	// Source is the same for all names of one camera.
	Source(config.Camera) string
}

// Revocations are those made at other machines.
type Revocations interface {
	Revoked(name, id string) bool
	// Stale reports whether one may have been missed for too long.
	Stale() bool
}

type noRevocations struct{}

func (noRevocations) Revoked(_, _ string) bool { return false }
func (noRevocations) Stale() bool              { return false }

// A Daemon is safe for concurrent use.
type Daemon struct {
	Gallery *enroll.Gallery
	Vault   *enroll.Vault
	Lockout *realtime.Lockout
	// Revocations may be set before the first attempt.
	Revocations Revocations

	setup    Setup
	lock     *os.File
	textures *textures
	folders  *watch.Folders
	// challenging holds the sources at which a challenge is under way.
	challenging sync.Map
	// users counts the attempts and enrolments at each camera, by name.
	users sync.Map

	rebuilding sync.Mutex // held for each record
	// unbuilt holds the entries that cannot be rebuilt, until their files change.
	unbuilt    sync.Map
	reloading  sync.Mutex // held while files are read again
	background atomic.Pointer[Background]
	outdated   chan struct{} // wakes the rebuilder; never closed
}

// New locks the state folder, and loads the background model and the gallery.
func New(setup Setup) (_ *Daemon, err error) {
	d := &Daemon{Revocations: noRevocations{}, setup: setup, outdated: make(chan struct{}, 1)}
	if d.folders, err = watch.New(); err != nil {
		return nil, err
	}
	if err := d.openState(setup.Settings.Config().StateDir); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	d.background.Store(&Background{Model: background.Default()})
	d.reloadBackground()
	return d, nil
}

func (d *Daemon) openState(dir string) (err error) {
	people := filepath.Join(dir, enroll.PeopleDir)
	if err := os.MkdirAll(people, 0o700); err != nil {
		return fmt.Errorf("the state folder cannot be made; name another with --state-dir: %w", err)
	}
	if d.lock, err = os.Open(dir); err != nil {
		return err
	}
	if err := unix.Flock(int(d.lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return fmt.Errorf("another miend is using %s: %w", dir, err)
	}
	// Watching starts before reading, so that no change falls between the two.
	if err := errors.Join(d.folders.Add(dir), d.folders.Add(people)); err != nil {
		return err
	}
	d.Vault, err = enroll.OpenVault(cmp.Or(d.setup.KeyFile, filepath.Join(dir, "key")), dir)
	if err != nil {
		return err
	}
	d.openLockout(dir)
	if d.textures, err = openTextures(filepath.Join(dir, "textures.json")); err != nil {
		d.setup.Events.Report(err)
	}
	d.Gallery, err = enroll.OpenGallery(dir, d.Vault, d.setup.Recogniser)
	return err
}

// An Epoch lasts until the config or the gallery changes.
type Epoch struct {
	config  int
	gallery enroll.Version
}

// Epoch returns the present one.
func (d *Daemon) Epoch() Epoch { return Epoch{d.setup.Settings.Version(), d.Gallery.Version()} }

// Close releases the state folder. Run must have returned.
func (d *Daemon) Close() error {
	err := d.folders.Close()
	if d.lock != nil {
		err = errors.Join(err, d.lock.Close())
	}
	return err
}

// Offers returns why a level of liveness cannot be checked.
func (d *Daemon) Offers(level api.Liveness) error { return d.setup.Liveness.Offers(level) }
