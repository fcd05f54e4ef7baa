package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/capture"
	"mien/capture/bundle"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

// awaitsGroups waits until the first person is in just these groups.
func (d *daemon) awaitsGroups(groups string) {
	d.t.Helper()
	fixture.Eventually(d.t, "the groups are "+groups, func() bool {
		people := decoded[[]api.Person](d.mien("list", "--json").exits(0))
		return len(people) > 0 && strings.Join(people[0].Groups, ",") == groups
	})
}

func TestAFleetFetchesLostAndOutdatedFilesAgain(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	line := s.cable(0)
	a, b := s.door(line.URL(), ""), s.door(s.URL(), "")
	unharmed := func() {
		t.Helper()
		a.awaitPeople("alice", "bob")
		a.awaitsGroups("staff")
		a.awaitsStep()
		b.awaitPeople("alice", "bob")
	}
	a.mien("enroll", "alice", "--from", astronaut, "--groups", "staff,vault").exits(0)
	lastNight := fixture.Read(a.record("alice"))
	a.mien("set", "alice", "--groups", "staff").exits(0)
	a.enroll("bob", portrait)
	unharmed()

	// Renamed, and renamed back.
	away := filepath.Join(a.dir, "alice.mien")
	fixture.Check(os.Rename(a.record("alice"), away))
	a.awaits("only mien remove revokes")
	fixture.Check(os.Rename(away, a.record("alice")))
	unharmed()

	// Last night's folder, while the cluster is away.
	a.stop()
	line.Cut.Store(true)
	fixture.Check(os.Remove(a.record("bob")))
	fixture.Write(a.record("alice"), lastNight)
	a.restart()
	a.decides(api.NotEnrolled, "verify", "alice", "--from", astronaut)
	line.Cut.Store(false)
	unharmed()
	a.decides(api.Match, "verify", "alice", "--from", astronaut)

	// A removed person's record over their new enrolment.
	a.mien("remove", "alice").exits(0)
	a.mien("enroll", "alice", "--from", astronaut, "--groups", "staff").exits(0)
	unharmed()
	fixture.Write(a.record("alice"), lastNight)
	fixture.Eventually(t, "the file is replaced", func() bool {
		now, err := os.ReadFile(a.record("alice"))
		return err == nil && string(now) != string(lastNight)
	})
	unharmed()

	// The key is lost.
	a.stop()
	fixture.Check(os.Remove(a.state("key")))
	a.launch(t).exits(1, "move them away")
	run(t, "mv", a.record("alice"), a.record("bob"), t.TempDir()).exits(0)
	a.restart()
	unharmed()
	a.awaits("2 people again (alice, bob)")
	fixture.Equal(t, "events", []int{len(a.events(api.Fetched)), len(a.events(api.Enrolled))}, []int{1, 0})
	b.decides(api.Match, "verify", "alice", "--from", astronaut)
}

func TestRemoveRevokesWhateverHasBecomeOfTheFile(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	line := s.cable(0)
	a, b := s.door(line.URL(), ""), s.door(s.URL(), "")
	a.enroll("p", astronaut)
	a.stop()
	names := a.crowd("p", 2)
	a.restart()
	b.awaitPeople(names...)
	a.awaitsStep()

	line.Cut.Store(true)
	fixture.Check(os.Remove(a.record(names[1])))
	fixture.Write(a.record(names[2]), "damaged")
	for _, name := range names[1:] {
		a.mien("remove", name).exits(0)
		a.mien("remove", name).exits(1, "not enrolled")
	}
	a.signal(syscall.SIGKILL)
	line.Cut.Store(false)
	a.restart()
	everyDoor([]*daemon{a, b}, "p")

	fixture.Check(os.RemoveAll(a.state("people")))
	a.mien("remove", "p").exits(0)
	b.awaitPeople()
}

func TestARevocationOutlastsACrashAndGoesOutFromAFullDisk(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "--mount", "true").Run() != nil {
		t.Skip("this needs the right to mount")
	}
	s := startSite(t, "")
	line, a, b := s.cable(0), startDaemon(t, ""), s.door(s.URL(), "")
	b.enroll("alice", astronaut)
	a.stop()
	// Only the fleet's folder is full, so that deleting the record makes no room.
	fixture.Check(os.MkdirAll(a.state("fleet"), 0o700))
	holder := run(t, "unshare", "--mount", "sh", "-c", `mount -t tmpfs -o size=256k disk "$0" && echo mounted && exec sleep infinity`, a.state("fleet"))
	holder.awaits("mounted")
	a.under = []string{"nsenter", "--mount", "--root", "--wd", "--target", fmt.Sprint(holder.command.Process.Pid)}
	a.configure(s.config(line.URL(), ""))
	a.restart()
	a.awaitPeople("alice")
	a.awaitsStep()
	a.stop()
	run(t, a.under[0], append(a.under[1:], "cp", "/dev/zero", a.state("fleet/filler"))...).exits(1)

	line.Cut.Store(true)
	a.restart()
	a.mien("remove", "alice").exits(0)
	a.signal(syscall.SIGKILL)
	line.Cut.Store(false)
	a.restart()
	everyDoor([]*daemon{b, a})
	a.awaitFault("no space")
}

func TestAFleetKeepsLookalikesWithOneNameApart(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a, b := s.door(s.URL(), ""), startDaemon(t, "")
	a.mien("enroll", "sam", "--from", astronaut, "--groups", "vault").exits(0)
	a.awaitsStep()
	b.mien("enroll", "sam", "--from", portrait, "--groups", "guests").exits(0)
	b.stop()
	read := func(d *daemon) (*enroll.Vault, *enroll.Record) {
		vault := fixture.Must(enroll.NewVault(fixture.Read(d.state("key"))))
		return vault, fixture.Must(vault.OpenRecord("sam", fixture.Read(d.record("sam"))))
	}
	_, first := read(a)
	vault, second := read(b)
	// Just like enough to pass an enrolment.
	face, model := &second.Samples[0].Embedding, first.Samples[0].Embedding
	for face.Cosine(model) < bundle.BuiltIn(fixture.Models()).Strangers.Threshold(float64(capture.SamePerson)) {
		face.Add(0.01, model)
		*face = face.Unit()
	}
	fixture.Write(b.record("sam"), fixture.Must(vault.SealRecord("sam", second)))
	b.configure(s.config(s.URL(), ""))
	b.restart()
	everyDoor([]*daemon{a, b}, "sam", fmt.Sprintf("sam (%.6s)", second.ID))
	a.awaitsGroups("vault")
	b.awaitsGroups("vault")
}

func TestARecordStopsGrowingAndADoorThatWasAwayCatchesUp(t *testing.T) {
	t.Parallel()
	s := startSite(t, "")
	a, b := s.door(s.URL(), ""), s.door(s.URL(), "")
	a.mien("enroll", "alice", "--from", astronaut, "--groups", "staff,vault").exits(0)
	b.awaitPeople("alice")
	b.stop()
	client := api.NewClient(a.socket())
	for range 300 {
		fixture.Must(client.Update(t.Context(), "alice", api.UpdateRequest{Groups: []string{"staff"}}))
	}
	a.awaitsStep()
	b.restart()
	fixture.Eventually(t, "all changes are there", func() bool { return decoded[[]api.Person](b.mien("list", "--json").exits(0))[0].Revision >= 301 })
	b.awaitsGroups("staff")
	record := fixture.Must(fixture.Must(enroll.NewVault(fixture.Read(b.state("key")))).OpenRecord("alice", fixture.Read(b.record("alice"))))
	fixture.Equal(t, "changes", len(record.Changes), 256)
}
