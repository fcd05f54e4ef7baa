package l1

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mien/solver/vec"
)

// A population draws unit vectors as supervectors are made: a person in a
// space of low rank, plus noise, plus a common part.
type population struct {
	rng    *rand.Rand
	basis  *vec.Factor
	rank   int
	common []float32
}

func newPopulation(seed uint64, size int, common float32) population {
	rng := rand.New(rand.NewPCG(seed, 0))
	rank := 1 + size/16
	p := population{rng, vec.NewFactor(vec.Gaussian(rank, size, rng)), rank, vec.Gaussian(1, size, rng).Data}
	vec.Normalize(p.common)
	vec.Scale(p.common, common)
	return p
}

// people returns some samples of each of n people.
func (p population) people(n, samples int) vec.Matrix {
	faces := vec.Mul(vec.Gaussian(n, p.rank, p.rng), p.basis)
	all := vec.NewMatrix(n*samples, faces.Cols)
	for i := range all.Rows {
		vec.Normalize(faces.Row(i / samples))
		copy(all.Row(i), p.nudge(faces.Row(i/samples), 1))
		vec.AddScaled(all.Row(i), 1, p.common)
		vec.Normalize(all.Row(i))
	}
	return all
}

// nudge returns the direction of y plus noise of the given length.
func (p population) nudge(y []float32, by float32) []float32 {
	moved := vec.Gaussian(1, len(y), p.rng).Data
	vec.Scale(moved, by/vec.Norm(moved))
	vec.AddScaled(moved, 1, y)
	vec.Normalize(moved)
	return moved
}

// An instance states a problem, and checks solutions in float64 with none of the solver's code.
type instance struct {
	problem            Problem
	epsilon            float64
	target, background vec.Matrix
	y                  []float32
}

func (in instance) solver() *Solver {
	return NewSolver(NewDictionary(in.background), in.problem, in.epsilon)
}

func (in instance) cold() Solution { return in.solver().Solve(NewDictionary(in.target), in.y) }

func inner[T float32 | float64](a []T, b []float64) (sum float64) {
	for i, v := range a {
		sum += float64(v) * b[i]
	}
	return sum
}

// remainder returns y - e, less the weighted atoms.
func (in instance) remainder(e, target, background []float32) []float64 {
	r := make([]float64, len(in.y))
	subtract := func(weight float32, x []float32) {
		for i, v := range x {
			r[i] -= float64(weight) * float64(v)
		}
	}
	subtract(-1, in.y)
	subtract(1, e)
	for j, weight := range target {
		subtract(weight, in.target.Row(j))
	}
	for j, weight := range background {
		subtract(weight, in.background.Row(j))
	}
	return r
}

// check fails unless z is feasible and a dual point proves it near the optimum.
// Any vector gives a valid bound, so taking the solver's does not trust it.
func (in instance) check(t *testing.T, s *Solver, z Solution) {
	t.Helper()
	r := in.remainder(z.Error, z.Target, z.Background)
	if norm := math.Sqrt(inner(r, r)); !(norm <= in.epsilon) {
		t.Fatalf("residual %v exceeds %v", norm, in.epsilon)
	}
	if (z.Error == nil) != (in.problem == A) {
		t.Fatalf("problem %v has an error of %d values", in.problem, len(z.Error))
	}
	var objective, peak float64
	for _, v := range slices.Concat(z.Target, z.Background, z.Error) {
		objective += math.Abs(float64(v))
	}
	u := make([]float64, len(in.y))
	for i, v := range s.residual {
		if u[i] = float64(v); in.problem == B {
			peak = max(peak, math.Abs(u[i]))
		}
	}
	for _, atoms := range []vec.Matrix{in.target, in.background} {
		for j := range atoms.Rows {
			peak = max(peak, math.Abs(inner(atoms.Row(j), u)))
		}
	}
	bound := (inner(in.y, u) - in.epsilon*math.Sqrt(inner(u, u))) / peak
	if !(objective <= bound*(1+1.05*maxGap)) {
		t.Fatalf("objective %v, lower bound %v, after %d sweeps", objective, bound, s.sweeps)
	}
}

