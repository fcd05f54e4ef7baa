package liveness

import (
	"math"
	"math/cmplx"
	"time"

	"mien/capture"
)

// A Movement is how a frame differs from a reference of a moment ago, once a warp
// that can follow any photo has aligned the two. Lengths are in pixels of a detail map.
type Movement struct {
	// Depth: how far the nose has moved against the face, and how far the mesh has turned and the eyes have travelled that way.
	NoseAcross, NoseDown, Turn, TravelWithNose, Travel float64
	// The lesser and the greater change of the two sides, and what the mesh says.
	MouthLeast, MouthMost, MouthStep, MouthSymmetry, Jaw, Lips float64
	EyesLeast, EyesMost, Lids                                  float64
	// What a hand, a screen or a bent print does, and a living face does not.
	SkinChange, SkinIntrusion, NoseIntrusion, MouthIntrusion, Strain float64
	// Age is the reference's, in seconds.
	Age float64
}

// Values lists the measurements, as the table takes them.
func (m Movement) Values() []float64 {
	return []float64{
		m.NoseAcross, m.NoseDown, m.Turn, m.TravelWithNose, m.Travel,
		m.MouthLeast, m.MouthMost, m.MouthStep, m.MouthSymmetry, m.Jaw, m.Lips, m.EyesLeast, m.EyesMost, m.Lids,
		m.SkinChange, m.SkinIntrusion, m.NoseIntrusion, m.MouthIntrusion, m.Strain, m.Age,
	}
}

const (
	// A reference serves this long, since slow movements need that to show.
	referenceLife = 1500 * time.Millisecond
	// Below minFit, a frame cannot be compared with its reference.
	minFit = 0.6
)

// A Meter measures the movements of one face.
type Meter struct {
	Sensor capture.LifeSensor

	reference *reference
	since     time.Time
	mesh      capture.Mesh // of the reference
}

// Observe takes the next frame. There is no movement in one that is of no use, or becomes the first reference.
func (m *Meter) Observe(o capture.Observation) (movement *Movement) {
	mesh, found := m.Sensor.Mesh(o.Face)
	if !found || o.Flaw() < capture.AtEdge {
		m.reference = nil
		return nil
	}
	if m.reference != nil {
		before := m.reference.aligned
		m.reference.align(o.Face)
		movement = new(m.measure(&before, o, mesh))
	}
	if movement == nil || o.Time.Sub(m.since) >= referenceLife || m.reference.fit() < minFit {
		m.reference, m.since, m.mesh = newReference(o.Face), o.Time, mesh
	}
	return movement
}

func (m *Meter) measure(before *detail, o capture.Observation, mesh capture.Mesh) Movement {
	r := m.reference
	parallax, travel := r.warp.parallax(), r.travel(o.Face)
	withNose := func(shift complex128) float64 { return along(shift, cmplx.Rect(1, cmplx.Phase(parallax))) }
	mouths, lids := r.changes(mouth), r.changes(eyes)
	return Movement{
		NoseAcross: math.Abs(real(parallax)), NoseDown: math.Abs(imag(parallax)),
		Turn: withNose(mesh.Heading - m.mesh.Heading), TravelWithNose: withNose(travel), Travel: cmplx.Abs(travel),
		MouthLeast: min(mouths[0], mouths[1]), MouthMost: max(mouths[0], mouths[1]),
		MouthStep: mouth.step(before, &r.aligned), MouthSymmetry: r.symmetry(mouth),
		Jaw: math.Abs(r.warp.jaw()), Lips: math.Abs(mesh.Lips - m.mesh.Lips),
		EyesLeast: min(lids[0], lids[1]), EyesMost: max(lids[0], lids[1]),
		Lids:       max(mesh.Lids[0]/m.mesh.Lids[0], mesh.Lids[1]/m.mesh.Lids[1]),
		SkinChange: r.change(skin), SkinIntrusion: r.intrusion(skin), NoseIntrusion: r.intrusion(nose),
		MouthIntrusion: max(r.intrusion(mouth.sides[0]), r.intrusion(mouth.sides[1])), Strain: r.warp.strain(),
		Age: o.Time.Sub(m.since).Seconds(),
	}
}

// along is the part of a shift that goes in a direction of unit length.
func along(shift, direction complex128) float64 { return real(shift * cmplx.Conj(direction)) }
