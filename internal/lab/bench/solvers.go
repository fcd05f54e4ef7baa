package bench

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mien/capture"
	"mien/enroll"
	"mien/internal/lab"
	"mien/realtime"
	"mien/solver/l1"
	"mien/solver/vec"
)

const (
	solverPeer = "solver_baseline.py"
	lambda     = 0.05
	solverRuns = 5
)

var epsilons = []float64{0.5, 0.7}

func (b *Bench) solvers() error {
	if b.Peers != "" {
		if err := b.madeProblems(); err != nil {
			return err
		}
	}
	return b.realProblems()
}

// madeProblems are the baseline's own, from the seed.
func (b *Bench) madeProblems() error {
	if err := b.peer(nil, solverPeer, "make", b.scratch, b.Seed); err != nil {
		return err
	}
	atoms, probes, err := lab.ReadProblem(b.problem("l1"))
	if err != nil {
		return err
	}
	for _, epsilon := range epsilons {
		if err := b.coldL1(fmt.Sprint("seed ", b.Seed), atoms, probes, epsilon); err != nil {
			return err
		}
	}
	if atoms, probes, err = lab.ReadProblem(b.problem("mmv")); err != nil {
		return err
	}
	return b.mmv(fmt.Sprint("seed ", b.Seed), atoms, probes)
}

func (b *Bench) problem(kind string) (atoms, vectors string) {
	return filepath.Join(b.scratch, kind+"-A.npy"), filepath.Join(b.scratch, kind+"-Y.npy")
}

func (b *Bench) offer(kind string, atoms, vectors vec.Matrix) error {
	atomsFile, vectorsFile := b.problem(kind)
	return errors.Join(lab.WriteMatrix(atomsFile, atoms), lab.WriteMatrix(vectorsFile, vectors))
}

// realProblems are the daemon's: its dictionary, and the windows of the clip.
func (b *Bench) realProblems() error {
	crops, err := b.crops(b.Clip)
	if err != nil {
		return err
	}
	other, err := b.crops(b.Other)
	if err != nil {
		return err
	}
	if len(crops) < 3*realtime.WindowFrames {
		return errors.New("the clip must show a face for 150 frames")
	}
	model := b.Lab.Models.Background
	var atoms, windows vec.Matrix
	for _, stats := range enroll.Segments(model.UBM, pickEvenly(crops[:realtime.WindowFrames], 9)) {
		atoms.Append(model.Supervector(stats))
	}
	others := model.Dictionary()
	for j := range others.Len() {
		atoms.Append(others.Atom(j))
	}
	window := realtime.NewWindow(model.UBM)
	for i, crop := range crops[realtime.WindowFrames:] {
		if window.Add(nil, crop.View(2*i), crop.View(2*i+1)); window.Len() == realtime.WindowFrames {
			windows.Append(model.Supervector(window.Stats()))
		}
	}
	var probes vec.Matrix
	probes.Append(windows.Row(0))
	probes.Append(windows.Row(windows.Rows - 1))
	probes.Append(model.Supervector(enroll.Segments(model.UBM, other[:1])[0]))
	for _, epsilon := range epsilons {
		if err := b.coldL1("real dictionary", atoms, probes, epsilon); err != nil {
			return err
		}
	}
	for _, epsilon := range epsilons {
		b.warmL1(atoms, windows, epsilon)
	}
	// A gallery of the papers' size, in which every stretch of the clip is a person.
	var views []*capture.Patch
	for i := 0; len(views) < 4400; i++ {
		views = append(views, crops[i%len(crops)].View(i/len(crops)))
	}
	coordinates := model.Coordinates(views)
	return b.mmv("real faces", coordinates.Slice(100, 4400), coordinates.Slice(0, 100))
}

func (b *Bench) crops(path string) (crops []capture.Crop, err error) {
	err = b.Lab.Vision.WatchFile(path, func(o capture.Observation) bool {
		if o.Flaw() == capture.Flawless {
			crops = append(crops, o.Face.Crop)
		}
		return true
	})
	if err == nil && len(crops) == 0 {
		err = fmt.Errorf("%s shows no face", path)
	}
	return crops, err
}

func pickEvenly[T any](items []T, count int) (picked []T) {
	for i := range count {
		picked = append(picked, items[i*len(items)/count])
	}
	return picked
}

