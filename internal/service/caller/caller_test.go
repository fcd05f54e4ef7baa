package caller

import (
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"mien/internal/dev/fixture"
)

func TestTheKernelNamesThePeer(t *testing.T) {
	listener := fixture.Must(net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(t.TempDir(), "s")}))
	defer listener.Close()
	defer fixture.Must(net.Dial("unix", listener.Addr().String())).Close()
	conn := fixture.Must(listener.AcceptUnix())
	defer conn.Close()
	c := fixture.Must(Of(conn))
	fixture.Equal(t, "pid, uid, and the daemon's own rights", []any{c.PID, c.UID, c.Root, c.Admin}, []any{os.Getpid(), os.Geteuid(), true, true})
}

// processes is a /proc in which each process is the child of the one before. The first has pid 2.
func processes(names ...string) fs.FS {
	proc := fstest.MapFS{}
	for i, name := range names {
		proc[fmt.Sprint(i+2, "/stat")] = &fstest.MapFile{Data: fmt.Appendf(nil, "%d (%s) S %d 0 0", i+2, name, i+1)}
	}
	return proc
}

func TestADescendantOfARemoteServerIsRemote(t *testing.T) {
	fixture.Equal(t, "a console", localByAncestors(processes("login", "bash", "sudo"), 4), nil)
	fixture.Equal(t, "SSH", localByAncestors(processes("sshd-session", "bash", "sudo"), 4), errRemote)
	fixture.Equal(t, "a name that claims another parent", localByAncestors(processes("sshd", "x) S 1 (y", "sudo"), 4), errRemote)
	fixture.Says(t, localByAncestors(processes("login"), 9), "not exist")
	fixture.Says(t, Caller{}.Local(t.Context()), "no process")
}

func TestSessionsAreLocalIfOneIsSeatedAndNoneRemote(t *testing.T) {
	seated, switchedAway, service, remote := session{active: true, seat: "seat0"}, session{seat: "seat0"}, session{active: true}, session{active: true, remote: true}
	fixture.Equal(t, "seated", judgeSessions([]session{service, seated}), nil)
	fixture.Equal(t, "also logged in from afar", judgeSessions([]session{seated, remote}), errRemote)
	fixture.Equal(t, "not at the screen", judgeSessions([]session{switchedAway, service}), errNotSeated)
	fixture.Equal(t, "no session", judgeSessions(nil), errNotSeated)
}
