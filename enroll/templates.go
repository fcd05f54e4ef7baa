package enroll

import (
	"slices"

	"mien/capture"
	"mien/enroll/background"
	"mien/internal/support/parallel"
	"mien/solver/gmm"
	"mien/solver/l1"
	"mien/solver/vec"
)

// Models are what templates are made with.
type Models struct {
	Recogniser capture.Recogniser
	Background *background.Model
}

// A Profile is a record made ready for matching.
type Profile struct {
	Entry
	// The atoms of the sparse decisions: each face's embedding, its supervector, and its place among the Eigenfaces.
	Embeddings  vec.Matrix
	Atoms       *l1.Dictionary
	Coordinates vec.Matrix
}

// Profile prepares a record. Templates of another model are first rebuilt, in r.
func (m Models) Profile(name string, r *Record) (*Profile, error) {
	if err := m.refresh(r); err != nil {
		return nil, err
	}
	var embeddings, atoms vec.Matrix
	for _, sample := range r.Samples {
		embeddings.Append(sample.Embedding)
	}
	for _, codes := range r.Templates.Supervectors {
		atom := make([]float32, len(codes))
		for i, code := range codes {
			atom[i] = float32(int8(code))
		}
		vec.Normalize(atom)
		atoms.Append(atom)
	}
	return &Profile{*NewEntry(name, r), embeddings, l1.NewDictionary(atoms), r.Templates.Coordinates}, nil
}

// Outdated reports whether a record's embeddings or templates are those of other models.
func (m Models) Outdated(e *Entry) bool {
	return e.Fault == nil && (e.Embedder != m.Recogniser.Bundle().Fingerprint || e.Background != m.Background.Fingerprint)
}

// refresh rebuilds whatever in r was made with other models.
func (m Models) refresh(r *Record) error {
	if err := r.refreshEmbeddings(m.Recogniser); err != nil || r.Templates.fit(m.Background) {
		return err
	}
	crops, err := r.Crops(m.Recogniser)
	if err == nil {
		r.Templates = newTemplates(m.Background, crops)
	}
	return err
}

// embedded reports whether the embeddings are the recogniser's, and whole.
func (r *Record) embedded(recogniser capture.Recogniser) bool {
	misshapen := func(s Sample) bool { return len(s.Embedding) == 0 || len(s.Embedding) != len(r.Samples[0].Embedding) }
	return r.Embedder == recogniser.Bundle().Fingerprint && !slices.ContainsFunc(r.Samples, misshapen)
}

func (r *Record) refreshEmbeddings(recogniser capture.Recogniser) error {
	if r.embedded(recogniser) {
		return nil
	}
	crops, err := r.Crops(recogniser)
	if err != nil {
		return err
	}
	r.Samples = parallel.Map(r.Samples, func(i int, s Sample) Sample {
		return Sample{Crop: s.Crop, Embedding: capture.EmbedPicture(recogniser, crops[i]), Quality: s.Quality}
	})
	r.Format, r.Embedder, r.Templates = recordFormat, recogniser.Bundle().Fingerprint, Templates{}
	return nil
}

// Crops decodes the record's faces, and aligns them as the recogniser needs.
func (r *Record) Crops(recogniser capture.Recogniser) ([]capture.Crop, error) {
	crops := make([]capture.Crop, len(r.Samples))
	for i, sample := range r.Samples {
		crop, err := capture.DecodeCrop(sample.Crop)
		if err != nil {
			return nil, err
		}
		crops[i] = recogniser.Align(crop)
	}
	return crops, nil
}

// fit reports whether the templates are the model's, and whole.
func (t Templates) fit(model *background.Model) bool {
	misshapen := func(codes []byte) bool { return len(codes) != len(model.JFA.D) }
	return t.Background == model.Fingerprint && len(t.Supervectors) > 0 && !slices.ContainsFunc(t.Supervectors, misshapen) &&
		t.Coordinates.Rows > 0 && t.Coordinates.Is(t.Coordinates.Rows, model.Eigenfaces.Faces.Rows)
}

func newTemplates(model *background.Model, crops []capture.Crop) Templates {
	t := Templates{Background: model.Fingerprint}
	for _, stats := range Segments(model.UBM, crops) {
		supervector := model.Supervector(stats)
		codes := make([]int8, len(supervector))
		vec.Quantize(codes, supervector)
		t.Supervectors = append(t.Supervectors, vec.Convert[byte](codes))
	}
	t.Coordinates = model.Coordinates(Patches(crops))
	return t
}

// Segments returns the statistics behind a person's target atoms: those of
// each face, and last those of all together.
func Segments(ubm *gmm.Model, crops []capture.Crop) (segments []gmm.Stats) {
	all := ubm.NewStats()
	for _, crop := range crops {
		segments = append(segments, background.Stats(ubm, crop.AllViews()))
		all.Add(segments[len(segments)-1])
	}
	if len(crops) > 1 {
		segments = append(segments, all)
	}
	return segments
}

// Patches returns the patches behind a person's MMV atoms: each face, and its mirror image.
func Patches(crops []capture.Crop) (patches []*capture.Patch) {
	for _, crop := range crops {
		patches = append(patches, crop.View(0), crop.View(1))
	}
	return patches
}
