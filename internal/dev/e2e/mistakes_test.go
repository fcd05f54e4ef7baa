package e2e

import (
	"os"
	"syscall"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestAConfigAppliesOnlyOnceItsWriterHasFinished(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.leaveOutIfPassive(passiveDoor)
	d.enroll("cleaner", quiet)
	inPlace := func() *os.File { return fixture.Must(os.Create(d.configFile())) }
	afresh := func() *os.File { fixture.Check(os.Remove(d.configFile())); return inPlace() }
	for i, open := range []func() *os.File{inPlace, afresh} {
		file := open()
		fixture.Must(file.WriteString("timeout = '30s'\n" + camera("front", talking) + passiveDoor + "[[door.rule]]\nallow = ['cleaner']\n"))
		d.awaitFault("still being written")
		fixture.Check(d.command.Process.Signal(syscall.SIGHUP))
		fixture.Equal(t, "reloads", d.count("Reloaded"), i)
		fixture.Must(file.WriteString("until = " + time.Now().AddDate(0, 0, -2-i).Format(time.DateOnly)))
		fixture.Check(file.Close())
		d.awaitsTimes("reason=not_allowed", i+1)
	}
	d.saysNot("Opened")
}

func TestCommandsThatChangeNothingSaySo(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", talking))
	d.enroll("alice", astronaut)
	d.mien("unlock", "front").exits(1, "not enrolled", "mien unlock --camera front").saysNot("unlocked")
	d.mien("unlock", "nobody").exits(1, "nobody is not enrolled")
	d.mien("unlock", "--camera", "back").exits(2, "no camera called")
	d.mien("unlock", "alice").exits(0, "alice was not locked")
	d.mien("set", "alice", "--expires", "").exits(2, "never")
	d.mien("set", "alice").exits(2, "nothing to change")
	d.curl("history?person=alice").exits(0, "HTTP 400", "no parameter called")
	d.saysNot("Unlocked", "Amended")
}

func TestARuleForNobodyGetsANote(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, camera("front", dog)+passiveDoor+"allow = ['@stafff', 'alice', '@Staff']\n[[door.rule]]\nallow = ['@staff', 'bob']")
	d.mien("enroll", "alice", "--from", astronaut, "--groups", "Staff").exits(0)
	fixture.Equal(t, "notes", len(d.status().Notes), 3)
	for _, command := range []string{"status", "doctor"} {
		fixture.Says(t, d.mien(command).awaitsEnd(), `"@stafff", which means nobody`, `there is "@Staff"`, `"bob"`)
	}
}

func TestNamesAndGroupsCannotPassForOthers(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("علی\u200cرضا", astronaut)
	for _, name := range []string{"bob\u3164", "b\u200cob", "bob\ufe0f"} {
		d.mien("enroll", name, "--from", portrait).exits(2, "invisible")
	}
	d.enroll("bob", portrait)
	d.mien("set", "bob", "--groups", "staff\u3164").exits(2, "invisible")
	d.curl("people/bob", "-d", `{"groups":["staff,vault"]}`).exits(0, "HTTP 400", "comma")
	d.awaitPeople("bob", "علی\u200cرضا")
}

// In Santiago, the clocks go from 24:00 to 01:00 on 7 September 2030.
func TestALastDayEndsAtItsEndWhereMidnightIsSkipped(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.stop()
	d.under = []string{"env", "TZ=America/Santiago"}
	d.restart()
	for expiry, want := range map[string]string{"2030-09-07": "2030-09-08T04:00:00Z", "2030-09-08": "2030-09-09T03:00:00Z", "2030-09-08 00:30": "2030-09-08T04:00:00Z", "2030-04-06": "2030-04-07T04:00:00Z"} {
		person := decoded[api.Person](d.mien("enroll", "alice", "--from", astronaut, "--json", "--expires", expiry).exits(0))
		fixture.Equal(t, expiry, person.Expires.UTC().Format(time.RFC3339), want)
	}
}
