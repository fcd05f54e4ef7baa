package lab

import (
	"path/filepath"

	"mien/api"
	"mien/capture"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
	"mien/realtime"
	"mien/solver/score"
)

// A trial holds every cue of one claim on one probe, look by look.
type trial struct {
	genuine bool
	looks   []api.Scores
}

// A cueSheet is what fitting needs from a protocol.
type cueSheet struct {
	gallery gallery
	probes  []probeCues
}

type probeCues struct {
	*Clip
	embedding capture.Embedding
	trials    []trial // one for each member, or none without a usable face
}

// cues gathers them for every trial, but l1 only from a cosine of least on.
func (l *Lab) cues(p *Protocol, least float64) (sheet cueSheet, err error) {
	policy := realtime.Policy{Rule: realtime.Rule{Embedding: 1, L1: 1, L1Cap: 1, Impostors: score.Tail{Centre: least + 1}}, Rate: 0.5}
	if sheet.gallery, err = l.enrol(p.Enrolments); err != nil {
		return sheet, err
	}
	roster, profiles := sheet.gallery.roster(), sheet.gallery.profiles()
	step := l.Progress("Gathering cues", len(p.Probes))
	sheet.probes, err = parallel.Try(p.Probes, func(_ int, probe *Clip) (probeCues, error) {
		defer step()
		cues, judge := probeCues{Clip: probe}, realtime.NewJudge(policy, l.Models.Background, roster)
		seen, err := l.footage(probe)
		l.view(seen, policy, func(v *realtime.Viewer) {
			judge.Look(v)
			cues.embedding, _ = v.Window().Embedding()
			cues.add(judge, sheet.gallery, profiles)
		})
		return cues, err
	})
	return sheet, err
}

func (c *probeCues) add(judge *realtime.Judge, g gallery, profiles realtime.Profiles) {
	if c.trials == nil {
		c.trials = make([]trial, len(g))
	}
	joint := map[*enroll.Profile]float64{}
	for _, match := range judge.Shortlist(profiles) {
		joint[match.Profile] = match.MMV
	}
	for i, m := range g {
		scores := judge.Verify(m.Profile).Scores
		scores.MMV = joint[m.Profile]
		c.trials[i] = trial{m.Name == c.Person, append(c.trials[i].looks, scores)}
	}
}

func (s cueSheet) trials() (trials []trial) {
	for _, probe := range s.probes {
		trials = append(trials, probe.trials...)
	}
	return trials
}

// studioCues returns the trials among people who were recorded in one
// place, a folder for each place. The built-in model knows these people,
// so each half of them is judged by a model of the other half.
func (l *Lab) studioCues(studios []string) (sheets []cueSheet, err error) {
	var halves [2][]*Protocol
	var folders [2][]string
	for _, studio := range studios {
		paths, err := files.Media(studio)
		if err != nil {
			return nil, err
		}
		protocols := [2]*Protocol{{}, {}}
		for i, own := range byFolder(paths) {
			p, name := protocols[i%2], filepath.Dir(own[0])
			p.Enrolments = append(p.Enrolments, &Clip{Person: name, Paths: own[:min(len(own), 10)]})
			for _, path := range own[:min(len(own), 2)] {
				p.Probes = append(p.Probes, &Clip{Person: name, Paths: []string{path}})
			}
			folders[i%2] = append(folders[i%2], name)
		}
		halves[0], halves[1] = append(halves[0], protocols[0]), append(halves[1], protocols[1])
	}
	for half, protocols := range halves {
		blind, err := l.trainedOn(folders[1-half])
		if err != nil {
			return nil, err
		}
		for _, p := range protocols {
			sheet, err := blind.cues(p, -1)
			if err != nil {
				return nil, err
			}
			sheets = append(sheets, sheet)
		}
	}
	return sheets, nil
}

func (l *Lab) trainedOn(dirs []string) (*Lab, error) {
	file, _, err := l.Train(dirs, 1)
	if err != nil {
		return nil, err
	}
	other := *l
	other.Models.Background, err = background.Decode(file)
	return &other, err
}
