package lab

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"mien/api"
	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/internal/lab/spoof"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/realtime/liveness"
)

// Attacks are photos shown to a simulated camera, of people who are enrolled
// from those very photos.
type Attacks struct {
	// Pictures hold one face each. A swap takes the next one in the same folder, if there is one.
	Pictures []string
	Kinds    []spoof.Kind
	Count    int
	Seed     uint64
	Liveness api.Liveness
	// Usual is the texture of living faces that the camera has learnt.
	Usual liveness.Texture
}

// A Tally counts the attacks of one kind.
type Tally struct {
	Kind  spoof.Kind `json:"kind"`
	Tried int        `json:"tried"`
	// Matched counts those that only liveness stood against.
	Matched int `json:"matched"`
	// Passed lists the numbers of those that were granted.
	Passed []int `json:"passed"`
}

// Attack runs each attack through the daemon's attempt.
func (l *Lab) Attack(a Attacks) ([]Tally, error) {
	if err := l.Liveness.Offers(a.Liveness); err != nil {
		return nil, err
	}
	step := l.Progress("Attacking", a.Count)
	reasons, err := parallel.Try(make([]struct{}, a.Count), func(number int, _ struct{}) (api.Reason, error) {
		defer step()
		attack, victim, err := l.Stage(a, number)
		if err != nil {
			return "", err
		}
		outcome, err := l.Attempt(attack, victim, l.Check(a.Liveness, a.Usual), func(api.Prompt) {})
		return outcome.Reason, err
	})
	tallies := make([]Tally, len(a.Kinds))
	for number, reason := range reasons {
		t := &tallies[number%len(a.Kinds)]
		if t.Kind, t.Tried = a.Kinds[number%len(a.Kinds)], t.Tried+1; reason == api.Match || reason == api.NotLive {
			t.Matched++
		}
		if reason == api.Match {
			t.Passed = append(t.Passed, number)
		}
	}
	return slices.DeleteFunc(tallies, func(t Tally) bool { return t.Tried == 0 }), err
}

// Stage sets one attack up. It passes over pictures without a usable face.
func (l *Lab) Stage(a Attacks, number int) (*spoof.Attack, *enroll.Profile, error) {
	seed := a.Seed<<32 | uint64(number)
	for _, i := range rand.New(rand.NewPCG(seed, 7)).Perm(len(a.Pictures)) {
		photo, victim, err := l.victim(a.Pictures[i])
		if errors.Is(err, enroll.ErrUnusable) {
			continue
		} else if err != nil {
			return nil, nil, err
		}
		kind, second := a.Kinds[number%len(a.Kinds)], photo
		if kind == spoof.Swapped {
			if other, _, err := l.victim(neighbour(a.Pictures, i)); err == nil {
				second = other
			}
		}
		return spoof.New(kind, photo, second, config.Default().Timeout.Duration, seed), victim, nil
	}
	return nil, nil, errors.New("no picture holds a usable face")
}

// neighbour prefers another picture in the same folder, which is of the same person.
func neighbour(paths []string, i int) string {
	if before := paths[max(i-1, 0)]; i > 0 && filepath.Dir(before) == filepath.Dir(paths[i]) {
		return before
	}
	return paths[(i+1)%len(paths)]
}

// victim prints the first frame of a file, and enrols its face.
func (l *Lab) victim(path string) (photo *spoof.Photo, profile *enroll.Profile, err error) {
	frame, err := l.Vision.FirstFrame(path)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	var collector enroll.Collector
	err = l.Vision.WithTracker(func(tracker capture.Tracker) error {
		frame.Still = true
		o := tracker.Observe(frame)
		if collector.Observe(o); o.Face != nil {
			photo = spoof.NewPhoto(&frame.Image, o.Face.Pose)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	profile, _, err = l.Enrol(path, &collector)
	return photo, profile, err
}

// A NewCheck returns the check for a face that has matched.
type NewCheck = func(*enroll.Profile, liveness.Claim) liveness.Check

// Check is the daemon's, at a camera with the given usual texture.
func (l *Lab) Check(level api.Liveness, usual liveness.Texture) NewCheck {
	return func(_ *enroll.Profile, claim liveness.Claim) liveness.Check {
		return l.Liveness.New(level, claim, usual)
	}
}

// Attempt verifies a claim on a source as the daemon would, by the frames' own times.
func (l *Lab) Attempt(source capture.Source, claim *enroll.Profile, check NewCheck, prompt func(api.Prompt)) (realtime.Outcome, error) {
	c := config.Default()
	attempt := realtime.NewAttempt(realtime.Terms{
		Policy: realtime.PolicyOf(c, l.Models.Recogniser), Models: l.Models, Question: realtime.Claim(claim), Liveness: check, Timeout: c.Timeout.Duration, Prompt: prompt,
	})
	var began *time.Time
	err := l.Vision.Watch(source, func(o capture.Observation) bool {
		began = cmp.Or(began, &o.Time)
		return attempt.Observe(o) && o.Time.Sub(*began) < attempt.Limit()
	})
	return attempt.Finish(), err
}
