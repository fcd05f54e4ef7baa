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
	"sync"

	"mien/enroll"
	"mien/internal/support/files"
)

const format = 1

// Rights are read from their file at each use. They are safe for concurrent use.
type Rights struct {
	path, machine string
	lookup        func(name string) (*user.User, error)
	changing      sync.Mutex
}

type saved struct {
	Format int              `json:"format"`
	Rights map[string]right `json:"rights"`
}

type right struct {
	Machine string        `json:"machine"`
	UID     string        `json:"uid"`
	Faces   enroll.Digest `json:"faces"`
}

// Open returns the rights of a state folder.
func Open(stateDir string) *Rights {
	id, _ := os.ReadFile("/etc/machine-id") // a container may have none
	return &Rights{lookup: user.Lookup, path: filepath.Join(stateDir, "logins.json"), machine: fmt.Sprintf("%x", sha256.Sum256(append(id, "mien"...)))}
}

func (r *Rights) load() (map[string]right, error) {
	s := saved{format, map[string]right{}}
	if err := files.ReadJSON(r.path, format, &s); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return s.Rights, nil
}

// rightOf is the right that the account of a name would be given now.
func (r *Rights) rightOf(name string, faces enroll.Digest) (right, error) {
	account, err := r.lookup(name)
	if err != nil || account.Username != name {
		return right{}, fmt.Errorf("there is no account called %s on this machine", name)
	}
	return right{r.machine, account.Uid, faces}, nil
}

// Possible returns why a name could not be given the right.
func (r *Rights) Possible(name string) error {
	_, err := r.rightOf(name, "")
	return err
}

// Holders returns a test of whether a person may log in with the faces that they have now. Nobody is nil.
func (r *Rights) Holders() (holds func(*enroll.Entry) bool) {
	rights, _ := r.load()
	return func(person *enroll.Entry) bool {
		if person == nil {
			return false
		}
		held, known := rights[person.Name]
		if !known {
			return false
		}
		due, err := r.rightOf(person.Name, person.Faces)
		return err == nil && held == due
	}
}

// Grant lets faces log in to the account of a name.
func (r *Rights) Grant(name string, faces enroll.Digest) error {
	granted, err := r.rightOf(name, faces)
	if err != nil {
		return err
	}
	return r.change(func(rights map[string]right) { rights[name] = granted })
}

// End takes a name's right away, if it has one.
func (r *Rights) End(name string) error {
	return r.change(func(rights map[string]right) { delete(rights, name) })
}

// Prune ends the rights of accounts that are gone, before a new account gets the same name and uid.
func (r *Rights) Prune() error {
	return r.change(func(rights map[string]right) {
		maps.DeleteFunc(rights, func(name string, held right) bool {
			due, err := r.rightOf(name, held.Faces)
			return err != nil || due.UID != held.UID
		})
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
	if edit(after); maps.Equal(before, after) {
		return nil
	}
	return files.WriteJSON(r.path, saved{format, after})
}