func (in instance) solveAndCheck(t *testing.T, s *Solver) {
	t.Helper()
	z := s.Solve(NewDictionary(in.target), in.y)
	in.check(t, s, z)
}

// trial returns a true claim. Its background spans the space, so Problem A is feasible.
func trial(p population, problem Problem, epsilon float64) instance {
	person := p.people(1, 6)
	return instance{problem, epsilon, person.Slice(1, 6), p.people(2+len(p.common)/2, 5), person.Row(0)}
}

func TestSolutionsAreOptimalAtAnyShape(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := newPopulation(seed, 2+int(seed*37%101), 0)
			in := trial(p, Problem(seed%2), 0.05+0.85*p.rng.Float64())
			if seed%3 == 0 { // atoms of any length, some zero and some repeated
				for j := range in.background.Rows {
					vec.Scale(in.background.Row(j), float32(math.Exp(p.rng.NormFloat64())))
				}
				clear(in.background.Row(0))
				copy(in.background.Row(1), in.target.Row(0))
			}
			if in.problem == B { // e makes any number of atoms enough
				in.background = in.background.Slice(0, p.rng.IntN(in.background.Rows))
			}
			in.solveAndCheck(t, in.solver())
		})
	}
}

func TestCoherentAtomsConverge(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := newPopulation(seed, 96, []float32{4, 8, 16}[seed%3]) // cosines of 0.94 to 0.996
			in := trial(p, Problem(seed%2), 0.03+0.12*p.rng.Float64())
			s := in.solver()
			in.solveAndCheck(t, s)
			in.target = p.people(1, 5)
			in.solveAndCheck(t, s)
		})
	}
}

func TestRatiosFollowThePaper(t *testing.T) {
	for _, problem := range []Problem{A, B} {
		p := newPopulation(1, 256, 0)
		in := trial(p, problem, 0.6)
		z := in.cold()
		target, background := in.remainder(z.Error, z.Target, nil), in.remainder(z.Error, nil, z.Background)
		if want := math.Sqrt(inner(background, background) / inner(target, target)); math.Abs(z.ResidualRatio()-want) > 1e-4 {
			t.Errorf("residual ratio %v, want %v", z.ResidualRatio(), want)
		}
		in.target = p.people(1, 5)
		if impostor := in.cold(); impostor.NormRatio() >= z.NormRatio()/2 || impostor.ResidualRatio() >= z.ResidualRatio() {
			t.Errorf("the true claim scores %v and a false one %v", z.NormRatio(), impostor.NormRatio())
		}
	}
}

func TestWarmEqualsCold(t *testing.T) {
	for _, problem := range []Problem{A, B} {
		p := newPopulation(2, 128, 0)
		in := trial(p, problem, 0.5)
		s, own := in.solver(), in.target
		target := NewDictionary(own)
		for step := range 24 {
			if step%10 == 9 {
				in.y = p.people(1, 1).Data
			} else if p.rng.IntN(2) == 0 {
				in.y = p.nudge(in.y, 0.15)
			}
			if p.rng.IntN(2) == 0 {
				in.target = []vec.Matrix{own, {}, p.people(1, 3), p.people(1, 9)}[p.rng.IntN(4)]
				target = NewDictionary(in.target)
			}
			warm, cold := s.Solve(target, in.y), in.cold()
			in.check(t, s, warm)
			if math.Abs(warm.NormRatio()-cold.NormRatio()) > 0.01 || math.Abs(warm.ResidualRatio()/cold.ResidualRatio()-1) > 0.02 {
				t.Fatalf("step %d: warm scores %v and %v, cold %v and %v",
					step, warm.NormRatio(), warm.ResidualRatio(), cold.NormRatio(), cold.ResidualRatio())
			}
		}
		s.Reset()
		if !slices.Equal(s.Solve(target, in.y).Background, in.cold().Background) {
			t.Error("a solve after Reset differs from a new solver's")
		}
	}
}

