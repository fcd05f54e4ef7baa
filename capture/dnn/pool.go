package dnn

import (
	"runtime"
	"sync"
	"time"
)

const (
	// Work counts as bulk once this many runs have had to wait, with no lull between them. One enrolment has fewer.
	bulkAfter = 100
	lull      = 2 * time.Second
	// mostCopies bounds the memory, which is 65 MB for each copy of SFace.
	mostCopies = 4
)

// A Pool is one network that gets spare copies, one for each core, for as long as there is bulk work. It is safe for concurrent use.
type Pool struct {
	load func() (*Network, error)
	idle chan *Network // has room for all, and is never closed

	mu      sync.Mutex
	copies  int
	waits   int // since the last lull
	lastRun time.Time
}

// NewPool loads the first copy.
func NewPool(load func() (*Network, error)) (*Pool, error) {
	first, err := load()
	if err != nil {
		return nil, err
	}
	p := &Pool{load: load, idle: make(chan *Network, mostCopies), copies: 1}
	p.idle <- first
	return p, nil
}

// With does work on a copy that nobody else has.
func (p *Pool) With(work func(*Network)) {
	p.count()
	network := <-p.idle
	defer func() { p.idle <- network }()
	work(network)
}

func (p *Pool) count() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.lastRun) > lull {
		p.waits = 0
	}
	if p.lastRun = time.Now(); len(p.idle) == 0 {
		p.waits++
	}
	if p.waits >= bulkAfter && p.copies < min(runtime.GOMAXPROCS(0), mostCopies) {
		p.waits, p.copies = 0, p.copies+1
		go p.lendSpare()
	}
}

// lendSpare keeps one more copy until the next lull.
func (p *Pool) lendSpare() {
	spare, err := p.load()
	if err != nil {
		return // the others still serve, and it is not tried again
	}
	p.idle <- spare
	for !p.retire() {
		time.Sleep(lull)
	}
	_ = (<-p.idle).Close()
}

func (p *Pool) retire() (due bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if due = time.Since(p.lastRun) > lull; due {
		p.copies--
	}
	return due
}
