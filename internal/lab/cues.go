package lab

import (
	"cmp"
	"path/filepath"
	"slices"

	"mien/api"
	"mien/capture"
	"mien/enroll/background"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
	"mien/realtime"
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

// cues gathers them for every trial, as if each person were enrolled alone. Of each
// probe's false claims only the nearest get the l1 solutions: no weight lifts the others into the tail.
func (l *Lab) cues(g gallery, probes []*Clip, solved int) (sheet cueSheet, err error) {
	policy := realtime.Policy{Embedding: 1}
	roster, profiles := g.roster(), g.profiles()
	step := l.Progress("Gathering cues", len(probes))
	sheet.gallery = g
	sheet.probes, err = parallel.Try(probes, func(_ int, probe *Clip) (probeCues, error) {
		defer step()
		cues, alone, among := probeCues{Clip: probe}, realtime.NewJudge(policy, l.Models, nil), realtime.NewJudge(policy, l.Models, roster)
		seen, err := l.footage(probe)
		l.view(seen, policy, func(v *realtime.Viewer) {
			alone.Look(v, 1)
			among.Look(v, 1)
			cues.embedding = v.Window().Embedding()
			cues.add(alone, g, solved, among.Shortlist(profiles))
		})
		return cues, err
	})
	return sheet, err
}

func (c *probeCues) add(judge *realtime.Judge, g gallery, solved int, shortlist []realtime.Match) {
	if c.trials == nil {
		c.trials = make([]trial, len(g))
	}
	nearest := slices.SortedFunc(slices.Values(g), func(a, b *member) int {
		return cmp.Compare(b.Embedding.Cosine(c.embedding), a.Embedding.Cosine(c.embedding))
	})[:min(solved, len(g))]
	for i, m := range g {
		scores := judge.Cues(m.Profile)
		if m.Name == c.Person || slices.Contains(nearest, m) {
			scores.EmbeddingL1, scores.L1 = judge.EmbeddingWeight(m.Profile), judge.SupervectorShare(m.Profile)
		}
		if at := slices.IndexFunc(shortlist, func(match realtime.Match) bool { return match.Profile == m.Profile }); at >= 0 {
			scores.MMV = shortlist[at].MMV
		}
		c.trials[i] = trial{m.Name == c.Person, append(c.trials[i].looks, scores)}
	}
}

func (s cueSheet) trials() (trials []trial) {
	for _, probe := range s.probes {
		trials = append(trials, probe.trials...)
	}
	return trials
}

// A studio is people who were recorded in one place, each named by their folder.
type studio gallery

func (l *Lab) studio(dir string) (studio, error) {
	paths, err := files.Media(dir)
	if err != nil {
		return nil, err
	}
	var clips []*Clip
	for _, own := range byFolder(paths) {
		clips = append(clips, &Clip{Person: filepath.Dir(own[0]), Paths: own[:min(len(own), 10)]})
	}
	g, err := l.enrol(clips)
	return studio(g), err
}

// studioCues returns the trials within each studio. The built-in model knows
// these people, so each half of them is judged by a model of the other half.
func (l *Lab) studioCues(studios []studio) (sheets []cueSheet, err error) {
	for half := range 2 {
		var others []string
		for _, s := range studios {
			for i := 1 - half; i < len(s); i += 2 {
				others = append(others, s[i].Name)
			}
		}
		blind, err := l.trainedOn(others)
		if err != nil {
			return nil, err
		}
		for _, s := range studios {
			sheet, err := blind.halfCues(s, half)
			if err != nil {
				return nil, err
			}
			sheets = append(sheets, sheet)
		}
	}
	return sheets, nil
}

func (l *Lab) halfCues(s studio, half int) (cueSheet, error) {
	var g gallery
	var probes []*Clip
	for i := half; i < len(s); i += 2 {
		m := &member{record: new(*s[i].record)}
		var err error
		if m.Profile, err = l.Models.Profile(s[i].Name, m.record); err != nil {
			return cueSheet{}, err
		}
		paths, err := files.Media(m.Name)
		if err != nil {
			return cueSheet{}, err
		}
		for _, path := range paths[:min(len(paths), 2)] {
			probes = append(probes, &Clip{Person: m.Name, Paths: []string{path}})
		}
		g = append(g, m)
	}
	return l.cues(g, probes, len(g))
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
