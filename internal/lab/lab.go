// Package lab trains, evaluates and times mien, on the daemon's own code.
package lab

import (
	"fmt"
	"time"

	"mien/capture"
	"mien/enroll"
)

// A Lab has what the daemon has, but for cameras.
type Lab struct {
	Vision *capture.Vision
	Models enroll.Models
	// Progress starts a task, and returns what to call after each of its steps.
	Progress func(task string, steps int) (stepDone func())
}

// watch passes on at most limit of each file, until observe returns false.
func (l *Lab) watch(paths []string, limit time.Duration, observe func(capture.Observation) (more bool)) error {
	more := true
	for i := 0; i < len(paths) && more; i++ {
		err := l.Vision.WatchFile(paths[i], func(o capture.Observation) bool {
			more = observe(o)
			return more && o.Time.Sub(time.Time{}) < limit
		})
		if err != nil {
			return fmt.Errorf("%s: %w", paths[i], err)
		}
	}
	return nil
}
