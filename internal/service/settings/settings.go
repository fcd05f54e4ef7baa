// Package settings holds the config that is in force, and follows its file.
package settings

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
	"sync/atomic"
	"time"

	"mien/api"
	"mien/config"
	"mien/internal/service/events"
	"mien/internal/support/watch"
)

// Live is safe for concurrent use.
type Live struct {
	file     string // empty for config.DefaultPath, which need not exist
	override func(*config.Config)
	events   *events.Bus
	folders  *watch.Folders

	reloading sync.Mutex // held while the next state is made
	writers   *watch.Writers
	state     atomic.Pointer[state]
}

// A state never changes.
type state struct {
	config config.Config
	// fault is the file's. The last good config stays in force.
	fault error
	// version counts the changes of config.
	version    int
	superseded chan struct{} // closed by set
}

// Open loads a config file. Override applies the command line, at each load.
func Open(file string, override func(*config.Config), bus *events.Bus) (_ *Live, err error) {
	l := &Live{file: file, override: override, events: bus}
	if l.folders, err = watch.New(); err != nil {
		return nil, err
	}
	if l.writers, err = watch.NewWriters(); err != nil {
		return nil, errors.Join(err, l.folders.Close())
	}
	l.watch() // before reading, so that no change falls between the two
	c, err := l.load()
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.set(state{config: c})
	return l, nil
}

// Fixed returns settings that have no file, and never change.
func Fixed(c config.Config) *Live {
	l := new(Live)
	l.state.Store(&state{config: c})
	return l
}

// Close stops watching. Run must have returned.
func (l *Live) Close() error { return errors.Join(l.folders.Close(), l.writers.Close()) }

// Config returns the config in force.
func (l *Live) Config() config.Config { return l.state.Load().config }

// Version changes whenever the config does.
func (l *Live) Version() int { return l.state.Load().version }

// Fault is why the file is not the config in force, if it is not.
func (l *Live) Fault() error { return l.state.Load().fault }

// File is the config's path.
func (l *Live) File() string { return cmp.Or(l.file, config.DefaultPath) }

// Run follows the file until the context ends.
func (l *Live) Run(ctx context.Context) {
	l.folders.Each(ctx, func(watch.Changes) {
		// The end of a write is no change that the folder would report.
		for l.Reload(); errors.Is(l.Fault(), errUnfinished) && ctx.Err() == nil; l.Reload() {
			time.Sleep(50 * time.Millisecond)
		}
	})
}

var errUnfinished = errors.New("is still being written, and applies once it is closed")

// Reload reads the file again. Half of one may well parse, and allow more than the whole.
func (l *Live) Reload() {
	l.reloading.Lock()
	defer l.reloading.Unlock()
	last := l.state.Load()
	next := state{version: last.version}
	if !l.writers.Finished(l.watch(), func() { next.config, next.fault = l.load() }) {
		next.fault = fmt.Errorf("%s %w", l.File(), errUnfinished)
	}
	if next.fault != nil {
		next.config = last.config
	} else if next.config.StateDir != last.config.StateDir || next.config.Socket != last.config.Socket || next.config.Recogniser != last.config.Recogniser {
		next.fault = fmt.Errorf("%s: state_dir, socket and recogniser change only at a restart", l.File())
		next.config.StateDir, next.config.Socket, next.config.Recogniser = last.config.StateDir, last.config.Socket, last.config.Recogniser
	}
	if !reflect.DeepEqual(next.config, last.config) {
		next.version++
		defer l.events.Publish(api.Event{Kind: api.Reloaded, Text: l.File()})
	}
	l.set(next)
	if next.fault != nil && fmt.Sprint(next.fault) != fmt.Sprint(last.fault) {
		l.events.Report(next.fault)
	}
}

func (l *Live) set(next state) {
	next.superseded = make(chan struct{})
	if last := l.state.Swap(&next); last != nil {
		close(last.superseded)
	}
	l.events.SetFault("config", next.config.Unseen())
}

func (l *Live) load() (config.Config, error) {
	c, err := config.LoadOrDefault(l.file)
	l.override(&c)
	c.StateDir = filepath.Clean(c.StateDir)
	return c, err
}

// watch takes in the folder of the file, and that of its target, whose path it returns.
func (l *Live) watch() (target string) {
	target, _ = filepath.EvalSymlinks(l.File())
	for _, path := range []string{l.File(), cmp.Or(target, l.File())} {
		dir, err := filepath.EvalSymlinks(filepath.Dir(path))
		if err == nil {
			err = errors.Join(l.writers.Add(dir), l.folders.Add(dir))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			slog.Warn("Changes to the config will go unnoticed", "folder", filepath.Dir(path), "error", err)
		}
	}
	return target
}
