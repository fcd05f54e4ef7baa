package mmv

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"mien/solver/vec"
)

// clip returns unit frames that drift about a face, nearly collinear as a video's are.
func clip(face []float32, frames int, rng *rand.Rand) vec.Matrix {
	m, pose := vec.Gaussian(frames, len(face), rng), slices.Clone(face)
	vec.AddScaled(pose, 0.3, vec.Gaussian(1, len(face), rng).Data)
	for i := range frames {
		vec.AddScaled(pose, 0.05, m.Row(i))
		copy(m.Row(i), pose)
		vec.Normalize(m.Row(i))
	}
	return m
}

// gallery returns a clip of each face as atoms, and their classes.
func gallery(faces vec.Matrix, frames int, rng *rand.Rand) (atoms vec.Matrix, classOf []int) {
	for person := range faces.Rows {
		m := clip(faces.Row(person), frames, rng)
		for i := range frames {
			atoms.Append(m.Row(i))
			classOf = append(classOf, person)
		}
	}
	return atoms, classOf
}

// correlations returns H'(Y-HX) in float64, by atom and frame, and |Y-HX|².
func correlations(atoms, frames vec.Matrix, s Solution) (c [][]float64, misfit float64) {
	c = make([][]float64, atoms.Rows)
	for frame := range frames.Rows {
		r := make([]float64, frames.Cols)
		for k, v := range frames.Row(frame) {
			r[k] = float64(v)
			for i, j := range s.Support {
				r[k] -= float64(s.Weights.Row(i)[frame]) * float64(atoms.Row(j)[k])
			}
			misfit += r[k] * r[k]
		}
		for j := range c {
			var sum float64
			for k, v := range atoms.Row(j) {
				sum += float64(v) * r[k]
			}
			c[j] = append(c[j], sum)
		}
	}
	return c, misfit
}

func TestSolveRecoversAPlantedSupport(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		atoms := vec.Gaussian(150, 50, rng)
		planted := slices.Sorted(slices.Values(rng.Perm(atoms.Rows)[:1+rng.IntN(8)]))
		frames := vec.Gaussian(4+rng.IntN(30), atoms.Cols, rng)
		vec.Scale(frames.Data, 0.01)
		for _, j := range planted {
			for i := range frames.Rows {
				vec.AddScaled(frames.Row(i), float32(rng.NormFloat64()), atoms.Row(j))
			}
		}
		if got := NewDictionary(atoms).Solve(frames, 0.1).Support; !slices.Equal(got, planted) {
			t.Fatalf("support %v, want %v", got, planted)
		}
	}
}

func TestSolveIsAFixedPointOfThePapersStep(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 40 {
		faces := vec.Gaussian(1+rng.IntN(8), 2+rng.IntN(40), rng)
		atoms, _ := gallery(faces, 1+rng.IntN(20), rng)
		frames, lambda := clip(faces.Row(0), 1+rng.IntN(30), rng), 0.002*math.Pow(200, rng.Float64())
		s := NewDictionary(atoms).Solve(frames, lambda)
		c, _ := correlations(atoms, frames, s)
		// With unit atoms the paper's α exceeds 1, and a larger one only makes this easier.
		const alpha = 1.01
		for j := range atoms.Rows {
			row := make([]float32, frames.Rows)
			i, kept := slices.BinarySearch(s.Support, j)
			if kept {
				row = s.Weights.Row(i)
			}
			var stepped, moved float64
			for frame, weight := range row {
				step := c[j][frame] / alpha
				stepped += math.Pow(float64(weight)+step, 2)
				moved += step * step
			}
			if kept != (stepped > lambda/alpha) || kept && moved > 1e-6 {
				t.Fatalf("atom %d, kept %v: steps by %v to %v at lambda %v", j, kept, moved, stepped, lambda)
			}
		}
	}
}

