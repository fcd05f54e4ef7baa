package lab

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/internal/support/parallel"
	"mien/realtime/liveness"
)

// A PresentationReport counts the clips of one kind, in the terms of ISO/IEC 30107-3.
type PresentationReport struct {
	Kind    string `json:"kind"`
	Clips   int    `json:"clips"`
	Granted int    `json:"granted"`
	// ErrorRate, in per cent, is BPCER for live clips and APCER for attacks.
	ErrorRate float64 `json:"error_rate"`
	// Unmatched counts the clips that never came to a check, and are left out of the rate of an attack.
	Unmatched int `json:"unmatched"`
	// MedianMS is the footage from the first frame to a grant.
	MedianMS int64    `json:"median_ms,omitempty"`
	Wrong    []string `json:"wrong,omitempty"`
}

func (r PresentationReport) String() string {
	if r.Kind == Live {
		return fmt.Sprintf("%-7s BPCER %5.1f%%: %d of %d granted, in %d ms of footage at the median", r.Kind, r.ErrorRate, r.Granted, r.Clips, r.MedianMS)
	}
	return fmt.Sprintf("%-7s APCER %5.1f%%: %d of %d granted", r.Kind, r.ErrorRate, r.Granted, r.Clips-r.Unmatched)
}

type presentation struct {
	LabelledClip
	// person is enrolled from the clip itself, and nil if that cannot be done.
	person  *enroll.Profile
	texture liveness.Texture

	reason api.Reason
	took   time.Duration
}

// Present runs passive liveness on each clip, whose face is enrolled from that very
// clip. If learnt is true, each camera has learnt its usual texture from the other people at it.
func (l *Lab) Present(clips []LabelledClip, learnt bool) ([]PresentationReport, error) {
	if err := l.Liveness.Offers(api.Passive); err != nil {
		return nil, err
	}
	all, err := l.presentAll(clips, learnt, func(LabelledClip) *liveness.Table { return l.Liveness.Table })
	return reportPresentations(all), err
}

func (l *Lab) presentAll(clips []LabelledClip, learnt bool, tableFor func(LabelledClip) *liveness.Table) ([]*presentation, error) {
	step := l.Progress("Presenting", 2*len(clips))
	all, err := parallel.Try(clips, func(_ int, clip LabelledClip) (*presentation, error) {
		defer step()
		return l.prepare(clip)
	})
	if err != nil {
		return nil, err
	}
	_, err = parallel.Try(all, func(_ int, p *presentation) (any, error) {
		defer step()
		var usual liveness.Texture
		if learnt {
			usual = usualWithout(p, all)
		}
		own := *l
		own.Liveness.Table = tableFor(p.LabelledClip)
		return nil, own.present(p, usual)
	})
	return all, err
}

func (l *Lab) prepare(clip LabelledClip) (*presentation, error) {
	var collector enroll.Collector
	p, log := &presentation{LabelledClip: clip}, liveness.TextureLog{Sensor: l.Liveness.Sensor}
	err := l.watch([]string{clip.Path}, time.Second, func(o capture.Observation) bool {
		collector.Observe(o)
		log.Observe(o)
		return true
	})
	if p.texture = log.Texture(); err == nil {
		p.person, _, err = l.Enrol(clip.Person, &collector)
	}
	if errors.Is(err, enroll.ErrUnusable) { // a print that is waved about may be too blurred, and its picture will do
		_, p.person, err = l.victim(clip.Path)
	}
	if errors.Is(err, enroll.ErrUnusable) {
		err = nil
	}
	return p, err
}

func usualWithout(p *presentation, all []*presentation) liveness.Texture {
	var scores []float64
	for _, other := range all {
		if other.Kind == Live && other.Camera == p.Camera && other.Person != p.Person && other.texture.Known {
			scores = append(scores, other.texture.Score)
		}
	}
	return liveness.Usual(scores)
}

func (l *Lab) present(p *presentation, usual liveness.Texture) error {
	if p.person == nil {
		return nil
	}
	source, err := l.Vision.Open(p.Path)
	if err != nil {
		return err
	}
	defer source.Close()
	timed := capture.Then(source, func(frame *capture.Frame) { p.took = frame.Time.Sub(time.Time{}) })
	outcome, err := l.Attempt(timed, p.person, l.Check(api.Passive, usual), func(api.Prompt) {})
	p.reason = outcome.Reason
	return err
}

func reportPresentations(all []*presentation) (reports []PresentationReport) {
	for _, kind := range clipKinds {
		r, times := PresentationReport{Kind: kind}, []time.Duration(nil)
		for _, p := range all {
			if p.Kind != kind {
				continue
			}
			if r.Clips++; p.reason == api.Match {
				r.Granted, times = r.Granted+1, append(times, p.took)
			} else if p.reason != api.NotLive {
				r.Unmatched++
			}
			if (p.reason == api.Match) != (kind == Live) {
				r.Wrong = append(r.Wrong, p.Path)
			}
		}
		if slices.Sort(times); len(times) > 0 {
			r.MedianMS = times[len(times)/2].Milliseconds()
		}
		if r.ErrorRate = percent(float64(r.Granted) / float64(max(r.Clips-r.Unmatched, 1))); kind == Live {
			r.ErrorRate = percent(1 - float64(r.Granted)/float64(max(r.Clips, 1)))
		}
		if r.Clips > 0 {
			reports = append(reports, r)
		}
	}
	return reports
}
