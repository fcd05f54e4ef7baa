package background

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"mien/capture"
	"mien/capture/dct"
	"mien/internal/support/parallel"
	"mien/solver/eigenface"
	"mien/solver/gmm"
	"mien/solver/jfa"
	"mien/solver/vec"
)

// The papers' sizes, and ours where they give none.
const (
	components     = 128
	segmentFrames  = 50
	eigenfaces     = 80
	maxPersonRank  = 100
	sessionRank    = 60
	disguises      = 6    // sessions made of each real one
	ubmFaces       = 2400 // shared evenly among the people
	maxFacesEach   = 60
	ubmSteps       = 25
	jfaSteps       = 6
	minTrainPeople = 2
)

// A Person is someone to train on: each clip is one picture or the frames of
// one video, as Crop.JPEG encodes them.
type Person struct{ Clips [][][]byte }

// TrainSteps is how many times Train reports a step.
const TrainSteps = ubmSteps + 3*jfaSteps + 3

// Train returns a model file. The same people and seed give the same bytes, on
// any number of cores.
func Train(people []Person, seed uint64, stepDone func()) ([]byte, error) {
	if len(people) < minTrainPeople {
		return nil, fmt.Errorf("training needs faces of at least %d people, and there are %d", minTrainPeople, len(people))
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	faces := slices.Concat(forEach(people, rng, func(p Person, rng *rand.Rand) []*capture.Patch {
		return p.sample(min(max(1, ubmFaces/len(people)), maxFacesEach), rng)
	})...)
	stepDone()
	space := eigenface.Train(Pixels(faces), eigenfaces, rng)
	stepDone()
	ubm := trainUBM(faces, rng, stepDone)
	sessions := forEach(people, rng, func(p Person, rng *rand.Rand) []gmm.Centred { return p.sessions(ubm, rng) })
	stepDone()
	// With a direction for every person, V would hold their templates.
	training := jfa.Training{PersonRank: min(maxPersonRank, len(people)/2), SessionRank: sessionRank, Steps: jfaSteps, StepDone: stepDone}
	return contents{ubm.Parameters, training.Train(sessions, rng).Parameters, space.Parameters, len(people)}.encode()
}

// forEach gives each person a random source of their own, so that order does not matter.
func forEach[T any](people []Person, rng *rand.Rand, work func(Person, *rand.Rand) T) []T {
	seed := rng.Uint64()
	return parallel.Map(people, func(i int, p Person) T { return work(p, rand.New(rand.NewPCG(seed, uint64(i)))) })
}

func trainUBM(faces []*capture.Patch, rng *rand.Rand, stepDone func()) *gmm.Model {
	var all vec.Matrix
	new(dct.Extractor).Extract(&all, faces...)
	ubm := gmm.Initial(all, components, rng)
	for range ubmSteps {
		ubm, _ = ubm.Improve(all)
		stepDone()
	}
	return ubm
}

// sample returns disguised faces of the person, picked at random.
func (p Person) sample(count int, rng *rand.Rand) (faces []*capture.Patch) {
	for range count {
		clip := p.Clips[rng.IntN(len(p.Clips))]
		faces = append(faces, newDisguise(rng).apply(decode(clip[rng.IntN(len(clip))]), rng.IntN(capture.Views), 1, rng)...)
	}
	return faces
}

// sessions cuts the person's clips into segments, and disguises each several times.
func (p Person) sessions(ubm *gmm.Model, rng *rand.Rand) (sessions []gmm.Centred) {
	// Neighbouring frames say the same, and would make a video outweigh many pictures.
	const framesUsed, viewsUsed = 4, 8
	for _, clip := range p.Clips {
		for segment := range slices.Chunk(clip, segmentFrames) {
			for range disguises {
				disguise := newDisguise(rng)
				var patches []*capture.Patch
				frames := rng.Perm(len(segment))[:min(len(segment), framesUsed)]
				for _, i := range frames {
					patches = append(patches, disguise.apply(decode(segment[i]), len(patches), viewsUsed/len(frames), rng)...)
				}
				sessions = append(sessions, ubm.Centre(Stats(ubm, patches)))
			}
		}
	}
	return sessions
}

func decode(encoded []byte) capture.Crop {
	crop, err := capture.DecodeCrop(encoded)
	if err != nil {
		panic(err) // the caller made it a moment ago
	}
	return crop
}
