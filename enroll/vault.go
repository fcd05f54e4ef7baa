package enroll

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// KeySize is the length of the record key.
const KeySize = 32

// A sealed file is the magic, a version byte, the key's id, and then CBOR under
// AES-256-GCM. The header and a label are authenticated with it, so that a file
// opens only as what it was sealed as.
const (
	magic     = "mien"
	version   = 1
	keyIDSize = 4
)

// ErrOtherKey means that a file is whole as far as we can tell, but not ours.
var ErrOtherKey = errors.New("it was encrypted with another key; put the original key back")

// A Vault seals and opens values under one key.
type Vault struct {
	aead   cipher.AEAD
	header []byte
}

// NewVault returns the vault for a key of KeySize bytes.
func NewVault(key []byte) (*Vault, error) {
	if len(key) != KeySize {
		return nil, fmt.Errorf("the key has %d bytes, not %d", len(key), KeySize)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	id := sha256.Sum256(slices.Concat([]byte("mien key id"), key))
	return &Vault{aead, slices.Concat([]byte(magic), []byte{version}, id[:keyIDSize])}, err
}

// SealRecord returns the contents of a person's file.
func (v *Vault) SealRecord(name string, record *Record) ([]byte, error) {
	return v.Seal(recordLabel(name), record)
}

// OpenRecord undoes SealRecord.
func (v *Vault) OpenRecord(name string, sealed []byte) (*Record, error) {
	record := new(Record)
	if err := v.Open(recordLabel(name), sealed, record); err != nil {
		return nil, err
	}
	return record, record.Check()
}

func recordLabel(name string) string { return "person " + name }

// Seal encrypts any value, which then opens only under the same label.
func (v *Vault) Seal(label string, value any) ([]byte, error) {
	plain, err := cbor.Marshal(value)
	if err != nil {
		return nil, err
	}
	return v.aead.Seal(slices.Clone(v.header), nil, plain, slices.Concat(v.header, []byte(label))), nil
}

// Open undoes Seal.
func (v *Vault) Open(label string, sealed []byte, value any) error {
	switch {
	case len(sealed) < len(v.header) || !bytes.HasPrefix(sealed, []byte(magic)):
		return errors.New("it is not a mien record")
	case sealed[len(magic)] != version:
		return fmt.Errorf("it has format %d, and this mien reads format %d", sealed[len(magic)], version)
	case !bytes.HasPrefix(sealed, v.header):
		return ErrOtherKey
	}
	plain, err := v.aead.Open(nil, nil, sealed[len(v.header):], slices.Concat(v.header, []byte(label)))
	if err != nil {
		return errors.New("it is damaged, cut short, or was renamed")
	}
	return cbor.Unmarshal(plain, value)
}

// Forged reports whether a value was surely not sealed under this key and label.
// One of a later format is given the benefit of the doubt.
func (v *Vault) Forged(label string, sealed []byte) bool {
	if len(sealed) < len(v.header) || !bytes.HasPrefix(sealed, []byte(magic)) {
		return true
	}
	header, body := sealed[:len(v.header)], sealed[len(v.header):]
	_, err := v.aead.Open(nil, nil, body, slices.Concat(header, []byte(label)))
	return err != nil && header[len(magic)] <= version
}
