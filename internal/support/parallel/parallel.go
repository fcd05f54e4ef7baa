// Package parallel spreads independent work over all cores, and paces the goroutines that wait for work.
package parallel

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
)

// Map returns work's result for each item, in the items' order.
func Map[In, Out any](items []In, work func(index int, item In) Out) []Out {
	results, _ := Try(items, func(i int, item In) (Out, error) { return work(i, item), nil })
	return results
}

// Try is Map for work that can fail. It starts nothing after the first error.
func Try[In, Out any](items []In, work func(index int, item In) (Out, error)) ([]Out, error) {
	results := make([]Out, len(items))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(items) && failed.Err() == nil; i++ {
		group.Go(func() (err error) {
			results[i], err = work(i, items[i])
			return err
		})
	}
	return results, group.Wait()
}

// Wake leaves a signal in a channel that holds one, unless one is waiting there.
func Wake(sleeper chan<- struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

// Pause waits a second before work that has failed is tried again, and reports whether the context is still alive.
func Pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(time.Second):
		return true
	}
}