func (b *Bench) coldL1(origin string, atoms, probes vec.Matrix, epsilon float64) error {
	var solutions vec.Matrix
	runs := make([][]float64, probes.Rows)
	for range solverRuns {
		var times []float64
		solutions, times = lab.SolveL1(atoms, probes, epsilon)
		for i, t := range times {
			runs[i] = append(runs[i], t)
		}
	}
	times, objectives := make([]float64, probes.Rows), make([]float64, probes.Rows)
	for i := range times {
		z := vec.Convert[float64](solutions.Row(i))
		times[i], objectives[i] = median(runs[i]), floats.Norm(z, 1)
		if residual := residual(atoms, z[:atoms.Rows], z[atoms.Rows:], probes.Row(i)); !(residual <= epsilon) {
			return fmt.Errorf("an l1 solution leaves %v at epsilon %v", residual, epsilon)
		}
	}
	against, err := b.l1Peers(atoms, probes, epsilon, times, objectives)
	b.row(fmt.Sprintf("l1, %s, epsilon %v, cold", origin, epsilon), "worst "+ms(slices.Max(times))+", feasible", against, "8x, 20x, within 0.5%")
	return err
}

// l1Peers compares row by row, and reports the worst.
func (b *Bench) l1Peers(atoms, probes vec.Matrix, epsilon float64, times, objectives []float64) (string, error) {
	if b.Peers == "" {
		return "", nil
	}
	var peer struct {
		Objective []float64
		Sklearn   []float64 `json:"sklearn_ms"`
		SPGL1     []float64 `json:"spgl1_ms"`
	}
	if err := errors.Join(b.offer("l1", atoms, probes), b.peer(&peer, solverPeer, "l1", b.scratch, epsilon)); err != nil {
		return "", err
	}
	ratios := func(a, b []float64) []float64 { return floats.DivTo(make([]float64, len(a)), a, b) }
	against := fmt.Sprintf("%.0fx scikit-learn", slices.Min(ratios(peer.Sklearn, times)))
	if peer.SPGL1 != nil {
		against += fmt.Sprintf(", %.0fx SPGL1", slices.Min(ratios(peer.SPGL1, times)))
	}
	return against + fmt.Sprintf(", objective %+.2f%%", 100*(slices.Max(ratios(objectives, peer.Objective))-1)), nil
}

// residual returns the length of y less the weighted atoms and the error, in float64.
func residual(atoms vec.Matrix, weights, e []float64, y []float32) float64 {
	rest := vec.Convert[float64](y)
	floats.Sub(rest[:len(e)], e)
	for j, weight := range weights {
		if weight != 0 {
			floats.AddScaled(rest, -weight, vec.Convert[float64](atoms.Row(j)))
		}
	}
	return floats.Norm(rest, 2)
}

func (b *Bench) warmL1(atoms, windows vec.Matrix, epsilon float64) {
	dictionary := l1.NewDictionary(atoms)
	timeAll := func(solver func() *l1.Solver) (times []float64) {
		for i := range windows.Rows {
			times = append(times, lab.ThreadMS(func() { solver().Solve(nil, windows.Row(i)) }))
		}
		return times[1:]
	}
	fresh := func() *l1.Solver { return l1.NewSolver(dictionary, l1.B, epsilon) }
	kept := fresh()
	cold, warm := median(timeAll(fresh)), median(timeAll(func() *l1.Solver { return kept }))
	b.row(fmt.Sprintf("l1, the window one frame on, epsilon %v, warm", epsilon), ms(warm), fmt.Sprintf("%.1fx cold", cold/warm), "3x")
}

func (b *Bench) mmv(origin string, atoms, frames vec.Matrix) error {
	var weights vec.Matrix
	spent, _ := medianOf(solverRuns, func() (spent float64, _ error) {
		weights, spent = lab.SolveMMV(atoms, frames, lambda)
		return spent, nil
	})
	var objective float64
	for j := range weights.Rows {
		if vec.Norm(weights.Row(j)) > 0 {
			objective += lambda
		}
	}
	byFrame := weights.Transposed()
	for i := range frames.Rows {
		objective += math.Pow(residual(atoms, vec.Convert[float64](byFrame.Row(i)), nil, frames.Row(i)), 2)
	}
	var peer struct {
		Objective float64
		NumPy     float64 `json:"numpy_ms"`
	}
	against := ""
	if b.Peers != "" {
		if err := errors.Join(b.offer("mmv", atoms, frames), b.peer(&peer, solverPeer, "mmv", b.scratch, lambda)); err != nil {
			return err
		}
		against = fmt.Sprintf("%.0fx NumPy, whose objective is %.3g", peer.NumPy/spent, peer.Objective)
	}
	b.row("MMV, "+origin, fmt.Sprintf("%s, objective %.3g", ms(spent), objective), against, "10x, no higher")
	return nil
}
