package e2e

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"mien/api"
	"mien/internal/dev/fixture"
)

func everyDoor(doors []*daemon, people ...string) {
	for _, d := range doors {
		d.t.Helper()
		d.awaitPeople(people...)
	}
}

// audit returns the events of the stream, one a line.
func (s *site) audit() (events string) {
	stream := fixture.Must(s.server().Stream(s.t.Context(), "mien-audit"))
	for sequence := range stream.CachedInfo().State.LastSeq {
		if message, err := stream.GetMsg(s.t.Context(), sequence+1); !errors.Is(err, jetstream.ErrMsgNotFound) {
			events += string(fixture.Must(message, err).Data) + "\n"
		}
	}
	return events
}

func TestThreeDoorsShareOneGallery(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	line := s.cable(2)
	a, b, c := s.door(s.URL(), ""), s.door(s.URL(), ""), s.door(line.URL(), "name = 'yard'\nmax_stale = '8s'")
	doors, me := []*daemon{a, b, c}, fixture.Must(user.Current()).Username
	corpus := t.TempDir()
	fixture.Write(filepath.Join(corpus, "a/1.png"), fixture.Read(astronaut))
	fixture.Write(filepath.Join(corpus, "b/1.jpg"), fixture.Read(portrait))
	run(t, program("mien-lab"), "train", corpus, "--out", b.state("background.model")).exits(0)

	a.mien("enroll", me, "--login", "--from", astronaut).exits(0)
	everyDoor(doors, me)
	for _, d := range doors[1:] {
		d.decides(api.Match, "verify", me, "--from", astronaut)
		d.mien("list").exits(0).saysNot("yes")
	}
	b.awaitStatus("it has its own templates", func(s api.Status) bool { return s.BackgroundFile != "" && s.Rebuilding == 0 })
	a.mien("list").exits(0, "yes")
	b.mien("remove", me).exits(0)
	everyDoor(doors)

	s.Kill(0)
	a.enroll("alice", astronaut)
	b.enroll("bob", portrait)
	everyDoor(doors, "alice", "bob")

	c.awaitsStep()
	line.Cut.Store(true)
	c.decides(api.Match, "verify", "alice", "--from", astronaut)
	c.mien("remove", "bob").exits(0)
	c.decides(api.NotEnrolled, "verify", "bob", "--from", portrait)
	a.mien("remove", "alice").exits(0)
	c.awaitStatus("it is stale", func(s api.Status) bool { return s.Fleet.Stale })
	c.decides(api.Stale, "verify", "alice", "--from", astronaut)
	c.stop()
	c.restart()
	c.mien("status").exits(0, "not connected", "STALE", "1 people and")
	line.Cut.Store(false)
	everyDoor(doors)
	c.awaitsStep()

	audit := ""
	for event := range strings.Lines(s.audit()) {
		if strings.Contains(event, `"node":"yard"`) {
			audit += event
		}
	}
	fixture.Equal(t, "held events", []int{strings.Count(audit, `"reason":"stale"`), strings.Count(audit, `"event":"removed"`), strings.Count(audit, "scores")}, []int{1, 1, 0})
}

func TestRevocationsWinAndNothingElseDeletes(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a := startDaemon(t, "")
	a.enroll("alice", astronaut)
	a.enroll("bob", portrait)
	stale, old := startDaemon(t, ""), fixture.Read(a.record("alice"))
	stale.stop()
	run(t, "cp", "-r", a.state("key"), a.state("people"), stale.state("")).exits(0)
	a.configure(s.config(s.URL(), "max_stale = '4s'"))
	b := s.door(s.URL(), "max_stale = '4s'")
	doors := []*daemon{a, b}
	everyDoor(doors, "alice", "bob")

	server, ctx := s.server(), t.Context()
	bucket, values := fixture.Must(server.KeyValue(ctx, "mien-people")), map[string][]byte{}
	for _, key := range fixture.Must(bucket.Keys(ctx)) {
		values[key] = fixture.Must(bucket.Get(ctx, key)).Value()
		fixture.Equal(t, "the server can read", strings.Contains(key, "alice") || bytes.Contains(values[key], []byte("alice")), false)
	}
	a.mien("remove", "alice").exits(0)
	everyDoor(doors, "bob")

	// Everything that could bring her back, or take him away.
	fixture.Write(a.record("alice"), old)
	a.decides(api.NotEnrolled, "verify", "alice", "--from", astronaut)
	for key, value := range values {
		if key != "site" {
			fixture.Must(bucket.Put(ctx, key, []byte("forged")))
			fixture.Check(bucket.Purge(ctx, key))
			fixture.Must(bucket.Put(ctx, key, value))
		}
	}
	fixture.Check(os.Rename(b.state("people"), b.state("elsewhere")))
	b.awaitFault("people")
	b.awaitPeople() // the fleet can miss the folder before the roster does
	fixture.Check(os.Mkdir(b.state("people"), 0o700))
	everyDoor(doors, "bob")
	fixture.Check(os.Truncate(b.record("bob"), 99))
	fixture.Check(server.DeleteKeyValue(ctx, "mien-people"))
	fixture.Eventually(t, "the bucket is filled again", func() bool {
		bucket, err := server.KeyValue(ctx, "mien-people")
		if err != nil {
			return false
		}
		keys, _ := bucket.Keys(ctx)
		return len(keys) == len(values)
	})
	stale.configure(s.config(s.URL(), ""))
	stale.restart()
	doors = append(doors, stale)
	everyDoor(doors, "bob")

	b.enroll("alice", astronaut)
	everyDoor(doors, "alice", "bob")
}

