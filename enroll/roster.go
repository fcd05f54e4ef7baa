package enroll

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"mien/api"
	"mien/capture"
	"mien/internal/support/files"
)

// An Entry is what stays in memory of a record file.
type Entry struct {
	Name string
	Details
	Samples   int
	Embedding capture.Embedding
	// Embedder and Background are the fingerprints behind Embedding and the file's templates.
	Embedder, Background string
	Stamp                files.Stamp
	// Fault is why the file cannot be read. Only Name is set then.
	Fault error `cbor:"-"`
}

// NewEntry summarises a record.
func NewEntry(name string, r *Record) *Entry {
	return &Entry{
		Name: name, Details: r.Details, Samples: len(r.Samples), Embedding: meanEmbedding(r.Samples),
		Embedder: r.Embedder, Background: r.Templates.Background,
	}
}

// A Roster lists everybody, by name. Neither it nor its entries ever change.
type Roster []*Entry

// Find returns a person's entry, or nil.
func (r Roster) Find(name string) *Entry {
	if i, found := r.search(name); found {
		return r[i]
	}
	return nil
}

// WithBadge returns the entry of a badge's holder, or nil.
func (r Roster) WithBadge(badge string) *Entry {
	return r.withNumber(badge, func(e *Entry) string { return e.Badge })
}

func (r Roster) withNumber(number string, of func(*Entry) string) *Entry {
	key := api.NumberKey(number)
	if i := slices.IndexFunc(r, func(e *Entry) bool { return key != "" && api.NumberKey(of(e)) == key }); i >= 0 {
		return r[i]
	}
	return nil
}

func (r Roster) search(name string) (int, bool) {
	return slices.BinarySearchFunc(r, name, func(e *Entry, name string) int { return cmp.Compare(e.Name, name) })
}

// with returns the roster after changes, in which nil stands for a removal.
func (r Roster) with(changes map[string]*Entry) Roster {
	next := make(Roster, 0, len(r)+len(changes))
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		i, found := r.search(name)
		next, r = append(next, r[:i]...), r[i:]
		if found {
			r = r[1:]
		}
		if changes[name] != nil {
			next = append(next, changes[name])
		}
	}
	return append(next, r...)
}

// Outdated lists the people whose records have yet to follow the models. They
// still verify, more slowly, but a new recogniser cannot identify them yet.
func (r Roster) Outdated(m Models) Roster {
	return slices.DeleteFunc(slices.Clone(r), func(e *Entry) bool { return !m.Outdated(e) })
}

// A Neighbour is a person and their cosine to some face.
type Neighbour struct {
	*Entry
	Cosine float64
}

// Current leaves out those who have expired.
func (r Roster) Current() Roster {
	now := time.Now()
	return slices.DeleteFunc(slices.Clone(r), func(e *Entry) bool { return e.Expired(now) })
}

// Nearest returns up to count people who are most like a face, the likest first.
// It passes over records that are unreadable or not yet embedded.
func (r Roster) Nearest(face capture.Embedding, count int) (nearest []Neighbour) {
	for _, entry := range r {
		cosine := entry.Embedding.Cosine(face)
		if len(nearest) == count && cosine <= nearest[count-1].Cosine || len(entry.Embedding) != len(face) {
			continue
		}
		at, _ := slices.BinarySearchFunc(nearest, cosine, func(n Neighbour, cosine float64) int { return cmp.Compare(cosine, n.Cosine) })
		nearest = slices.Insert(nearest, at, Neighbour{entry, cosine})
		nearest = nearest[:min(len(nearest), count)]
	}
	return nearest
}
