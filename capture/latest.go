package capture

import "sync"

// Latest reads a live source without pause, so that no frames pile up in its
// buffers. Read returns the newest one that it has not yet returned.
func Latest(source Source) Source {
	l := &latest{closed: make(chan error, 1)}
	l.changed.L = &l.mu
	go l.drain(source)
	return l
}

type latest struct {
	closed chan error // gets the result of closing the source

	mu      sync.Mutex
	changed sync.Cond
	frame   Frame
	unread  bool
	err     error
	closing bool
}

// drain owns the source. Frames are swapped, never copied.
func (l *latest) drain(source Source) {
	var frame Frame
	for more := true; more; {
		err := source.Read(&frame)
		l.mu.Lock()
		if l.err = err; err == nil {
			l.frame, frame, l.unread = frame, l.frame, true
		}
		more = err == nil && !l.closing
		l.mu.Unlock()
		l.changed.Signal()
	}
	l.closed <- source.Close()
}

func (l *latest) Read(frame *Frame) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for !l.unread && l.err == nil {
		l.changed.Wait()
	}
	if !l.unread {
		return l.err
	}
	*frame, l.frame, l.unread = l.frame, *frame, false
	return nil
}

// Close waits for a read that is under way.
func (l *latest) Close() error {
	l.mu.Lock()
	l.closing = true
	l.mu.Unlock()
	return <-l.closed
}
