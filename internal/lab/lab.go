// Package lab trains, evaluates and times mien, on the daemon's own code.
package lab

import (
	"fmt"
	"time"

	"mien/capture"
	"mien/enroll"
	"mien/realtime/liveness"
)

// A Lab has what the daemon has, but for cameras.
type Lab struct {
	Vision   *capture.Vision
	Models   enroll.Models
	Liveness liveness.Checker
	// Progress starts a task, and returns what to call after each of its steps.
	Progress func(task string, steps int) (stepDone func())
}

// Enrol turns collected faces into a record, which is stored nowhere.
func (l *Lab) Enrol(name string, collector *enroll.Collector) (*enroll.Profile, *enroll.Record, error) {
	samples, err := collector.Samples(l.Models.Recogniser)
	if err != nil {
		return nil, nil, err
	}
	record := l.Models.NewRecord(samples)
	profile, err := l.Models.Profile(name, record)
	return profile, record, err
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
