package enroll

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"mien/enroll/background"
)

// A Digest names one face of one record, whatever models it has been through.
type Digest string

// Digest returns that of a sample in the record with the given id.
func (s Sample) Digest(recordID string) Digest {
	return Digest(fmt.Sprintf("%.16x", sha256.Sum256(slices.Concat([]byte(recordID), s.Crop))))
}

// Among returns those of some faces that the record has.
func (r *Record) Among(faces []Digest) (held []Digest) {
	for _, sample := range r.Samples {
		if digest := sample.Digest(r.ID); slices.Contains(faces, digest) {
			held = append(held, digest)
		}
	}
	return held
}

// A subset is the profile of some of a person's faces.
type subset struct {
	faces   []Digest
	profile *Profile
}

// subsetProfile trusts nothing in the record but the given faces, since another
// machine may have written it: what is matched is computed from their crops here.
func (g *Gallery) subsetProfile(name string, record *Record, faces []Digest, model *background.Model) (_ *Profile, err error) {
	if faces = record.Among(faces); len(faces) == 0 {
		return nil, fmt.Errorf("%s is %w with these faces", name, ErrNotEnrolled)
	}
	cached, _ := g.subsets.Load(name)
	s, _ := cached.(subset)
	if !slices.Equal(s.faces, faces) || s.profile.Background != model.Fingerprint {
		samples := slices.DeleteFunc(record.Samples, func(s Sample) bool { return !slices.Contains(faces, s.Digest(record.ID)) })
		if s.profile, err = (Models{g.recogniser, model}).Profile(name, &Record{Samples: samples}); err != nil {
			return nil, err
		}
		g.subsets.Store(name, subset{faces, s.profile})
	}
	profile := *s.profile
	profile.Details = record.Details
	return &profile, nil
}
