package e2e

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// The doors' camera does not exist: commands must work without it.
func TestDoorsObeyTheCommandLine(t *testing.T) {
	t.Parallel()
	var posts atomic.Int64
	lock := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { posts.Add(1) }))
	defer lock.Close()
	dir := t.TempDir()
	d := startDaemon(t, camera("gone", filepath.Join(dir, "gone.mp4"))+`
[[door]]
name = "front"
webhook = { url = "`+lock.URL+`", secret_file = "`+fixture.Write(filepath.Join(dir, "secret"), "s3cret")+`" }
[[door.rule]]
allow = ["alice"]
hours = ["mon-fri 08:00-18:00"]
[[door]]
name = "back"
gpio = { chip = "no-such-chip", line = 1 }
[[holiday]]
name = "Christmas"
date = 2030-12-25`)
	d.enroll("alice", astronaut)
	d.mien("door", "check", "front", "alice", "--at", "2030-12-24 09:00").exits(0, "Tue 2030-12-24 09:00: allowed", "rule 1 lists alice")
	d.mien("door", "check", "front", "alice", "--at", "2030-12-25 09:00").exits(1, "denied (not_allowed)", `"Christmas"`)
	d.mien("door", "open", "front").exits(0, "sent an opening to front")
	d.mien("door", "open", "back").exits(3, "relay failed", "no-such-chip")
	d.mien("door", "open", "side").exits(2, `no door called "side"`)
	d.mien("door", "hold", "front", "--for", "20m").exits(1, "has no relay")
	d.mien("door", "lockdown").exits(2, "either the name of a door or all")
	d.mien("door", "lockdown", "--all").exits(0, "front: LOCKED DOWN by", "back: LOCKED DOWN by")
	by := decoded[[]api.DoorState](d.mien("door", "list", "--json").exits(0))[0].By
	d.awaits("event=command by=" + by + ` text="lockdown of all doors"`)

	d.signal(syscall.SIGKILL).awaitsEnd()
	d.restart()
	d.mien("status").exits(0, "front: LOCKED DOWN by "+by)
	d.mien("door", "open", "front").exits(1, "all doors are locked down")
	verdict := decoded[api.Verdict](d.mien("verify", "alice", "--door", "front", "--json").exits(1))
	fixture.Equal(t, "a badge", verdict.Reason, api.Lockdown)
	d.mien("door", "release", "--all").exits(0, "front: ready", "back: locked", "FAULT door back, relay")
	fixture.Equal(t, "openings at the lock", posts.Load(), 1)
}
