package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"reflect"
	"sync"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/service/login"
	"mien/internal/support/parallel"
	"mien/internal/support/watch"
)

const modelName = "background.model"

// Run follows changes to files until the context ends.
func (d *Daemon) Run(ctx context.Context) {
	var rebuilder sync.WaitGroup
	defer rebuilder.Wait()
	rebuilder.Go(func() { d.rebuildTemplates(ctx) })
	for {
		changes, ok := d.folders.Next(ctx)
		if !ok {
			return
		}
		d.apply(changes)
	}
}

// Reload reads every file that may have changed.
func (d *Daemon) Reload() { d.apply(watch.Changes{Lost: true}) }

func (d *Daemon) apply(changes watch.Changes) {
	d.reloading.Lock()
	defer d.reloading.Unlock()
	state := d.Config().StateDir
	people, configDirs := filepath.Join(state, enroll.PeopleDir), d.configDirs()
	var names []string
	configChanged := changes.Lost
	for path := range changes.Paths {
		dir := filepath.Dir(path)
		if name, isRecord := enroll.NameOf(path); isRecord && dir == people {
			names = append(names, name)
		}
		configChanged = configChanged || configDirs[dir]
	}

	if changes.Lost || changes.Paths[people] {
		d.rescanPeople(people)
	}
	d.gallery.Reload(names...)
	if changes.Lost || changes.Paths[login.AccountsFile] {
		d.pruneLogins()
	}
	if configChanged {
		d.watchConfig()
		d.reloadConfig()
	}
	if changes.Lost || changes.Paths[filepath.Join(state, modelName)] {
		d.reloadModel()
	}
	d.wakeRebuilder()
}

// rescanPeople follows a folder that may have been replaced. It leaves a missing
// one missing, or the mv or cp that restores it would put the records a level too deep.
func (d *Daemon) rescanPeople(dir string) {
	err := d.folders.Add(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err = errors.Join(err, d.gallery.Rescan()); err != nil {
		d.report(err)
	}
}

func (d *Daemon) configFile() string { return cmp.Or(d.setup.ConfigFile, config.DefaultPath) }

// configDirs holds the folder of the config file, and of its target if it is a link.
func (d *Daemon) configDirs() map[string]bool {
	dirs := map[string]bool{filepath.Dir(d.configFile()): true}
	if target, err := filepath.EvalSymlinks(d.configFile()); err == nil {
		dirs[filepath.Dir(target)] = true
	}
	return dirs
}

func (d *Daemon) watchConfig() {
	for dir := range d.configDirs() {
		if err := d.folders.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			slog.Warn("Changes to the config will go unnoticed", "folder", dir, "error", err)
		}
	}
}

func (d *Daemon) loadConfig() (config.Config, error) {
	c, err := config.LoadOrDefault(d.setup.ConfigFile)
	d.setup.Override(&c)
	c.StateDir = filepath.Clean(c.StateDir)
	return c, err
}

func (d *Daemon) reloadConfig() {
	next := *d.snapshot.Load()
	c, fault := d.loadConfig()
	if fault != nil {
		c = next.config
	} else if c.StateDir != next.config.StateDir || c.Socket != next.config.Socket {
		fault = fmt.Errorf("%s: state_dir and socket change only at a restart", d.configFile())
		c.StateDir, c.Socket = next.config.StateDir, next.config.Socket
	}
	changed, isNew := !reflect.DeepEqual(c, next.config), fmt.Sprint(fault) != fmt.Sprint(next.configFault)
	next.config, next.configFault = c, fault
	if changed {
		next.configs++
	}
	d.swap(next)
	d.SetFault("config", c.Unseen())
	if changed {
		d.Publish(api.Event{Kind: api.Reloaded, Text: d.configFile()})
	}
	if fault != nil && isNew {
		d.report(fault)
	}
}

func (d *Daemon) reloadModel() {
	next := *d.snapshot.Load()
	file := filepath.Join(next.config.StateDir, modelName)
	model, fault := background.Load(file)
	switch {
	case errors.Is(fault, fs.ErrNotExist):
		model, file, fault = background.Default(), "", nil
	case fault != nil:
		model, file = next.model, next.modelFile
		defer d.report(fault)
	}
	if model.Fingerprint != next.model.Fingerprint {
		next.model = model
		defer d.Publish(api.Event{Kind: api.Reloaded, Text: cmp.Or(file, "the built-in background model")})
	}
	next.model.Dictionary() // drawn now, so that no attempt waits for it
	next.modelFile, next.modelFault = file, fault
	d.swap(next)
	d.wakeRebuilder()
}

func (d *Daemon) report(fault error) {
	d.Publish(api.Event{Kind: api.Faulted, Text: fault.Error()})
}

func (d *Daemon) wakeRebuilder() { parallel.Wake(d.stale) }

// rebuildTemplates lets the records follow the model, one at a time.
func (d *Daemon) rebuildTemplates(ctx context.Context) {
	failed := map[*enroll.Entry]bool{} // not tried again until their files change
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.stale:
		}
		model := d.snapshot.Load().model
		for _, entry := range d.gallery.Roster().Stale(model) {
			if ctx.Err() != nil || d.snapshot.Load().model != model {
				break
			}
			if failed[entry] {
				continue
			}
			if err := d.gallery.Rebuild(entry.Name, model); err != nil {
				failed[entry] = true
				slog.Warn("Rebuilt templates cannot be saved", "person", entry.Name, "error", err)
			}
		}
	}
}
