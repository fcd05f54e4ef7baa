// Package login keeps the right to log in. It is apart from the records, so
// that it never travels with one: it ties certain faces to one uid on one machine.
package login

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"reflect"
	"slices"
	"sync"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
)

const format = 2

// Records are the people's files.
type Records interface {
	Record(name string) (*enroll.Record, files.Stamp, error)
}

// Rights are read from their file at each use. They are safe for concurrent use.
type Rights struct {
	path, machine string
	records       Records
	accounts      accounts
	changing      sync.Mutex
}

type saved struct {
	Format int              `json:"format"`
	Rights map[string]right `json:"rights"`
}

type right struct {
	Machine string `json:"machine"`
	UID     string `json:"uid"`
	// Local is true once the account has been seen in the machine's own file.
	Local bool `json:"local,omitempty"`
	// Lockers is true if screen lockers may do with passive liveness.
	Lockers bool `json:"lockers,omitempty"`
	// Samples are the faces that root has enrolled for login.
	Samples []enroll.Digest `json:"samples,omitempty"`
	// Format1 stands in for them until the right has been migrated.
	Format1 string `json:"faces,omitempty"`
}

// Open returns the rights of a state folder.
func Open(stateDir string, records Records) *Rights {
	id, _ := os.ReadFile("/etc/machine-id") // a container may have none
	return &Rights{
		path: filepath.Join(stateDir, "logins.json"), machine: fmt.Sprintf("%x", sha256.Sum256(append(id, "mien"...))),
		records: records, accounts: accounts{"/etc/passwd", user.Lookup},
	}
}

func (r *Rights) load() (map[string]right, error) {
	s := saved{format, map[string]right{}}
	if err := files.ReadJSON(r.path, format, &s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return s.Rights, nil
}

// Possible returns why a name could not be given the right.
func (r *Rights) Possible(name string) error {
	_, err := r.accounts.uid(name)
	return err
}

// Faces returns those of a person that may log in now. There are none if anything is in doubt.
func (r *Rights) Faces(name string) []enroll.Digest {
	rights, _ := r.load()
	held, known := rights[name]
	if !known || held.Machine != r.machine {
		return nil
	}
	uid, noAccount := r.accounts.uid(name)
	record, _, noRecord := r.records.Record(name)
	if noAccount != nil || noRecord != nil || uid != held.UID {
		return nil
	}
	return record.Among(held.Samples)
}

// Holders lists who may log in now.
func (r *Rights) Holders() []string {
	rights, _ := r.load()
	return slices.DeleteFunc(slices.Collect(maps.Keys(rights)), func(name string) bool { return r.Faces(name) == nil })
}

// Grant lets some more faces of a record log in to the account of its name.
func (r *Rights) Grant(person *enroll.Entry, samples []enroll.Sample) error {
	uid, err := r.accounts.uid(person.Name)
	if err != nil {
		return err
	}
	local, _ := r.accounts.local()
	return r.change(func(rights map[string]right) {
		granted := right{Machine: r.machine, UID: uid, Local: local[person.Name], Samples: r.Faces(person.Name)}
		granted.Lockers = granted.Samples != nil && rights[person.Name].Lockers
		for _, sample := range samples {
			granted.Samples = append(granted.Samples, sample.Digest(person.ID))
		}
		rights[person.Name] = granted
	})
}

// Lockers reports whether a person has chosen passive liveness for screen lockers.
func (r *Rights) Lockers(name string) bool {
	rights, _ := r.load()
	return rights[name].Lockers
}

// SetLockers makes that choice, which ends with the right.
func (r *Rights) SetLockers(name string, passive bool) error {
	if r.Faces(name) == nil {
		return api.Invalid(fmt.Errorf("%s has no face login: first run sudo mien enroll", name))
	}
	return r.change(func(rights map[string]right) {
		if held, known := rights[name]; known {
			held.Lockers = passive
			rights[name] = held
		}
	})
}

// End takes a name's right away, if it has one.
func (r *Rights) End(name string) error {
	return r.change(func(rights map[string]right) { delete(rights, name) })
}

// Prune ends the rights of accounts that are surely gone, before a new account
// gets the same name and uid. A directory that is down reports its accounts as
// unknown, so only the machine's own file can show that one was deleted.
func (r *Rights) Prune() error {
	local, unread := r.accounts.local()
	return r.change(func(rights map[string]right) {
		for name, held := range rights {
			uid, err := r.accounts.uid(name)
			if err == nil && uid != held.UID || held.Local && unread == nil && !local[name] {
				delete(rights, name)
			} else {
				held.Local = held.Local || local[name]
				rights[name] = r.migrated(name, held)
			}
		}
	})
}

func (r *Rights) change(edit func(map[string]right)) error {
	r.changing.Lock()
	defer r.changing.Unlock()
	before, err := r.load()
	if err != nil {
		return err
	}
	after := map[string]right{}
	maps.Copy(after, before)
	if edit(after); maps.EqualFunc(before, after, func(a, b right) bool { return reflect.DeepEqual(a, b) }) {
		return nil
	}
	return files.WriteJSON(r.path, saved{format, after})
}
