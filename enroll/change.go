package enroll

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"time"

	"mien/capture"
	"mien/enroll/background"
	"mien/internal/support/files"
)

// ErrConflict wraps every refusal of an enrolment that is due to who is enrolled already.
var ErrConflict = errors.New("cannot enrol")

// An Enrolment adds faces to a person, who may be new.
type Enrolment struct {
	Name    string
	Samples []Sample
	// By is the account that asks.
	By string
	// Force allows a face that is enrolled under another name.
	Force bool
	// New refuses to add to somebody.
	New bool
	Update
}

// NewRecord returns the record of a new person, as yet without templates.
func (m Models) NewRecord(samples []Sample) *Record {
	return &Record{Format: recordFormat, ID: newID(), Samples: samples, Embedder: m.Recogniser.Bundle().Fingerprint}
}

func newID() string { return rand.Text() }

// Enroll stores an enrolment durably, and returns the person's new entry.
func (g *Gallery) Enroll(e Enrolment, model *background.Model) (*Entry, error) {
	models := Models{g.recogniser, model}
	fresh := models.NewRecord(e.Samples)
	if g.Roster().Find(e.Name) == nil { // the templates are slow, so nobody waits for them
		if err := models.refresh(fresh); err != nil {
			return nil, err
		}
	}
	g.changing.Lock()
	defer g.changing.Unlock()
	record, stamp, err := g.store.read(e.Name)
	switch {
	case errors.Is(err, ErrNotEnrolled):
		record = fresh
		record.CreatedAt, record.CreatedBy = time.Now(), e.By
	case err != nil:
		return nil, fmt.Errorf("%w: %w; remove %s to start afresh", ErrConflict, err, e.Name)
	case e.New:
		return nil, fmt.Errorf("%w: %s is enrolled already", ErrConflict, e.Name)
	default:
		if err := g.extend(record, e); err != nil {
			return nil, err
		}
	}
	if err := cmp.Or(g.checkOthers(e), e.checkNumbers(e.Name, g.Roster())); err != nil {
		return nil, err
	}
	e.apply(record, Change{Faces: true}, e.By)
	return NewEntry(e.Name, record), g.save(e.Name, record, stamp, models)
}

func (g *Gallery) extend(record *Record, e Enrolment) error {
	if err := record.refreshEmbeddings(g.recogniser); err != nil {
		return err
	}
	if !alike(capture.SamePerson, g.recogniser, record.Samples, e.Samples) {
		return fmt.Errorf("%w: this is not the face that is enrolled as %s; choose another name, or remove %[2]s first", ErrConflict, e.Name)
	}
	record.Samples = mostVaried(slices.Concat(record.Samples, e.Samples), maxSamples)
	record.Templates = Templates{}
	return nil
}

// checkOthers refuses one face under two names, and a gallery under two keys.
func (g *Gallery) checkOthers(e Enrolment) error {
	roster := g.Roster()
	if len(roster) > 0 && !slices.ContainsFunc(roster, func(other *Entry) bool { return !errors.Is(other.Fault, ErrOtherKey) }) {
		return fmt.Errorf("%w: %w", ErrConflict, roster[0].Fault)
	}
	// Among many, some stranger reaches any fixed likeness. At most one newcomer in a hundred is to be refused for that.
	sameFace := min(capture.SameFace, capture.Likeness(0.01/float64(len(roster)))).Cosine(g.recogniser)
	for _, other := range roster.Current().Nearest(meanEmbedding(e.Samples), 2) {
		if other.Name != e.Name && other.Cosine >= sameFace && !e.Force {
			return fmt.Errorf("%w: this face is already enrolled as %s; enrol under that name, or use --force", ErrConflict, other.Name)
		}
	}
	return nil
}

func (g *Gallery) save(name string, record *Record, was files.Stamp, models Models) error {
	defer g.reload(name)
	if err := models.refresh(record); err != nil {
		return err
	}
	return g.store.write(name, record, was)
}

// Remove deletes a person's record, and their part of the index.
func (g *Gallery) Remove(name string) error {
	g.changing.Lock()
	defer g.changing.Unlock()
	defer g.reload(name)
	record, _, _ := g.store.read(name)
	if err := g.store.remove(name); err != nil {
		return err
	}
	// After the removal, which must work on a full disk too.
	if err := g.noteRemoval(name, record); err != nil {
		slog.Warn("A restore will not know that this person was removed", "person", name, "error", err)
	}
	return nil
}

// Rebuild renews a person's stored embeddings and templates, unless someone else changes or removes the record first.
func (g *Gallery) Rebuild(name string, model *background.Model) error {
	record, stamp, err := g.store.read(name)
	if err == nil {
		err = Models{g.recogniser, model}.refresh(record) // which is slow, so nobody waits for it
	}
	if err == nil {
		err = g.saveRebuilt(name, record, stamp)
	}
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotEnrolled) || errors.Is(err, files.ErrChanged) {
		return nil
	}
	return err
}

func (g *Gallery) saveRebuilt(name string, record *Record, was files.Stamp) error {
	g.changing.Lock()
	defer g.changing.Unlock()
	err := g.store.write(name, record, was)
	if g.reload(name); err != nil && g.stamp(name) == was { // on a full disk, the person must still be found
		entry := NewEntry(name, record)
		entry.Stamp = was
		g.change(map[string]*Entry{name: entry})
	}
	return err
}
