package realtime

import "math"

// A Tail gives the score that impostors pass at a given rate.
type Tail struct{ At1e5, PerDecade float64 }

// At returns the threshold for a false-accept rate.
func (t Tail) At(rate float64) float64 { return t.At1e5 + t.PerDecade*math.Log10(1e-5/rate) }

// A Calibration holds everything that was fitted.
type Calibration struct {
	L1Weight, MMVWeight float64
	Fused, Classic      Tail
}

// Shipped is the daemon's calibration.
var Shipped = Calibration{0.02, 0.01, Tail{0.968, 0.006}, Tail{0.6, 0.1}}
