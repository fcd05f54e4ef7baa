// Package lab trains, evaluates and times mien, on the daemon's own code.
package lab

import (
	"fmt"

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

func (l *Lab) watch(path string, observe func(capture.Observation) bool) error {
	if err := l.Vision.WatchFile(path, observe); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
