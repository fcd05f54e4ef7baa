package realtime

import (
	"cmp"
	"slices"
	"time"

	"mien/enroll"
	"mien/solver/mmv"
	"mien/solver/vec"
)

// minLead is how far a winner must be ahead of the runner-up.
const minLead = 0.005

// Profiles returns a person's profile, or nil if their record cannot be had.
type Profiles func(name string) *enroll.Profile

// Identify returns the best match among everybody. It passes only if it would
// as a claim, at a threshold that tightens with their number.
func (j *Judge) Identify(profiles Profiles) Match {
	matches := j.Shortlist(profiles)
	if len(matches) == 0 {
		return NoMatch
	}
	if !j.policy.embeds() { // MMV alone picks the winner
		matches = []Match{slices.MaxFunc(matches, func(a, b Match) int { return cmp.Compare(a.MMV, b.MMV) })}
		if matches[0].MMV == 0 {
			return NoMatch
		}
	}
	for i, m := range matches {
		matches[i] = j.weigh(m.Profile, j.policy.Rate/Shipped.Tightening.Among(len(j.roster)))
		matches[i].MMV = m.MMV
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(j.policy.Rank(b.Scores), j.policy.Rank(a.Scores)) })
	winner := matches[0]
	if len(matches) > 1 {
		winner.Margin = min(winner.Margin, j.policy.Rank(winner.Scores)-j.policy.Rank(matches[1].Scores)-minLead)
	}
	// MMV may veto a winner, but not make one: between equals it chooses by chance.
	for _, other := range matches[1:] {
		winner.Margin = min(winner.Margin, j.policy.Score(winner.Scores)-j.policy.Score(other.Scores)-minLead)
	}
	return winner
}

// Shortlist returns those nearest by embedding, or everybody if there is none,
// each with their share of the MMV solution.
func (j *Judge) Shortlist(profiles Profiles) (matches []Match) {
	entries := j.roster
	if j.policy.embeds() {
		entries = nil
		for _, near := range j.nearest {
			entries = append(entries, near.Entry)
		}
	}
	var atoms []vec.Matrix
	for _, entry := range entries {
		if profile := profiles(entry.Name); profile != nil && !profile.Expired(time.Now()) {
			matches, atoms = append(matches, Match{Profile: profile}), append(atoms, profile.Coordinates)
		}
	}
	if len(matches) == 0 {
		return nil
	}
	classes := mmv.NewClasses(atoms)
	frames := j.model.Coordinates(j.window.Patches())
	for i, share := range classes.Shares(frames, classes.Solve(frames, LambdaPerFrame*float64(frames.Rows))) {
		matches[i].MMV = share
	}
	return matches
}

// LambdaPerFrame is the price of an atom in MMV. It grows with the frames, or
// no atom would be worth it on a short window.
const LambdaPerFrame = 0.01
