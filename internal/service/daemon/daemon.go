// Package daemon joins cameras, gallery and config into the service that the
// API offers. It does not ask who may call: its callers have.
package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"mien/capture"
	"mien/capture/v4l2"
	"mien/config"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/service/login"
	"mien/internal/support/watch"
	"mien/realtime"
)

// Setup is what a daemon starts from.
type Setup struct {
	// ConfigFile is empty for config.DefaultPath, which need not exist.
	ConfigFile string
	// Override applies the command line to the config, at each load.
	Override func(*config.Config)
	// KeyFile is empty for the one in the state folder.
	KeyFile string

	Vision     *capture.Vision
	Embedder   capture.Embedder
	OpenCamera func(config.Camera) (capture.Source, error)
	EncodeJPEG func(*capture.Frame) ([]byte, error)
}

// A Daemon is safe for concurrent use.
type Daemon struct {
	setup   Setup
	lock    *os.File
	gallery *enroll.Gallery
	folders *watch.Folders
	events  events
	fleet   Fleet
	pins    *v4l2.Pins
	// readers holds the one reader of each device, by identity, and of each other source.
	readers   sync.Map
	examining sync.Mutex // held while the doctor looks through the cameras
	lockout   *realtime.Lockout
	logins    *login.Rights
	faults    sync.Map // of text, by subject
	// challenging holds the sources at which a challenge is under way.
	challenging sync.Map
	// users counts the attempts and enrolments at each camera, by name.
	users sync.Map
	// decoders holds a token for each upload that is being decoded, which can take much memory.
	decoders chan struct{}

	reloading sync.Mutex // held while the next snapshot is made
	snapshot  atomic.Pointer[snapshot]
	stale     chan struct{} // wakes the rebuilder; never closed
}

// A snapshot never changes. An attempt takes one at its start and keeps it.
type snapshot struct {
	config config.Config
	model  *background.Model
	// modelFile is empty for the built-in model.
	modelFile string
	// A file with a fault leaves its last good state in place.
	configFault, modelFault error
	// configs counts the changes of config.
	configs    int
	superseded chan struct{} // closed by swap
}

// New loads the config, the background model and the gallery.
func New(setup Setup) (_ *Daemon, err error) {
	d := &Daemon{setup: setup, stale: make(chan struct{}, 1), decoders: make(chan struct{}, min(runtime.GOMAXPROCS(0), 4))}
	defer func() {
		if err != nil {
			_ = d.Close()
		}
	}()
	if d.folders, err = watch.New(); err != nil {
		return nil, err
	}
	d.watchConfig()
	c, err := d.loadConfig()
	if err != nil {
		return nil, err
	}
	if err := d.openState(c.StateDir); err != nil {
		return nil, err
	}
	d.swap(snapshot{config: c, model: background.Default()})
	d.SetFault("config", c.Unseen())
	d.reloadModel()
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
	vault, err := enroll.OpenVault(cmp.Or(d.setup.KeyFile, filepath.Join(dir, "key")), dir)
	if err != nil {
		return err
	}
	d.pins = v4l2.NewPins(dir)
	d.openLockout(dir)
	d.logins = login.Open(dir)
	if err := d.folders.Add(filepath.Dir(login.AccountsFile)); err != nil {
		return fmt.Errorf("accounts cannot be watched: %w", err)
	}
	d.pruneLogins()
	d.gallery, err = enroll.OpenGallery(dir, vault, d.setup.Embedder)
	return err
}

// Config returns the config in force.
func (d *Daemon) Config() config.Config { return d.snapshot.Load().config }

// Close releases the state folder. Run must have returned.
func (d *Daemon) Close() (err error) {
	if d.folders != nil {
		err = d.folders.Close()
	}
	if d.lock != nil {
		err = errors.Join(err, d.lock.Close())
	}
	return err
}
