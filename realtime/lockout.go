package realtime

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"mien/api"
)

const (
	failuresToLock = 5
	failureMemory  = time.Minute
	// Each lock lasts twice as long as the one before, unless that ended long ago.
	firstLock   = 30 * time.Second
	longestLock = 15 * time.Minute
	lockMemory  = time.Hour

	// Each failed challenge is a guess at its turns, however slowly they come.
	guessesToLock = 10
	guessMemory   = 24 * time.Hour
	guessLock     = time.Hour

	// A door is never locked. Past freeStrangers, each try there gets a smaller share of the false-accept rate.
	freeStrangers  = 5
	strangerMemory = 15 * time.Minute

	lockoutFormat = 1
)

// A Lockout slows guessing down. It is safe for concurrent use.
type Lockout struct {
	save func(state []byte)

	mu        sync.Mutex
	failures  moments
	guesses   moments
	strangers moments
	locks     map[api.Target]lock
}

type lock struct {
	api.Lock
	Length time.Duration `json:"length"`
}

type savedLocks struct {
	Format int    `json:"format"`
	Locks  []lock `json:"locks"`
}

// NewLockout resumes from what was last passed to save, if anything. After an
// error it is usable, and has no locks.
func NewLockout(state []byte, save func(state []byte)) (*Lockout, error) {
	l := &Lockout{save: save, failures: moments{}, guesses: moments{}, strangers: moments{}, locks: map[api.Target]lock{}}
	if state == nil {
		return l, nil
	}
	var saved savedLocks
	if err := json.Unmarshal(state, &saved); err != nil {
		return l, err
	}
	if saved.Format != lockoutFormat {
		return l, fmt.Errorf("it has format %d, and this mien reads format %d", saved.Format, lockoutFormat)
	}
	for _, lock := range saved.Locks {
		// A machine without a clock battery may wake up in the past.
		if latest := time.Now().Add(min(lock.Length, guessLock)); lock.Until.After(latest) {
			lock.Until = latest
		}
		l.locks[lock.Target] = lock
	}
	return l, nil
}

// Locked reports whether attempts on a target are refused now.
func (l *Lockout) Locked(target api.Target) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Now().Before(l.locks[target].Until)
}

// Fail counts a failed attempt, and reports whether it set a lock.
func (l *Lockout) Fail(target api.Target) (locked bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(l.locks, func(_ api.Target, lock lock) bool { return now.Sub(lock.Until) > lockMemory })
	if now.Before(l.locks[target].Until) {
		return false
	}
	if l.failures.add(target, failureMemory) < failuresToLock {
		return false
	}
	delete(l.failures, target)
	l.lock(target, min(max(2*l.locks[target].Length, firstLock), longestLock))
	return true
}

// Guess counts a failed challenge, and reports whether it set a lock. Past the limit, each further one does.
func (l *Lockout) Guess(target api.Target) (locked bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if locked = l.guesses.add(target, guessMemory) >= guessesToLock; locked {
		l.lock(target, guessLock)
	}
	return locked
}

// Strangers counts faces that a door has not recognised.
func (l *Lockout) Strangers(camera api.Target, count int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for range count {
		l.strangers.add(camera, strangerMemory)
	}
}

// RateShare is the share of the false-accept rate that a door's next try gets. The
// shares of n tries add up to about 5 + 5 ln(n/5), so that trying on gains an impostor little.
func (l *Lockout) RateShare(camera api.Target) float64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	return min(freeStrangers/float64(l.strangers.count(camera, strangerMemory)+1), 1)
}

// moments are when something happened to each target.
type moments map[api.Target][]time.Time

// count returns how many are remembered, and forgets the rest.
func (m moments) count(target api.Target, memory time.Duration) int {
	m[target] = slices.DeleteFunc(m[target], func(at time.Time) bool { return time.Since(at) > memory })
	return len(m[target])
}

// add is count with the present moment.
func (m moments) add(target api.Target, memory time.Duration) int {
	m[target] = append(m[target], time.Now())
	return m.count(target, memory)
}

func (l *Lockout) lock(target api.Target, length time.Duration) {
	l.locks[target] = lock{api.Lock{Target: target, Until: time.Now().Add(length)}, length}
	l.store()
}

// Lift ends a target's lock, and forgets its failures.
func (l *Lockout) Lift(target api.Target) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.failures, target)
	delete(l.guesses, target)
	delete(l.strangers, target)
	if _, known := l.locks[target]; known {
		delete(l.locks, target)
		l.store()
	}
}

// Locks lists those in force.
func (l *Lockout) Locks() []api.Lock {
	l.mu.Lock()
	defer l.mu.Unlock()
	locks := []api.Lock{}
	for _, lock := range l.locks {
		if time.Now().Before(lock.Until) {
			locks = append(locks, lock.Lock)
		}
	}
	slices.SortFunc(locks, func(a, b api.Lock) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Camera, b.Camera)) })
	return locks
}

func (l *Lockout) store() {
	state, _ := json.Marshal(savedLocks{lockoutFormat, slices.Collect(maps.Values(l.locks))}) // plain values always encode
	l.save(state)
}
