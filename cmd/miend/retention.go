package main

import (
	"context"
	"errors"
	"time"

	"mien/config"
	"mien/internal/service/settings"
)

// keepRetention deletes what is too old: at the start, when the config changes, and every hour.
func (p *parts) keepRetention(ctx context.Context) {
	settings.Follow(ctx, p.Settings, func(c config.Config) config.Retention { return c.Retention }, func(ctx context.Context, r config.Retention) {
		for ctx.Err() == nil {
			err := p.People.Applications.Prune()
			if r.ExpiredDays > 0 {
				err = errors.Join(err, p.People.RemoveExpired(time.Now().AddDate(0, 0, -r.ExpiredDays)))
			}
			if r.LogDays > 0 {
				err = errors.Join(err, p.Log.Prune(time.Now().AddDate(0, 0, -r.LogDays)))
			}
			p.Events.SetFault("retention", err)
			select {
			case <-time.After(time.Hour):
			case <-ctx.Done():
			}
		}
	})
}
