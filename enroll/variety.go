package enroll

import (
	"fmt"
	"math"
	"slices"

	"mien/capture"
)

// poorQuality is that of one face in a hundred.
const poorQuality = 0.2

// alike reports whether the means of two sets of faces have a likeness.
func alike(likeness capture.Likeness, recogniser capture.Recogniser, a, b []Sample) bool {
	return likeness.Holds(recogniser, meanEmbedding(a), meanEmbedding(b))
}

// onePerson refuses samples that fall into two unlike groups. It only drops a
// few odd ones that are no sign of somebody else: badly aligned, or from the
// midst of a track, where they are a blur or a hand in the way.
func onePerson(recogniser capture.Recogniser, samples []Sample, shots []shot) ([]Sample, error) {
	for offered := len(samples); len(samples) > 1; {
		most, rest := split(samples)
		if len(rest) == 0 || alike(capture.SameEnrolment, recogniser, pick(samples, most), pick(samples, rest)) {
			break
		}
		somebodyElse := func(i int) bool {
			return samples[i].Quality > poorQuality && !slices.ContainsFunc(most, func(j int) bool { return shots[j].Face.Track == shots[i].Face.Track })
		}
		if 4*len(most) < 3*offered || slices.ContainsFunc(rest, somebodyElse) {
			return nil, fmt.Errorf("%w: the frames show different people; give only those of one person, who is alone in view", ErrUnusable)
		}
		samples, shots = pick(samples, most), pick(shots, most)
	}
	return samples, nil
}

// split parts samples in two by k-means, and returns the larger group's indices first.
func split(samples []Sample) (most, rest []int) {
	a := samples[leastLike(samples, meanEmbedding(samples))].Embedding
	b := samples[leastLike(samples, a)].Embedding
	for range 3 {
		most, rest = nil, nil
		for i := range samples {
			if e := samples[i].Embedding; e.Cosine(a) > e.Cosine(b) {
				rest = append(rest, i)
			} else {
				most = append(most, i)
			}
		}
		a, b = meanEmbedding(pick(samples, rest)), meanEmbedding(pick(samples, most))
	}
	if len(most) < len(rest) {
		return rest, most
	}
	return most, rest
}

func leastLike(samples []Sample, e capture.Embedding) (least int) {
	for i := range samples {
		if samples[i].Embedding.Cosine(e) < samples[least].Embedding.Cosine(e) {
			least = i
		}
	}
	return least
}

func pick[T any](items []T, indices []int) (picked []T) {
	for _, i := range indices {
		picked = append(picked, items[i])
	}
	return picked
}

// mostVaried drops the older of the two most alike samples until count are left.
func mostVaried(samples []Sample, count int) []Sample {
	samples = slices.Clone(samples)
	for len(samples) > count {
		older, closest := 0, math.Inf(-1)
		for i := range samples {
			for j := range i {
				if cosine := samples[i].Embedding.Cosine(samples[j].Embedding); cosine > closest {
					older, closest = j, cosine
				}
			}
		}
		samples = slices.Delete(samples, older, older+1)
	}
	return samples
}
