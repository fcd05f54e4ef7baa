package fleet

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go/jetstream"

	"mien/enroll"
	"mien/internal/support/files"
)

const (
	bucketName = "mien-people"
	// idKey holds a random id. It shows that a door has the site's key, and that the bucket is still the same.
	idKey = "site"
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
}

// open takes a value that the server has deleted or altered as no word on the person: only a sealed tombstone revokes.
func (s site) open(entry jetstream.KeyValueEntry) (remote, error) {
	c := remote{revision: entry.Revision()}
	if entry.Operation() != jetstream.KeyValuePut {
		return c, nil
	}
	err := s.vault.Open(label(entry.Key()), entry.Value(), &c.person)
	if err == nil && c.Record != nil {
		err = c.Record.Check()
	}
	if err != nil {
		return remote{revision: c.revision}, fmt.Errorf("%s in the bucket is ignored: %w", entry.Key(), err)
	}
	return c, nil
}

// A bucket is the shared gallery.
type bucket struct {
	site
	values jetstream.KeyValue
}

func openBucket(ctx context.Context, link *link, s site) (*bucket, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	values, err := link.KeyValue(ctx, bucketName)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		// With no history, a tombstone takes the place of the faces.
		values, err = link.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: bucketName, History: 1, Replicas: link.replicas()})
	}
	return &bucket{s, values}, err
}

// head returns the bucket's id and its last revision.
func (b *bucket) head(ctx context.Context) (id string, last uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	entry, err := b.values.Get(ctx, idKey)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		id = rand.Text()
		_, err = b.values.Create(ctx, idKey, b.sealID(id))
	} else if err == nil && b.vault.Open(label(idKey), entry.Value(), &id) != nil {
		err = errors.New("the bucket is under another site key than key_file")
	}
	if err != nil {
		return "", 0, err
	}
	status, err := b.values.Status(ctx)
	if err != nil {
		return "", 0, err
	}
	return id, status.(*jetstream.KeyValueBucketStatus).StreamInfo().State.LastSeq, nil
}

func (b *bucket) sealID(id string) []byte {
	sealed, _ := b.vault.Seal(label(idKey), id) // text always encodes
	return sealed
}

// renew has every door read the bucket from its start.
func (b *bucket) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := b.values.Put(ctx, idKey, b.sealID(rand.Text()))
	return err
}

func (b *bucket) get(ctx context.Context, name string) (c remote, err error) {
	ctx, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	entry, err := b.values.Get(ctx, b.key(name))
	if err == nil {
		c, _ = b.open(entry)
	} else if errors.Is(err, jetstream.ErrKeyNotFound) {
		err = nil
	}
	c.Name = name
	return c, err
}

// put replaces one revision. It returns 0 if another door was quicker.
func (b *bucket) put(ctx context.Context, p person, over uint64) (revision uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	key := b.key(p.Name)
	sealed, err := b.vault.Seal(label(key), p)
	if err == nil && over == 0 {
		revision, err = b.values.Create(ctx, key, sealed)
	} else if err == nil {
		revision, err = b.values.Update(ctx, key, sealed, over)
	}
	if errors.Is(err, jetstream.ErrKeyExists) {
		return 0, nil
	}
	return revision, err
}