func TestSolveEachIsOptimal(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 12 {
		faces := vec.Gaussian(1+rng.IntN(8), 2+rng.IntN(40), rng)
		atoms, _ := gallery(faces, 1+rng.IntN(20), rng)
		vec.Scale(atoms.Row(0), float32(rng.IntN(3)))
		frames, lambda := clip(faces.Row(0), 1+rng.IntN(8), rng), 0.02*math.Pow(25, rng.Float64())
		s := NewDictionary(atoms).SolveEach(frames, lambda)
		c, _ := correlations(atoms, frames, s)
		for j := range c {
			i, used := slices.BinarySearch(s.Support, j)
			for frame, v := range c[j] {
				miss := math.Abs(v) - lambda/2
				if used && s.Weights.Row(i)[frame] != 0 {
					miss = math.Abs(v - math.Copysign(lambda/2, float64(s.Weights.Row(i)[frame])))
				}
				if !(miss <= 1.1*slack*lambda/2) {
					t.Fatalf("atom %d, frame %d: correlation %v at lambda %v", j, frame, v, lambda)
				}
			}
		}
	}
}

var methods = map[string]func(*Dictionary, vec.Matrix, float64) Solution{
	"Solve":     (*Dictionary).Solve,
	"SolveEach": (*Dictionary).SolveEach,
}

func TestThePlantedPersonWins(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	faces := vec.Gaussian(6, 80, rng)
	atoms, classOf := gallery(faces, 12, rng)
	d := NewDictionary(atoms)
	for name, solve := range methods {
		for person := range faces.Rows {
			frames := clip(faces.Row(person), 1+person, rng)
			for _, lambda := range []float64{0.03, 0.3} {
				residuals := d.Residuals(frames, solve(d, frames, lambda), classOf, faces.Rows)
				if winner := slices.Index(residuals, slices.Min(residuals)); winner != person {
					t.Errorf("%s at lambda %v names %d for %d: %.2f", name, lambda, winner, person, residuals)
				}
			}
		}
	}
}

func TestResidualsFollowThePaper(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	atoms, frames, weights := vec.Gaussian(4, 9, rng), vec.Gaussian(5, 9, rng), vec.Gaussian(3, 5, rng)
	got := NewDictionary(atoms).Residuals(frames, Solution{[]int{0, 1, 3}, weights}, []int{0, 0, 1, 2}, 3)
	_, whole := correlations(atoms, frames, Solution{})
	for class, own := range []Solution{{[]int{0, 1}, weights.Slice(0, 2)}, {}, {[]int{3}, weights.Slice(2, 3)}} {
		_, misfit := correlations(atoms, frames, own)
		if want := math.Sqrt(misfit / whole); math.Abs(got[class]-want) > 1e-5 {
			t.Errorf("class %d has %v, want %v", class, got[class], want)
		}
	}
}

func TestDegenerateProblemsAreNoMatch(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	atoms, frames := vec.Gaussian(20, 3, rng), vec.Gaussian(4, 3, rng)
	for what, c := range map[string]struct {
		atoms, frames vec.Matrix
		lambda        float64
	}{
		"no atoms":    {vec.Matrix{}, frames, 0.1},
		"zero atoms":  {vec.NewMatrix(20, 3), frames, 0.1},
		"no frames":   {atoms, vec.Matrix{}, 0.1},
		"zero frames": {atoms, vec.NewMatrix(4, 3), 0},
		"NaN frame":   {atoms, vec.RowVector([]float32{1, float32(math.NaN()), 1}), 0.1},
		"huge lambda": {atoms, frames, 1e9},
		"NaN lambda":  {atoms, frames, math.NaN()},
	} {
		d := NewDictionary(c.atoms)
		for name, solve := range methods {
			s := solve(d, c.frames, c.lambda)
			if residuals := d.Residuals(c.frames, s, make([]int, 20), 1); len(s.Support) > 0 || residuals[0] != 1 {
				t.Errorf("%s with %s: support %v, residuals %v", name, what, s.Support, residuals)
			}
		}
	}
	for name, solve := range methods {
		if _, misfit := correlations(atoms, frames, solve(NewDictionary(atoms), frames, 0)); !(misfit < 1e-4) {
			t.Errorf("%s with no penalty leaves %v", name, misfit)
		}
	}
}

func BenchmarkSolve(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	faces := vec.Gaussian(43, 80, rng)
	atoms, _ := gallery(faces, 100, rng)
	d, frames := NewDictionary(atoms), clip(faces.Row(7), 100, rng)
	for name, solve := range methods {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				solve(d, frames, 0.05)
			}
		})
	}
}