func TestOrderOfClaimsDoesNotMatter(t *testing.T) {
	p := newPopulation(3, 128, 0)
	in := trial(p, B, 0.5)
	s := in.solver()
	s.Solve(nil, in.y)
	scores := map[*Dictionary]float64{}
	var claims []*Dictionary
	for range 30 {
		claim := NewDictionary(p.people(1, 5))
		claims, scores[claim] = append(claims, claim), s.Solve(claim, in.y).ResidualRatio()
	}
	for _, claim := range slices.Backward(claims) {
		if got := s.Solve(claim, in.y).ResidualRatio(); got != scores[claim] {
			t.Fatalf("a claim scored %v, then %v", scores[claim], got)
		}
	}
}

func TestDegenerateProblemsAreNoMatch(t *testing.T) {
	p := newPopulation(4, 48, 0)
	good := trial(p, B, 0.5)
	filled := func(v float64) []float32 { return slices.Repeat([]float32{float32(v)}, 48) }
	for name, spoil := range map[string]func(*instance){
		"NaN":              func(in *instance) { in.y = filled(math.NaN()) },
		"infinity":         func(in *instance) { in.y = filled(math.Inf(1)) },
		"overflow":         func(in *instance) { in.y = filled(1e30) },
		"zero y":           func(in *instance) { in.y = filled(0) },
		"y within epsilon": func(in *instance) { in.epsilon = 2 },
		"zero epsilon":     func(in *instance) { in.epsilon = 0 },
		"NaN epsilon":      func(in *instance) { in.epsilon = math.NaN() },
		"nothing at all":   func(in *instance) { *in = instance{epsilon: 0.5} },
		"only e":           func(in *instance) { in.target, in.background = vec.NewMatrix(2, 48), vec.Matrix{} },
		"zero atoms":       func(in *instance) { in.problem, in.target, in.background = A, vec.Matrix{}, vec.NewMatrix(3, 48) },
		"infeasible":       func(in *instance) { in.problem, in.epsilon, in.background = A, 0.1, in.background.Slice(0, 10) },
		"NaN atom":         func(in *instance) { in.target = vec.RowVector(filled(math.NaN())) },
	} {
		in := good
		spoil(&in)
		s := in.solver()
		for range 2 {
			if z := s.Solve(NewDictionary(in.target), in.y); z.NormRatio() != 0 || z.ResidualRatio() != 0 {
				t.Errorf("%s scores %v and %v", name, z.NormRatio(), z.ResidualRatio())
			}
		}
	}
	s := good.solver()
	good.solveAndCheck(t, s)
	s.Solve(nil, filled(math.NaN()))
	good.solveAndCheck(t, s)
}

func TestOnlyTheTargetReachesY(t *testing.T) {
	p := newPopulation(5, 48, 0)
	y := p.people(1, 1)
	in := instance{A, 0.1, y, p.people(2, 3), y.Data}
	s := in.solver()
	for range 3 {
		if z := s.Solve(NewDictionary(p.people(1, 2)), in.y); z.ResidualRatio() != 0 {
			t.Fatalf("an infeasible claim scores %v", z.ResidualRatio())
		}
		in.solveAndCheck(t, s)
		in.solveAndCheck(t, s)
	}
}

func BenchmarkSolve(b *testing.B) {
	p := newPopulation(1, 2560, 0)
	atoms, person := p.people(460, 10), p.people(1, 11)
	background, target, y := NewDictionary(atoms), NewDictionary(person.Slice(1, 11)), person.Row(0)
	s := NewSolver(background, B, 0.6)
	b.Run("prepare", func(b *testing.B) {
		for b.Loop() {
			NewDictionary(atoms)
		}
	})
	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			s.Reset()
			s.Solve(target, y)
		}
	})
	b.Run("next window", func(b *testing.B) {
		windows := [][]float32{y, p.nudge(y, 0.1)}
		for i := 0; b.Loop(); i++ {
			s.Solve(target, windows[i%2])
		}
	})
	b.Run("next claim", func(b *testing.B) {
		claims := make([]*Dictionary, 100)
		for i := range claims {
			claims[i] = NewDictionary(p.people(1, 10))
		}
		for i := 0; b.Loop(); i++ {
			s.Solve(claims[i%len(claims)], y)
		}
	})
}
