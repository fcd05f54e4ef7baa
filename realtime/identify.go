package realtime

import (
	"cmp"
	"slices"
	"time"

	"mien/enroll"
	"mien/solver/mmv"
	"mien/solver/vec"
)

// Profiles returns a person's profile, or nil if their record cannot be had.
type Profiles func(name string) *enroll.Profile

// Identify returns the best match among everybody. It passes only if it would as a claim, with the rate
// shared out among them all. An expired record is named only if no other is, and so is no rival to its successor.
func (j *Judge) Identify(profiles Profiles) Match {
	anyExpired := false
	current := j.best(func(name string) *enroll.Profile {
		if profile := profiles(name); profile == nil || !profile.Expired(time.Now()) {
			return profile
		}
		anyExpired = true
		return nil
	})
	if anyExpired && !current.Passes() {
		if all := j.best(profiles); all.Passes() && all.Profile.Expired(time.Now()) {
			return all
		}
	}
	return current
}

func (j *Judge) best(profiles Profiles) Match {
	matches := j.Shortlist(profiles)
	if len(matches) == 0 {
		return NoMatch
	}
	if !j.policy.Embeds() { // MMV alone picks the winner
		matches = []Match{slices.MaxFunc(matches, func(a, b Match) int { return cmp.Compare(a.MMV, b.MMV) })}
		if matches[0].MMV == 0 {
			return NoMatch
		}
	}
	for i, m := range matches {
		matches[i] = j.weigh(m.Profile, j.rate/float64(len(j.roster)))
		matches[i].MMV = m.MMV
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Compare(j.policy.Rank(b.Scores), j.policy.Rank(a.Scores)) })
	// MMV may veto a winner, but not make one: between equals it chooses by chance.
	winner := matches[0]
	for _, other := range matches[1:] {
		lead := min(j.policy.Score(winner.Scores)-j.policy.Score(other.Scores), j.policy.Rank(winner.Scores)-j.policy.Rank(other.Scores))
		winner.Margin = min(winner.Margin, lead-j.policy.Lead())
	}
	return winner
}

// Shortlist returns people with their shares of the MMV solution: on embeddings
// for those who are nearest, or on Eigenfaces for everybody if the policy has no embedding.
func (j *Judge) Shortlist(profiles Profiles) (matches []Match) {
	entries := j.roster
	if j.policy.Embeds() {
		entries = nil
		for _, near := range j.nearest {
			entries = append(entries, near.Entry)
		}
	}
	for _, entry := range entries {
		if profile := profiles(entry.Name); profile != nil {
			matches = append(matches, Match{Profile: profile})
		}
	}
	if len(matches) == 0 {
		return nil
	}
	frames, atoms := j.jointProblem(matches)
	classes := mmv.NewClasses(atoms)
	shares := classes.Shares(frames, classes.Solve(frames, LambdaPerFrame*float64(frames.Rows)))
	for i := range matches {
		matches[i].MMV = shares[i]
	}
	return matches
}

// jointProblem returns the frames, and the atoms of each person. On embeddings, strangers are a last class.
func (j *Judge) jointProblem(people []Match) (frames vec.Matrix, classes []vec.Matrix) {
	if !j.policy.Embeds() {
		for _, m := range people {
			classes = append(classes, m.Profile.Coordinates)
		}
		return j.models.Background.Coordinates(j.window.Patches()), classes
	}
	for _, m := range people {
		classes = append(classes, m.Profile.Embeddings)
	}
	return j.embeddings, append(classes, j.nearestStrangers())
}

// nearestStrangers are as many drawn atoms as the shortlist has people.
func (j *Judge) nearestStrangers() (atoms vec.Matrix) {
	strangers := Strangers(j.models.Recogniser.Bundle())
	order, cosines := make([]int, strangers.Len()), make([]float64, strangers.Len())
	for i := range order {
		order[i], cosines[i] = i, j.embedding.Cosine(strangers.Atom(i))
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
	for _, i := range order[:shortlistSize] {
		atoms.Append(strangers.Atom(i))
	}
	return atoms
}

// LambdaPerFrame is the price of an atom in MMV. It grows with the frames, or
// no atom would be worth it on a short window.
const LambdaPerFrame = 0.01
