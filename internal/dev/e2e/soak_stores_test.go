package e2e

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"mien/api"
	"mien/internal/dev/fixture"
)

// A clerk changes the daemon's stores at random.
type clerk struct {
	*api.Client
	rng     *rand.Rand
	picture string
	// stored has each person's revision, and 1 for each token and lockdown. What is absent has 0.
	stored map[string]int
}

// change returns what it has tried to store.
func (c *clerk) change(ctx context.Context) (key string, next int, err error) {
	switch c.rng.IntN(4) {
	case 0:
		key = fmt.Sprint("token", c.rng.IntN(3))
		if next = 1 - c.stored[key]; next == 1 {
			_, err = c.AddToken(ctx, key, api.MayReadLog)
		} else {
			_, err = c.RevokeToken(ctx, key)
		}
	case 1:
		key, next = "front", 1-c.stored["front"]
		_, err = c.CommandDoor(ctx, api.DoorCommand{Action: []api.DoorAction{"release", "lockdown"}[next], Door: key})
	default:
		key = fmt.Sprint("p", c.rng.IntN(5))
		next, err = c.changePerson(ctx, key)
	}
	return key, next, err
}

func (c *clerk) changePerson(ctx context.Context, name string) (revision int, err error) {
	switch revision = c.stored[name] + 1; {
	case revision > 1 && c.rng.IntN(3) == 0:
		revision = 0
		_, err = c.Remove(ctx, name)
	case revision > 1 && c.rng.IntN(2) == 0:
		_, err = c.Update(ctx, name, api.UpdateRequest{Groups: []string{name}})
	default:
		_, err = c.Enroll(ctx, api.EnrollRequest{Name: name, Force: true}, c.picture)
	}
	return revision, err
}

// read returns what the daemon has now, in the form of stored.
func (c *clerk) read(t *testing.T) map[string]int {
	found := map[string]int{}
	for _, person := range fixture.Must(c.People(t.Context())) {
		fixture.Equal(t, "a fault", person.Fault, "")
		found[person.Name] = person.Revision
	}
	for _, token := range fixture.Must(c.Tokens(t.Context())) {
		found[token.Name] = 1
	}
	if door := fixture.Must(c.DoorStates(t.Context()))[0]; door.Mode == "lockdown" {
		fixture.Equal(t, "the file of lockdowns is damaged", door.By == "mien", false)
		found[door.Name] = 1
	}
	return found
}

func TestSoakKilledAtRandom(t *testing.T) {
	t.Parallel()
	door := wallDoor(t, "front")
	d := startDaemon(t, door)
	c, acknowledged := &clerk{api.NewClient(d.socket()), fixture.Rand(9), thumbnail(t, astronaut), map[string]int{"p0": 1}}, 0
	d.enroll("p0", c.picture) // on a busy machine, every kill of the short form may come too early
	for range size(200, 5) {
		logged := fixture.Must(c.Log(t.Context(), api.LogQuery{Limit: 1})).Events[0].Time
		running := d.command.Process
		time.AfterFunc(time.Duration(c.rng.IntN(400))*time.Millisecond, func() { _ = running.Kill() })
		var key string
		var next int
		for err := error(nil); err == nil; {
			d.configure(fmt.Sprintf("timeout = '%ds'\n%s", 1+c.rng.IntN(9), door))
			_ = running.Signal(syscall.SIGHUP)
			if key, next, err = c.change(t.Context()); err == nil {
				c.stored[key], acknowledged = next, acknowledged+1
			} else {
				fixture.Says(t, err, api.ErrNoDaemon.Error())
			}
		}
		<-d.ended
		d.restart()
		found := c.read(t)
		if found[key] == next { // what was under way may have been stored
			c.stored[key] = next
		}
		maps.DeleteFunc(c.stored, func(_ string, value int) bool { return value == 0 })
		fixture.Equal(t, "stored", found, c.stored)
		fixture.Equal(t, "files", len(fixture.Must(os.ReadDir(d.state("people")))), d.status().People)
		d.mien("log", "--json").exits(0, logged.Format(time.RFC3339Nano))
	}
	t.Log(acknowledged, "changes were acknowledged")
}

func TestSoakAFullAndAReadOnlyDisk(t *testing.T) {
	t.Parallel()
	if exec.Command("unshare", "--mount", "true").Run() != nil {
		t.Skip("this needs the right to mount")
	}
	d := startDaemon(t, wallDoor(t, "front"))
	d.stop()
	// The small disk exists only for this process, and those who join it.
	holder := run(t, "unshare", "--mount", "sh", "-c", `mount -t tmpfs -o size=1m disk "$0" && echo mounted && exec sleep infinity`, d.state(""))
	holder.awaits("mounted")
	d.under = []string{"nsenter", "--mount", "--root", "--wd", "--target", fmt.Sprint(holder.command.Process.Pid)}
	inside := func(script string) {
		run(t, d.under[0], append(d.under[1:], "sh", "-c", script, d.state(""))...).exits(0)
	}
	d.restart()
	d.enroll("alice", astronaut)
	d.enroll("bob", portrait)

	d.mien("token", "add", "bridge", "--may", "log").exits(0)
	inside(`! head -c 2M /dev/zero >"$0/filler"`)
	d.mien("token", "add", "other", "--may", "log").exits(3, "no space left")
	d.mien("token", "revoke", "bridge").exits(3, "it is revoked", "no space left")
	d.mien("door", "lockdown", "front").exits(3, "in force", "no space left")
	d.awaitFault("web sessions")
	inside(`rm "$0/filler"`)
	d.awaits(`event=recovered text="web sessions"`)
	d.awaits(`event=recovered text="saving lockdowns"`)
	d.mien("log").exits(0, "token bridge")
	d.signal(syscall.SIGKILL)
	d.restart()
	d.mien("token", "list").exits(0).saysNot("bridge", "other")
	d.mien("door", "list").exits(0, "LOCKED DOWN")
	d.mien("log").exits(0, "token bridge")

	inside(`! head -c 2M /dev/zero >"$0/filler"`)
	d.mien("enroll", "owner", "--from", quiet).exits(3, "no space left")
	d.mien("set", "alice", "--groups", "staff").exits(3, "no space left")
	d.mien("remove", "bob").exits(0)
	d.signal(syscall.SIGKILL)
	inside(`mount -o remount,bind,ro "$0"`)
	d.restart()
	d.awaitPeople("alice")
	d.mien("remove", "alice").exits(3, "read-only")
	d.mien("enroll", "bob", "--from", portrait).exits(3, "read-only")
	d.decides(api.Match, "verify", "alice", "--from", astronaut)

	inside(`mount -o remount,bind,rw "$0" && rm "$0/filler"`)
	d.enroll("bob", portrait)
	d.awaitPeople("alice", "bob")
}
