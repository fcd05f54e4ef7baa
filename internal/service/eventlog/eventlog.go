// Package eventlog keeps the events on disk, and finds them again.
//
// It holds no person's name. An event has a tag that is derived from the record, and
// gets its name from the gallery when it is read. So deleting a record erases the name here too.
package eventlog

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"mien/api"
	"mien/enroll"
	"mien/internal/service/events"
	"mien/internal/support/parallel"
)

const (
	// maxWaiting is how many events are kept in memory while the disk takes none.
	maxWaiting = 10_000
	// pruneAtOnce keeps each transaction short.
	pruneAtOnce = 10_000
)

// The bucket's name holds the format.
var bucket = []byte("events, format 1")

// A Log is safe for concurrent use.
type Log struct {
	path   string
	vault  *enroll.Vault
	roster func() enroll.Roster
	bus    *events.Bus
	added  chan struct{} // holds one, and is never closed

	using sync.Mutex // held for each transaction
	db    *bbolt.DB  // nil until it could be opened

	mu      sync.Mutex
	waiting []entry
}

// New returns a log of the bus's events from now on. They wait in memory until it Runs.
func New(path string, vault *enroll.Vault, roster func() enroll.Roster, bus *events.Bus) *Log {
	l := &Log{path: path, vault: vault, roster: roster, bus: bus, added: make(chan struct{}, 1)}
	bus.OnEvent(l.Add)
	return l
}

// Add never waits for the disk.
func (l *Log) Add(event api.Event) {
	if event.Kind == api.Prompted {
		return
	}
	e := newEntry(event, l.roster())
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting = append(l.waiting[max(len(l.waiting)+1-maxWaiting, 0):], e)
	parallel.Wake(l.added)
}

// Run writes events until the context ends, and then closes the file.
func (l *Log) Run(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-l.added:
		case <-ctx.Done():
		}
		err := l.Flush()
		if l.bus.SetFault("event log", err); err != nil && parallel.Pause(ctx) {
			parallel.Wake(l.added)
		}
	}
	_ = l.Close()
}

// Close writes the events that wait, and lets another process open the file.
func (l *Log) Close() error {
	err := l.Flush()
	l.using.Lock()
	defer l.using.Unlock()
	if l.db != nil {
		err = errors.Join(err, l.db.Close())
	}
	return err
}

// Flush writes the events that wait. After an error they go on waiting.
func (l *Log) Flush() error {
	var taken []entry
	err := l.transact(true, func(b *bbolt.Bucket) error {
		l.mu.Lock()
		taken, l.waiting = l.waiting, nil
		l.mu.Unlock()
		if len(taken) == 0 {
			return errNothing
		}
		b.FillPercent = 1 // events come in order
		for _, e := range taken {
			if err := e.put(b, l.vault); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.waiting = append(taken, l.waiting...)
	}
	return err
}

// Prune deletes the events from before a time.
func (l *Log) Prune(before time.Time) (err error) {
	for count := pruneAtOnce; count == pruneAtOnce && err == nil; {
		count = 0
		err = l.transact(true, func(b *bbolt.Bucket) error {
			c := b.Cursor()
			for key, _ := c.First(); key != nil && timeOf(key).Before(before) && count < pruneAtOnce; key, _ = c.Seek(key) {
				if count++; c.Delete() != nil {
					return errors.New("an event cannot be deleted")
				}
			}
			if count == 0 {
				return errNothing
			}
			return nil
		})
	}
	return err
}

// errNothing ends a transaction without a write to the disk.
var errNothing = errors.New("nothing to write")

func (l *Log) transact(write bool, work func(*bbolt.Bucket) error) (err error) {
	l.using.Lock()
	defer l.using.Unlock()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if damage := recover(); damage != nil { // which is how bbolt reports it
			err = fmt.Errorf("%s is damaged; stop miend and move it away: %v", l.path, damage)
		}
	}()
	if l.db == nil {
		if l.db, err = bbolt.Open(l.path, 0o600, &bbolt.Options{Timeout: time.Second, FreelistType: bbolt.FreelistMapType}); err != nil {
			return fmt.Errorf("%s: %w", l.path, err)
		}
	}
	if !write {
		return l.db.View(func(tx *bbolt.Tx) error {
			if b := tx.Bucket(bucket); b != nil {
				return work(b)
			}
			return nil
		})
	}
	err = l.db.Update(func(tx *bbolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists(bucket)
		if err != nil {
			return err
		}
		return work(b)
	})
	if errors.Is(err, errNothing) {
		return nil
	}
	return err
}
