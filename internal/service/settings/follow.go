package settings

import (
	"context"
	"reflect"

	"mien/config"
)

// Follow runs work on a part of the config, until the context ends. When that
// part changes, it ends the work, waits for it, and starts it again.
func Follow[Part any](ctx context.Context, l *Live, part func(config.Config) Part, work func(context.Context, Part)) {
	for ctx.Err() == nil {
		s := l.state.Load()
		settings := part(s.config)
		current, cancel := context.WithCancel(ctx)
		go func() {
			defer cancel()
			for ; ctx.Err() == nil && reflect.DeepEqual(part(s.config), settings); s = l.state.Load() {
				select {
				case <-s.superseded:
				case <-ctx.Done():
				}
			}
		}()
		work(current, settings)
		<-current.Done()
	}
}
