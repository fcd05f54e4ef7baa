package daemon

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"

	"mien/api"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/support/parallel"
	"mien/internal/support/watch"
	"mien/realtime"
)

const backgroundName = "background.model"

// A Background is the model in force. It never changes: an attempt takes one at its start and keeps it.
type Background struct {
	*background.Model
	// File is empty for the built-in model.
	File string
	// Fault is why the file in the state folder is not the model in force, if it is not.
	Fault error
}

// Background returns the model in force.
func (d *Daemon) Background() *Background { return d.background.Load() }

// Run follows changes to files until the context ends.
func (d *Daemon) Run(ctx context.Context) {
	var rebuilder sync.WaitGroup
	defer rebuilder.Wait()
	rebuilder.Go(func() { d.keepRebuilding(ctx) })
	d.folders.Each(ctx, d.apply)
}

// Reload reads every file that may have changed.
func (d *Daemon) Reload() { d.apply(watch.Changes{Lost: true}) }

// AwaitChanges returns once no reload and no change of the gallery is under way.
func (d *Daemon) AwaitChanges() {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	d.Gallery.Reload()
}

func (d *Daemon) apply(changes watch.Changes) {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	state := d.setup.Settings.Config().StateDir
	people := filepath.Join(state, enroll.PeopleDir)
	var names []string
	for path := range changes.Paths {
		if name, isRecord := enroll.NameOf(path); isRecord && filepath.Dir(path) == people {
			names = append(names, name)
		}
	}
	if changes.Has(people) {
		d.rescanPeople(people)
	}
	d.Gallery.Reload(names...)
	if changes.Has(filepath.Join(state, backgroundName)) {
		d.reloadBackground()
	}
	parallel.Wake(d.outdated)
}

// rescanPeople follows a folder that may have been replaced. It leaves a missing
// one missing, or the mv or cp that restores it would put the records a level too deep.
func (d *Daemon) rescanPeople(dir string) {
	err := d.folders.Add(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err = errors.Join(err, d.Gallery.Rescan()); err != nil {
		d.setup.Events.Report(err)
	}
}

func (d *Daemon) reloadBackground() {
	last, next := d.Background(), &Background{File: filepath.Join(d.setup.Settings.Config().StateDir, backgroundName)}
	switch next.Model, next.Fault = background.Load(next.File); {
	case errors.Is(next.Fault, fs.ErrNotExist):
		next = &Background{Model: background.Default()}
	case next.Fault != nil:
		next.Model, next.File = last.Model, last.File
		defer d.setup.Events.Report(next.Fault)
	}
	if next.Fingerprint == last.Fingerprint {
		next.Model = last.Model
	} else {
		defer d.setup.Events.Publish(api.Event{Kind: api.Reloaded, Text: cmp.Or(next.File, "the built-in background model")})
	}
	// Both are drawn now, so that no attempt waits for them.
	_, _ = next.Dictionary(), realtime.Strangers(d.setup.Recogniser.Bundle())
	d.background.Store(next)
	parallel.Wake(d.outdated)
}
