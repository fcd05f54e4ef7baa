package lab

import (
	"errors"
	"math"
	"slices"

	"mien/capture/bundle"
	"mien/enroll"
)

// solvedClaims is how many of each probe's false claims get the l1 solutions, in a protocol.
const solvedClaims = 8

// Fit calibrates the lab's recogniser on some protocols, and on people who share
// a room. The first protocol has several pictures of each person. The bundle is filled in place.
func (l *Lab) Fit(protocols []*Protocol, studioDirs []string) error {
	b := l.Models.Recogniser.Bundle()
	// Until they are known, no faces count as unlike each other, and none as covered.
	b.Fingerprint, b.Calibration = b.Network.Fingerprint(), bundle.Calibration{Strangers: bundle.Tails{{Centre: -1}}}
	var studios []studio
	var people []*enroll.Profile
	for _, dir := range studioDirs {
		s, err := l.studio(dir)
		if err != nil {
			return err
		}
		for _, m := range s {
			people = append(people, m.Profile)
		}
		studios = append(studios, s)
	}
	crowds := newCrowds(people)
	if b.Crowds = crowds.means(); len(crowds) == 0 {
		return errors.New("fitting needs at least 50 people in the studios")
	}
	f, err := l.gather(protocols, studios, crowds)
	if err != nil {
		return err
	}
	f.calibrate(&b.Calibration)
	b.Cover, err = l.fitCover(f.sheets, studios)
	for _, crowd := range b.Crowds {
		for i, v := range crowd {
			crowd[i] = float32(rounded(float64(v)))
		}
	}
	return err
}

func (l *Lab) gather(protocols []*Protocol, studios []studio, crowds crowds) (f fitter, err error) {
	for _, p := range protocols {
		g, err := l.enrol(p.Enrolments)
		if err != nil {
			return f, err
		}
		sheet, err := l.cues(g, p.Probes, solvedClaims)
		if err != nil {
			return f, err
		}
		f.sheets, f.conditions = append(f.sheets, sheet), append(f.conditions, sheet.trials())
	}
	rooms, err := l.studioCues(studios)
	var sameRoom []trial
	for _, room := range rooms {
		crowds.recount(room)
		sameRoom = append(sameRoom, room.trials()...)
	}
	f.conditions = append(f.conditions, sameRoom)
	if err == nil && slices.ContainsFunc(f.conditions, func(trials []trial) bool {
		t := firstLooks(bundle.Rule{}, trials)
		return len(t.Genuine) < 100 || len(t.Impostor) < 1000
	}) {
		err = errors.New("fitting needs 100 true trials and 1,000 false ones, from each protocol and from the studios")
	}
	f.conditions = append(f.conditions, crowds.within(slices.Concat(f.sheets, rooms))...)
	return f, err
}

func rounded(x float64) float64 { return math.Round(x*1e5) / 1e5 }