// nats-server 2.9 moves every consumer up to a key's purge, past whatever it has yet to deliver of other keys.
func TestAPurgeOfOneKeyHidesNoRevocation(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a, b, bucket := s.door(s.URL(), ""), s.door(s.URL(), ""), s.bucket()
	a.enroll("alice", astronaut)
	b.awaitPeople("alice")
	fixture.Check(b.command.Process.Signal(syscall.SIGSTOP))
	for i := range 10 { // more than a door asks for at once
		fixture.Must(bucket.Put(t.Context(), fmt.Sprint("other", i), nil))
	}
	a.mien("remove", "alice").exits(0)
	fixture.Eventually(t, "the revocation is noted", func() bool { return bytes.Contains(fixture.Read(a.state("fleet/ledger.json")), []byte("revoked")) })
	a.awaitsStep()
	fixture.Check(bucket.Purge(t.Context(), "other0"))
	fixture.Check(b.command.Process.Signal(syscall.SIGCONT))
	b.awaitPeople()
}

func TestChangesAtTheSameTimeAreBothKept(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	line := s.cable(0)
	a, b := s.door(s.URL(), ""), s.door(line.URL(), "")
	a.mien("enroll", "alice", "--from", astronaut, "--groups", "old,staff").exits(0)
	b.awaitPeople("alice")
	line.Cut.Store(true)
	a.mien("set", "alice", "--groups", "staff", "--expires", "2099-01-01").exits(0)
	b.mien("enroll", "alice", "--from", ffmpeg(t, "mirrored.png", "-i", astronaut, "-vf", "hflip"), "--groups", "night,old,staff", "--expires", "2098-01-01").exits(0)
	a.enroll("sam", portrait)
	b.enroll("sam", quiet)
	aside := fmt.Sprintf("sam (%.6s)", decoded[[]api.Person](b.mien("list", "--json").exits(0))[1].ID)
	a.awaitsStep()
	line.Cut.Store(false)
	everyDoor([]*daemon{a, b}, "alice", "sam", aside)
	b.mien("status").exits(0, "different faces", "different expiries")
	for _, d := range []*daemon{a, b} {
		fixture.Eventually(t, "both changes hold", func() bool {
			alice := decoded[[]api.Person](d.mien("list", "--json").exits(0))[0]
			return alice.Faces == 2 && alice.Expires.Year() == 2098 && slices.Equal(alice.Groups, []string{"night", "staff"})
		})
	}
}

func TestAFleetTakesTLSAPasswordAndOnlyItsOwnKey(t *testing.T) {
	t.Parallel()
	cert, key := certificate(t)
	s := startSite(t, fmt.Sprintf("tls {cert_file: %q, key_file: %q}\nauthorization {user: door, password: hunter2}", cert, key))
	authority := fmt.Sprintf("tls_ca = %q\n", cert)
	a := s.door(s.URL(), authority+fmt.Sprintf("username = 'door'\npassword_file = %q", fixture.Write(filepath.Join(t.TempDir(), "password"), "hunter2\n")))
	a.enroll("alice", astronaut)
	withPassword := "tls://door:hunter2@" + s.Addresses[0]
	b := startDaemon(t, s.config(withPassword, ""))
	b.awaitFault("certificate")
	b.configure(s.config(s.URL(), authority))
	b.awaitFault("uthorization")
	b.configure(strings.Replace(s.config(withPassword, authority), s.key, fixture.Write(filepath.Join(t.TempDir(), "key"), strings.Repeat("x", 32)), 1))
	b.awaitFault("another site key")
	b.decides(api.Stale, "identify", "--from", astronaut)
	b.configure(s.config(withPassword, authority))
	b.awaitPeople("alice")
	b.saysNot("hunter2")
}

func TestAFleetTakesCredentialsAndANewSiteKey(t *testing.T) {
	t.Parallel()
	serverConfig, credentials := operator()
	s := startSite(t, serverConfig)
	file := fixture.Write(filepath.Join(t.TempDir(), "door.creds"), credentials)
	withFile := fmt.Sprintf("credentials_file = %q", file)
	a, b := s.door(s.URL(), withFile), startDaemon(t, s.config(s.URL(), ""))
	a.enroll("alice", astronaut)
	a.awaitsStep()
	b.awaitFault("uthorization")

	a.stop()
	fixture.Check(s.server(nats.UserCredentials(file)).DeleteKeyValue(t.Context(), "mien-people"))
	fixture.Write(s.key, strings.Repeat("n", 32))
	a.restart()
	b.configure(s.config(s.URL(), withFile))
	b.awaitPeople("alice")
}
