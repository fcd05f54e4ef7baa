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

	lockoutFormat = 1
)

// A Lockout slows guessing down. It is safe for concurrent use.
type Lockout struct {
	save func(state []byte)

	mu       sync.Mutex
	failures map[api.Target][]time.Time
	guesses  map[api.Target][]time.Time
	locks    map[api.Target]lock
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
	l := &Lockout{save: save, failures: map[api.Target][]time.Time{}, guesses: map[api.Target][]time.Time{}, locks: map[api.Target]lock{}}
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
	if count(l.failures, target, failureMemory) < failuresToLock {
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
	if locked = count(l.guesses, target, guessMemory) >= guessesToLock; locked {
		l.lock(target, guessLock)
	}
	return locked
}

// count adds the present moment to a target's, and returns how many are remembered.
func count(moments map[api.Target][]time.Time, target api.Target, memory time.Duration) int {
	moments[target] = append(slices.DeleteFunc(moments[target], func(at time.Time) bool { return time.Since(at) > memory }), time.Now())
	return len(moments[target])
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
