package fleet

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"

	"github.com/fxamacker/cbor/v2"

	"mien/enroll"
	"mien/internal/support/files"
)

// A site seals people so that the server can neither read, forge nor swap them.
type site struct {
	secret []byte
	vault  *enroll.Vault
}

func openSite(keyFile string) (s site, err error) {
	if s.secret, err = files.Read(keyFile, 1<<10); err != nil {
		return s, err
	}
	if s.vault, err = enroll.NewVault(s.secret); err != nil {
		return s, fmt.Errorf("%s: %w", keyFile, err)
	}
	return s, nil
}

// key fits any name into the few characters that a key may have.
func (s site) key(name string) string {
	hash := hmac.New(sha256.New, s.secret)
	hash.Write([]byte("mien fleet name " + name))
	return fmt.Sprintf("person.%x", hash.Sum(nil)[:16])
}

func label(key string) string { return "fleet " + key }

// A remote is a person as the bucket has them.
type remote struct {
	person
	revision uint64
	legible  legibility
}

// A legibility says how much of an entry this version can read. What it cannot may be of a later format.
type legibility int

const (
	whole legibility = iota
	tombstonesOnly
	opaque
)

// strictly refuses a field that this version does not know, and so would neither obey nor write back.
var strictly, _ = cbor.DecOptions{ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode()

// open takes a value that the server has deleted or forged as no word on the person: only a sealed tombstone revokes.
func (s site) open(u update) (r remote, forged bool) {
	r.revision = u.revision
	if len(u.value) == 0 {
		return r, false
	}
	var plain cbor.RawMessage
	var envelope struct {
		Name    string
		Revoked map[string]int64
	}
	err := s.vault.Open(label(u.key), u.value, &plain)
	switch {
	case err != nil && s.vault.Forged(label(u.key), u.value):
		return r, true
	case err != nil || cbor.Unmarshal(plain, &envelope) != nil || s.key(envelope.Name) != u.key:
		r.legible = opaque
	case strictly.Unmarshal(plain, &r.person) != nil || r.Record != nil && r.Record.Check() != nil:
		r.person, r.legible = person{Name: envelope.Name, Revoked: envelope.Revoked}, tombstonesOnly
	}
	return r, false
}
