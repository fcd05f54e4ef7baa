package lab

import (
	"math"
	"math/rand/v2"
	"slices"

	"mien/capture"
	"mien/capture/bundle"
	"mien/enroll"
)

const (
	crowdCount = 8
	// smallestCrowd keeps a mean from standing for one person.
	smallestCrowd = 6
)

// crowds are people who look alike to the network.
type crowds [][]*enroll.Profile

// newCrowds keeps the tightest of many runs of k-means.
func newCrowds(people []*enroll.Profile) (best crowds) {
	const restarts, steps = 100, 15
	rng, least := rand.New(rand.NewPCG(6, 6)), math.Inf(1)
	for range restarts {
		var groups crowds
		for _, i := range rng.Perm(len(people))[:min(crowdCount, len(people))] {
			groups = append(groups, people[i:i+1])
		}
		var scatter float64
		for range steps {
			groups, scatter = groups.regroup(people)
		}
		if scatter < least {
			best, least = groups, scatter
		}
	}
	return slices.DeleteFunc(best, func(crowd []*enroll.Profile) bool { return len(crowd) < smallestCrowd })
}

// regroup puts each person with the nearest mean, and sums the squared distances.
func (c crowds) regroup(people []*enroll.Profile) (next crowds, scatter float64) {
	means := c.means()
	next = make(crowds, len(c))
	for _, p := range people {
		nearest, distance := nearestOf(means, p.Embedding)
		next[nearest], scatter = append(next[nearest], p), scatter+distance
	}
	return slices.DeleteFunc(next, func(crowd []*enroll.Profile) bool { return crowd == nil }), scatter
}

// nearestOf also returns the squared distance.
func nearestOf(means [][]float32, face capture.Embedding) (nearest int, distance float64) {
	distances := make([]float64, len(means))
	for i, mean := range means {
		distances[i] = 1 - 2*face.Cosine(mean) + capture.Embedding(mean).Cosine(mean)
	}
	return slices.Index(distances, slices.Min(distances)), slices.Min(distances)
}

// within returns for each crowd the false claims among people who are nearest to it, if they are enough for a tail.
func (c crowds) within(sheets []cueSheet) [][]trial {
	const enough = 1000
	means, trials := c.means(), make([][]trial, len(c))
	for _, s := range sheets {
		claims := make([]int, len(s.gallery))
		for i, m := range s.gallery {
			claims[i], _ = nearestOf(means, m.Embedding)
		}
		for _, probe := range s.probes {
			crowd, _ := nearestOf(means, probe.embedding)
			for i, t := range probe.trials {
				if !t.genuine && claims[i] == crowd {
					trials[crowd] = append(trials[crowd], t)
				}
			}
		}
	}
	return slices.DeleteFunc(trials, func(trials []trial) bool { return len(trials) < enough })
}

// means leaves some people out, who would otherwise seem crowded by themselves.
func (c crowds) means(without ...string) (means [][]float32) {
	for _, crowd := range c {
		others := slices.DeleteFunc(slices.Clone(crowd), func(p *enroll.Profile) bool { return slices.Contains(without, p.Name) })
		var mean capture.Embedding
		for _, p := range others {
			mean.Add(1/float64(len(others)), p.Embedding)
		}
		means = append(means, mean)
	}
	return means
}

// recount works out the crowding of each trial among the crowds' own people, as if they were not in them.
func (c crowds) recount(s cueSheet) {
	for _, probe := range s.probes {
		for i, t := range probe.trials {
			blind := bundle.Calibration{Crowds: c.means(probe.Person, s.gallery[i].Name)}
			for look := range t.looks {
				t.looks[look].Crowding = blind.Crowding(probe.embedding, s.gallery[i].Embedding)
			}
		}
	}
}
