package enroll

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"mien/capture"
	"mien/internal/dev/fixture"
)

func TestRecordsAndIndexAreEncryptedAndPrivate(t *testing.T) {
	s := newSite(t)
	entry := s.add("alice", alice)
	secrets := [][]byte{[]byte("alice"), []byte(entry.ID), enrolment("alice", alice).Samples[0].Crop[:32], fixture.Must(entry.Embedding.MarshalBinary())[:16]}
	for _, path := range []string{s.store.path("alice"), s.index.path(shardOf("alice")), filepath.Join(s.dir, "key")} {
		fixture.Equal(t, path, fixture.Must(os.Stat(path)).Mode(), 0o600)
		if slices.ContainsFunc(secrets, func(secret []byte) bool { return bytes.Contains(fixture.Read(path), secret) }) {
			t.Errorf("%s holds plain text", path)
		}
	}
}

// The file was written by format 1 from fixture.Crop. It is never to be made again.
func TestFormat1OpensForEver(t *testing.T) {
	dir := t.TempDir()
	fixture.Write(filepath.Join(dir, "key"), bytes.Repeat([]byte{1}, KeySize))
	fixture.Write(filepath.Join(dir, PeopleDir, "golden.mien"), fixture.Read("testdata/format1.mien"))
	s := openSite(dir)
	record, _, err := s.store.read("golden")
	fixture.Check(err)
	fixture.Equal(t, "details", record.Details, Details{
		ID: "GOLDEN", Revision: 3, Groups: []string{"staff"}, Expires: time.Unix(4e9, 0),
		CreatedAt: time.Unix(1e9, 0), CreatedBy: "root", UpdatedAt: time.Unix(1.5e9, 0), UpdatedBy: "alice",
	})
	fixture.Equal(t, "changes", record.Changes, []Change{{ID: 1, Faces: true}, {ID: 2, Expiry: true}, {ID: 3, Left: []string{"guests"}}})
	fixture.Equal(t, "recogniser", record.Embedder, string(testRecogniser))
	fromCrop := capture.EmbedPicture(testRecogniser, fixture.Must(record.Crops(testRecogniser))[0])
	fixture.Near(t, "stored embedding against the crop's", fixture.Must(s.profile("golden")).Embedding.Cosine(fromCrop), 1, 1e-3)
}

func TestBadRecordDeniesOnlyItsPerson(t *testing.T) {
	s := newSite(t)
	s.add("alice", alice)
	s.add("bob", bob)
	good := fixture.Read(s.store.path("bob"))
	with := func(at int, value byte) []byte { return slices.Concat(good[:at], []byte{value}, good[at+1:]) }
	for _, c := range []struct {
		file []byte
		want string
	}{
		{nil, "not a mien record"},
		{good[:len(good)-1], "cut short"},
		{good[:12], "cut short"},
		{with(100, ^good[100]), "damaged"},
		{with(len(magic), 99), "format 99"},
		{fixture.Read(s.store.path("alice")), "renamed"},
		{fixture.Read(s.index.path(shardOf("alice"))), "renamed"},
		{fixture.Must(s.store.vault.SealRecord("bob", new(Record))), "no face"},
		{make([]byte, maxRecordSize+1), "the limit is"},
	} {
		fixture.Write(s.store.path("bob"), c.file)
		s.Reload("bob")
		_, err := s.profile("bob")
		fixture.Says(t, err, "bob.mien", c.want)
		fixture.Says(t, s.Roster().Find("bob").Fault, c.want)
		wantError(t, s.try(enrolment("bob", bob)), ErrConflict, "remove bob")
		fixture.Must(s.profile("alice"))
	}
}

func TestLostOrWrongKeyHarmsNoRecord(t *testing.T) {
	s := newSite(t)
	id, keyFile := s.add("alice", alice).ID, filepath.Join(s.dir, "key")
	key := fixture.Read(keyFile)

	fixture.Check(os.Remove(keyFile))
	_, err := OpenVault(keyFile, s.dir)
	fixture.Says(t, err, keyFile, "put it back")
	_, err = os.Stat(keyFile)
	wantError(t, err, fs.ErrNotExist)

	_, err = OpenVault(fixture.Write(keyFile, key[1:]), s.dir)
	fixture.Says(t, err, keyFile, "31 bytes")

	fixture.Write(keyFile, make([]byte, KeySize))
	s = openSite(s.dir)
	wantError(t, s.Roster().Find("alice").Fault, ErrOtherKey)
	wantError(t, s.try(enrolment("bob", bob)), ErrOtherKey)

	fixture.Write(keyFile, key)
	fixture.Equal(t, "id", openSite(s.dir).Roster().Find("alice").ID, id)
}

func TestStartSweepsOnlyHalfWrittenRecords(t *testing.T) {
	s := newSite(t)
	fixture.Write(filepath.Join(s.store.dir, ".alice.mien12345"), "half")
	notes := fixture.Write(filepath.Join(s.store.dir, "notes.txt"), "kept")
	fixture.Equal(t, "people", names(openSite(s.dir).Roster()), nil)
	fixture.Equal(t, "files", fixture.Must(filepath.Glob(filepath.Join(s.store.dir, "*"))), []string{notes})
}
