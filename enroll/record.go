// Package enroll keeps the people whom mien knows: it picks faces worth keeping,
// makes templates of them, and stores them as encrypted records, one file a person.
package enroll

import (
	"errors"
	"fmt"
	"time"

	"mien/api"
	"mien/capture"
	"mien/solver/vec"
)

// A Record is all that is stored about a person. The name is the file's.
type Record struct {
	// Format is 0 in a record of format 1.
	Format int `cbor:",omitempty"`
	Details
	// Samples are what everything else can be rebuilt from.
	Samples []Sample
	// Embedder is the fingerprint of the network behind the samples' embeddings.
	Embedder  string
	Templates Templates
	Changes   []Change
}

// Details describe a record and hold nothing biometric.
type Details struct {
	// ID is random, and new when a name is enrolled afresh.
	ID string
	// Revision counts the changes to the record. Rebuilding templates is none.
	Revision int
	Groups   []string
	Expires  time.Time // zero for never
	// Passive exempts somebody who cannot turn their head from the challenge, at doors.
	Passive bool `cbor:",omitempty"`
	// Member is the id in a membership tool.
	Member string `cbor:",omitempty"`
	Badge  string `cbor:",omitempty"`
	// Nothing is granted before either of these.
	Starts         time.Time `cbor:",omitzero"`
	SuspendedUntil time.Time `cbor:",omitzero"`
	// Entries counts the openings that a visitor has left. It is nil for no limit.
	Entries *int         `cbor:",omitempty"`
	Consent *api.Consent `cbor:",omitempty"`
	// Photos has the digests of the last files that were enrolled.
	Photos []string `cbor:",omitempty"`
	// FirstID is the id that the person had before their first renaming.
	FirstID   string `cbor:",omitempty"`
	CreatedAt time.Time
	CreatedBy string
	UpdatedAt time.Time
	UpdatedBy string
}

// Expired reports whether the record no longer grants anything.
func (d Details) Expired(now time.Time) bool { return !d.Expires.IsZero() && !now.Before(d.Expires) }

// Bar returns why the record grants nothing at a time, or "".
func (d Details) Bar(now time.Time) api.Reason {
	switch {
	case d.Expired(now), d.Entries != nil && *d.Entries <= 0:
		return api.Expired
	case now.Before(d.Starts):
		return api.NotStarted
	case now.Before(d.SuspendedUntil):
		return api.Suspended
	}
	return ""
}

// A Sample is one face of a person.
type Sample struct {
	Crop []byte // as capture.Crop.JPEG encodes it
	// Embedding is a cache, which follows the recogniser.
	Embedding capture.Embedding `cbor:"Vector,omitempty"`
	// Format1Embedding is kept until then, since rights to log in of that format go by it.
	Format1Embedding []byte `cbor:"Embedding,omitempty"`
	// Quality is the face's, as capture.Face gives it.
	Quality float64
}

// Templates are the samples as one background model sees them.
type Templates struct {
	// Background is that model's fingerprint.
	Background string
	// Supervectors holds directions only, at eight bits a value.
	Supervectors [][]byte
	// Coordinates holds each sample's place among the Eigenfaces.
	Coordinates vec.Matrix
}

// recordFormat 2 has wider crops than 1. Doors that know only 1 must still be able to decode it, or they would overwrite it in a fleet.
const recordFormat = 2

// maxSamples is how many a record keeps, over all enrolments.
const maxSamples = 24

// Check refuses a record that mien cannot have made.
func (r *Record) Check() error {
	if r.Format > recordFormat {
		return fmt.Errorf("it has format %d, and this mien reads format %d", r.Format, recordFormat)
	}
	if r.ID == "" || len(r.Samples) == 0 || len(r.Samples) > maxSamples {
		return errors.New("the record has no id, no face or too many")
	}
	return nil
}

// meanEmbedding returns the samples' mean direction.
func meanEmbedding(samples []Sample) (mean capture.Embedding) {
	for i := range samples {
		mean.Add(max(samples[i].Quality, 0.01), samples[i].Embedding)
	}
	return mean.Unit()
}
