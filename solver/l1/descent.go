package l1

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"mien/solver/vec"
)

var (
	Dots, Exact, Sweeps, Coords int
	Trace                       bool
	Room                                = 100
	Grow, Near, Keep, Relax     float32 = 1.5, 0.95, 0.85, 1
	Goal, Floor, Gate           float32 = 0.1, 0.06, 3
)

const (
	tolerance = 0.004
	maxSweeps = 5000
)

// A coordinate is an atom in the working set.
type coordinate struct {
	index     int
	atom      []float32
	weight    float32
	along     float32 // the atom's component on the axis
	curvature float32
	idle      bool
}

func (s *Solver) descend() bool {
	if !vec.Finite(s.y) || !(s.epsilon > 0) || float64(vec.Norm(s.y)) <= s.epsilon {
		return false
	}
	s.order.Seed(0, 0)
	caution, last := 1.0, 0.0
	for sweeps := 0; sweeps < maxSweeps; {
		peak := s.scan()
		if Trace {
			fmt.Println("scan", peak, len(s.working), s.gap(peak), Dots)
		}
		if s.gap(peak) <= tolerance {
			return true
		}
		if s.penalty == 0 {
			s.penalty = peak / 4
		}
		if !(peak > 0) || s.penalty < 1e-6*vec.Norm(s.y) {
			return false
		}
		floor := min(s.penalty, Floor*peak)
		goal := Goal * min(1, peak/s.penalty-1)
		for sweeps < maxSweeps {
			sweeps++
			seen, violation := s.sweep()
			gap := s.gap(seen)
			change := max(s.steer()/caution, math.Log(float64(floor/s.penalty)))
			if Trace {
				fmt.Printf("  n %d pen %.5f viol %.4f gap %.4f change %.4f r %.5f w %.5f\n", len(s.working), s.penalty, violation, gap, change, vec.Norm(s.residual), s.withheld)
			}
			if gap <= tolerance || max(violation, float32(math.Abs(change))) < goal {
				break
			}
			if violation < Gate*float32(math.Abs(change)) {
				if change*last < 0 && math.Abs(change) > math.Abs(last)/2 {
					caution *= 1.3
				}
				last = change
				s.penalty *= float32(math.Exp(change))
			}
			if violation < tolerance/4 && s.penalty <= floor*1.001 {
				break
			}
		}
	}
	return s.stretch() > 0
}

func (s *Solver) sweep() (peak, violation float32) {
	Sweeps++
	Coords += len(s.working)
	rand.New(&s.order).Shuffle(len(s.working), func(i, j int) { s.working[i], s.working[j] = s.working[j], s.working[i] })
	spread := s.background.spread
	var moved float32
	for i := range s.working {
		c := &s.working[i]
		correlation := vec.Dot(c.atom, s.residual) + (1-spread)*moved*c.along
		peak = max(peak, abs(correlation))
		h := c.curvature / Relax
		pull := c.weight*h + correlation
		weight := (pull - clip(pull, s.penalty)) / h
		c.idle = weight == 0 && abs(pull) < Keep*s.penalty
		if step := weight - c.weight; step != 0 {
			vec.AddScaled(s.residual, -step, c.atom)
			moved += step * c.along
			violation = max(violation, abs(step)*h)
			c.weight = weight
		}
	}
	s.working = slices.DeleteFunc(s.working, func(c coordinate) bool { return c.idle })
	s.release((1 - spread) * moved)
	before := vec.Dot(s.errors, s.axis)
	for i, e := range s.errors {
		pull := s.residual[i] + e
		s.residual[i] = clip(pull, s.penalty)
		s.errors[i] = pull - s.residual[i]
	}
	s.release((1 - spread) * (vec.Dot(s.errors, s.axis) - before))
	s.release(spread * s.withheld)
	return max(peak, s.penalty), violation / s.penalty
}

func (s *Solver) release(amount float32) {
	vec.AddScaled(s.residual, amount, s.axis)
	s.withheld -= amount
}

func clip(v, limit float32) float32 { return max(-limit, min(v, limit)) }

func (s *Solver) trueResidual() []float32 {
	copy(s.scratch, s.residual)
	vec.AddScaled(s.scratch, s.withheld, s.axis)
	return s.scratch
}

func (s *Solver) objective() float64 {
	sum := norm1(s.errors)
	for _, c := range s.working {
		sum += float64(abs(c.weight))
	}
	return sum
}

func (s *Solver) radius() float64 { return s.epsilon - 1e-5*float64(vec.Norm(s.y)) }

func (s *Solver) stretch() float64 {
	r := s.trueResidual()
	rr, ry, yy := float64(vec.Dot(r, r)), float64(vec.Dot(r, s.y)), float64(vec.Dot(s.y, s.y))
	rf, ff := ry-rr, yy-2*ry+rr
	excess := rr - s.radius()*s.radius()
	return 1 + (rf-math.Sqrt(rf*rf-ff*excess))/ff
}

func (s *Solver) gap(peak float32) float64 {
	dual := (float64(vec.Dot(s.y, s.residual)) - s.epsilon*float64(vec.Norm(s.residual))) / float64(peak)
	if scale := s.stretch(); scale > 0 {
		return 1 - dual/(scale*s.objective())
	}
	return math.Inf(1)
}

func (s *Solver) steer() float64 {
	var response float64
	for _, e := range s.errors {
		if e != 0 {
			response++
		}
	}
	for _, c := range s.working {
		if c.weight != 0 {
			response += 1 / float64(c.curvature)
		}
	}
	norm, penalty := float64(vec.Norm(s.residual)), float64(s.penalty)
	aim := s.radius() - min(s.epsilon/100, tolerance/8*s.objective()*penalty/s.epsilon)
	elasticity := min(1, max(0.01, response*penalty*penalty/(norm*norm)))
	return max(-1, min(1, math.Log(aim/norm)/elasticity))
}
