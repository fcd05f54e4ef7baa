package realtime

import (
	"cmp"
	"slices"
	"time"

	"mien/config"
	"mien/enroll"
	"mien/solver/mmv"
	"mien/solver/vec"
)

const (
	shortlistSize = 10
	// minLead is how far a winner must be ahead of another who passes too.
	minLead = 0.01
)

// People are everybody whom an attempt may name.
type People struct {
	Roster enroll.Roster
	// Profile returns nil for a person whose record cannot be had.
	Profile func(name string) *enroll.Profile
}

// Identify returns the best match among all people. It passes only if it
// would as a claim, at a threshold that tightens with their number.
func (j *Judge) Identify(people People) Match {
	candidates := j.shortlist(people)
	if len(candidates) == 0 {
		return NoMatch
	}
	atoms := make([]vec.Matrix, len(candidates))
	for i, candidate := range candidates {
		atoms[i] = candidate.Coordinates
	}
	shares := JointShares(atoms, j.model.Coordinates(j.window.Patches()))
	rate := j.rate / float64(len(people.Roster))
	if j.method == config.Classic {
		return j.identifyClassic(candidates, shares, rate)
	}

	matches := make([]Match, len(candidates))
	for i, candidate := range candidates {
		matches[i] = j.verify(candidate, rate)
		matches[i].MMV = shares[i]
	}
	rank := func(m Match) float64 { return m.Margin + j.calibration.MMVWeight*m.MMV }
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(rank(b), rank(a)) })
	winner := matches[0]
	if len(matches) > 1 {
		winner.Margin = min(winner.Margin, rank(winner)-rank(matches[1])-minLead)
	}
	return winner
}

func (j *Judge) identifyClassic(candidates []*enroll.Profile, shares []float64, rate float64) Match {
	best := slices.Max(shares)
	if !(best > 0) {
		return NoMatch
	}
	winner := j.verify(candidates[slices.Index(shares, best)], rate)
	winner.MMV = best
	return winner
}

// shortlist returns those nearest by embedding. The classic method has none, and takes everybody.
func (j *Judge) shortlist(people People) (candidates []*enroll.Profile) {
	entries := people.Roster
	if j.method != config.Classic {
		entries = nil
		for _, near := range people.Roster.Nearest(&j.embedding, shortlistSize) {
			entries = append(entries, near.Entry)
		}
	}
	for _, entry := range entries {
		if profile := people.Profile(entry.Name); profile != nil && !profile.Expired(time.Now()) {
			candidates = append(candidates, profile)
		}
	}
	return candidates
}

// lambdaPerFrame is the price of an atom in MMV. It grows with the frames, or
// no atom would be worth it on a short window.
const lambdaPerFrame = 0.01

// JointShares represents frames by the atoms of several people at once, and
// returns for each person one less the residual that their atoms leave.
func JointShares(people []vec.Matrix, frames vec.Matrix) []float64 {
	var atoms vec.Matrix
	var personOf []int
	for person, own := range people {
		for i := range own.Rows {
			atoms.Append(own.Row(i))
			personOf = append(personOf, person)
		}
	}
	dictionary := mmv.NewDictionary(atoms)
	shares := dictionary.Residuals(frames, dictionary.Solve(frames, lambdaPerFrame*float64(frames.Rows)), personOf, len(people))
	for i, residual := range shares {
		shares[i] = max(1-residual, 0)
	}
	return shares
}
