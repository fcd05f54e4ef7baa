package server

import (
	"context"
	"net/http"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"mien/api"
	"mien/capture"
)

const (
	// smallUpload is a photo or a short clip. Larger uploads leave room for two of them.
	smallUpload = 16 << 20
	maxSpooled  = api.MaxUploadBytes + 2*smallUpload
	// budgetBytes is 512 MiB, which a machine of 1 GB can spare beside a door.
	budgetBytes = maxSpooled + capture.MaxPictureMemory
	maxDecoders = 4
	roomWithin  = 2 * time.Minute
)

var errNoRoom = &api.Error{Message: "other uploads have taken all the memory for two minutes; try again later", Status: http.StatusServiceUnavailable}

// uploadBudget is the process's, like its memory: the socket and the web page share it.
var uploadBudget = &budget{freed: make(chan struct{})}

// A budget shares memory among uploads: for their bytes, and for decoding them.
//
// Waiting cannot deadlock. An upload reserves all its bytes in one step, a
// decoder waits for nothing once it runs, and one decoder may always run.
// There is no queue, so that what fits passes what does not.
type budget struct {
	mu       sync.Mutex
	spooled  int64
	large    int64 // the part of spooled that is not in small uploads
	decoding int64
	decoders int
	freed    chan struct{} // closed and replaced by give
}

// reserve waits for room to spool an upload. shrink gives it back.
func (b *budget) reserve(ctx context.Context, size int64) error {
	return b.take(ctx, func() bool {
		if b.spooled+size > min(maxSpooled, budgetBytes-b.decoding) || b.large+ifLarge(size) > api.MaxUploadBytes {
			return false
		}
		b.spooled, b.large = b.spooled+size, b.large+ifLarge(size)
		return true
	})
}

func (b *budget) shrink(from, to int64) {
	b.give(func() { b.spooled, b.large = b.spooled-from+to, b.large-ifLarge(from)+ifLarge(to) })
}

func ifLarge(size int64) int64 {
	if size > smallUpload {
		return size
	}
	return 0
}

// Decode runs work once there is room for that many bytes. A video that needs more than is left runs alone.
func (b *budget) Decode(ctx context.Context, bytes int64, work func()) error {
	err := b.take(ctx, func() bool {
		if b.decoders >= min(runtime.GOMAXPROCS(0), maxDecoders) || b.decoders > 0 && b.spooled+b.decoding+bytes > budgetBytes {
			return false
		}
		b.decoding, b.decoders = b.decoding+bytes, b.decoders+1
		return true
	})
	if err != nil {
		return err
	}
	defer b.give(func() { b.decoding, b.decoders = b.decoding-bytes, b.decoders-1 })
	work()
	const worthCollecting = 32 << 20
	if bytes > worthCollecting {
		debug.FreeOSMemory() // the next decoder allocates in C, and cannot reuse Go's garbage
	}
	return nil
}

// take calls try under the lock, at once and whenever room is freed, until it succeeds.
func (b *budget) take(ctx context.Context, try func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, roomWithin, errNoRoom)
	defer cancel()
	for {
		b.mu.Lock()
		taken, freed := try(), b.freed
		b.mu.Unlock()
		if taken {
			return nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (b *budget) give(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	change()
	close(b.freed)
	b.freed = make(chan struct{})
}
