package lab

import (
	"errors"
	"math"
	"slices"

	"mien/internal/support/parallel"
	"mien/realtime/liveness"
	"mien/solver/boost"
)

const (
	movementTrees, movementDepth = 200, 4
	// headroom is what a threshold keeps above the most lifelike attack that the trees were not trained on.
	headroom = 0.5
)

var textureWeights = []float64{0, 0.1, 0.2, 0.3, 0.5, 0.75}

// FitLiveness fits the table on clips of several cameras and on simulated photos.
func (l *Lab) FitLiveness(clips []LabelledClip, attacks Attacks) (*liveness.Table, error) {
	takes, folds, err := l.takes(clips, attacks)
	if err != nil {
		return nil, err
	}
	return fitTable(takes, folds)
}

// fitTable takes its thresholds from trees that were trained without each fold in turn.
func fitTable(takes []*take, folds int) (*liveness.Table, error) {
	table := new(liveness.Table)
	if err := fitTexture(table, takes); err != nil {
		return nil, err
	}
	models := parallel.Map(make([]struct{}, folds+1), func(fold int, _ struct{}) boost.Model { return trainMovement(takes, fold) })
	heldOut := parallel.Map(takes, func(_ int, t *take) judged { return t.judge(models[t.fold]) })
	table.Movement = models[folds]
	fitThresholds(table, heldOut)
	table.Quiet = fitQuiet(table, heldOut)
	return table, nil
}

// fitTexture goes by real footage alone: a simulated photo has no texture of its own.
func fitTexture(table *liveness.Table, takes []*take) error {
	lowestLive, highestAttack, byCamera := math.Inf(1), math.Inf(-1), map[string][]float64{}
	for _, t := range takes {
		switch {
		case !t.first.Known || t.Kind == simulated || t.degraded:
		case t.Kind == Live:
			lowestLive, byCamera[t.Camera] = min(lowestLive, t.first.Score), append(byCamera[t.Camera], t.first.Score)
		default:
			highestAttack = max(highestAttack, t.first.Score)
		}
	}
	if len(byCamera) < 2 || !(lowestLive > highestAttack) || math.IsInf(highestAttack, 0) {
		return errors.New("fitting needs live clips of two cameras, and real attacks whose texture is below that of every live clip")
	}
	var shortfalls []float64
	for _, scores := range byCamera {
		for _, score := range scores {
			shortfalls = append(shortfalls, liveness.Usual(scores).Score-score)
		}
	}
	slices.Sort(shortfalls)
	gap := lowestLive - highestAttack
	table.Fake, table.Plausible = rounded(lowestLive-gap/2), rounded(lowestLive-gap/6)
	table.Leeway = rounded(shortfalls[len(shortfalls)*9/10])
	return nil
}

// trainMovement leaves one fold out.
func trainMovement(takes []*take, without int) boost.Model {
	points := map[bool][][]float64{}
	for _, t := range takes {
		for _, frame := range t.frames {
			if t.fold != without && frame.movement != nil {
				points[t.Kind == Live] = append(points[t.Kind == Live], frame.movement.Values())
			}
		}
	}
	return boost.Train(points[true], points[false], movementTrees, movementDepth)
}

// best returns the most that a score reaches in any frame.
func (j judged) best(score func(movement float64, texture liveness.Texture) float64) float64 {
	best := math.Inf(-1)
	for i, frame := range j.frames {
		best = max(best, score(j.recent[i], frame.texture))
	}
	return best
}

func passing(table *liveness.Table, takes []judged) (count int) {
	for _, j := range takes {
		if j.Kind == Live && j.best(table.Margin) > 0 {
			count++
		}
	}
	return count
}

// fitThresholds puts each above every attack, and takes the weight of texture with which most living people pass.
func fitThresholds(table *liveness.Table, takes []judged) {
	aboveAttacks := func(weight float64) float64 {
		highest := math.Inf(-1)
		for _, j := range takes {
			if j.Kind != Live {
				highest = max(highest, j.best(func(movement float64, texture liveness.Texture) float64 { return movement + weight*texture.Score }))
			}
		}
		return rounded(highest + headroom)
	}
	table.AliveInGrey = aboveAttacks(0)
	most := -1
	for _, weight := range textureWeights {
		tried := *table
		if tried.TextureWeight, tried.Alive = weight, aboveAttacks(weight); passing(&tried, takes) > most {
			*table, most = tried, passing(&tried, takes)
		}
	}
}

// fitQuiet lies above every photo whose texture would be clear at a middling camera.
func fitQuiet(table *liveness.Table, takes []judged) float64 {
	var scores []float64
	for _, j := range takes {
		if j.Kind == Live && !j.degraded && j.first.Known {
			scores = append(scores, j.first.Score)
		}
	}
	usual, highest := liveness.Usual(scores), -math.MaxFloat32
	for _, j := range takes {
		for i, frame := range j.frames {
			if j.Kind == simulated && table.Clear(frame.texture, usual) {
				highest = max(highest, j.overall[i])
			}
		}
	}
	return rounded(highest)
}
