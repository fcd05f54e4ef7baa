package caller

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/user"
	"slices"
	"strconv"
	"strings"

	"github.com/coreos/go-systemd/v22/util"
	"github.com/godbus/dbus/v5"
)

var (
	errRemote    = errors.New("the camera is only for those who sit at this machine, and this login is remote")
	errNotSeated = errors.New("the camera is only for those who sit at this machine, and this caller has no active session at it")
)

// Local returns nil if the caller belongs to someone who sits at this machine.
// It asks the kernel and logind: never the caller's environment.
func (c Caller) Local(ctx context.Context) error {
	return c.local(ctx, func(l logind) error { return l.judgeUser(c.UID) })
}

// LocalLogin is Local for a PAM module, which may run as root in a service. A
// getty or a greeter has no session yet. What elevates does so for somebody who has.
func (c Caller) LocalLogin(ctx context.Context, account string, elevates bool) error {
	return c.local(ctx, func(l logind) error {
		if c.UID == 0 && !elevates {
			return nil
		}
		owner, err := user.Lookup(account)
		if err != nil {
			return err
		}
		uid, _ := strconv.Atoi(owner.Uid)
		return l.judgeUser(uid)
	})
}

func (c Caller) local(ctx context.Context, inService func(logind) error) error {
	if c.PID == 0 {
		return errors.New("the caller is no process that the daemon can see")
	}
	if err := localByAncestors(os.DirFS("/proc"), c.PID); err != nil || !util.IsRunningSystemd() {
		return err
	}
	bus, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return unknown(err)
	}
	defer bus.Close()
	l := logind{bus}
	if session, err := l.find("GetSessionByPID", c.PID); err != nil {
		return err
	} else if session != "" {
		return l.judge([]dbus.ObjectPath{session})
	}
	// A desktop's programs run under the user's service manager, in no session.
	// A remote login can start one there too, so all their sessions count.
	owner, err := l.find("GetUserByPID", c.PID)
	if err != nil {
		return err
	} else if owner == "" {
		return inService(l)
	}
	var uid uint32
	if err := bus.Object(login1, owner).StoreProperty(login1+".User.UID", &uid); err != nil {
		return unknown(err)
	}
	return l.judgeUser(int(uid))
}

func unknown(err error) error {
	return fmt.Errorf("logind cannot say whether this login is local: %w", err)
}

type logind struct{ bus *dbus.Conn }

const login1 = "org.freedesktop.login1"

func (l logind) call(method string, args ...any) *dbus.Call {
	return l.bus.Object(login1, "/org/freedesktop/login1").Call(login1+".Manager."+method, 0, args...)
}

// find returns the session or the user that a process belongs to, or "" if logind says that there is none.
func (l logind) find(method string, pid int) (path dbus.ObjectPath, err error) {
	err = l.call(method, uint32(pid)).Store(&path)
	if answer, _ := errors.AsType[dbus.Error](err); err == nil || answer.Name == login1+".NoSessionForPID" || answer.Name == login1+".NoUserForPID" {
		return path, nil
	}
	return "", unknown(err)
}

func (l logind) judgeUser(uid int) error {
	var all []struct {
		ID         string
		UID        uint32
		User, Seat string
		Path       dbus.ObjectPath
	}
	if err := l.call("ListSessions").Store(&all); err != nil {
		return unknown(err)
	}
	var sessions []dbus.ObjectPath
	for _, session := range all {
		if int(session.UID) == uid {
			sessions = append(sessions, session.Path)
		}
	}
	return l.judge(sessions)
}

func (l logind) judge(paths []dbus.ObjectPath) error {
	sessions := make([]session, len(paths))
	for i, path := range paths {
		object, s := l.bus.Object(login1, path), &sessions[i]
		var seat struct {
			ID   string
			Path dbus.ObjectPath
		}
		if err := errors.Join(object.StoreProperty(login1+".Session.Remote", &s.remote),
			object.StoreProperty(login1+".Session.Active", &s.active), object.StoreProperty(login1+".Session.Seat", &seat)); err != nil {
			return err
		}
		s.seat = seat.ID
	}
	return judgeSessions(sessions)
}

type session struct {
	remote, active bool
	seat           string
}

// judgeSessions wants one that is active at a seat, and none that is remote.
func judgeSessions(sessions []session) error {
	switch {
	case slices.ContainsFunc(sessions, func(s session) bool { return s.remote }):
		return errRemote
	case !slices.ContainsFunc(sessions, func(s session) bool { return s.active && s.seat != "" }):
		return errNotSeated
	}
	return nil
}

var remoteServers = []string{"sshd", "sshd-session", "dropbear", "mosh-server", "in.telnetd", "telnetd", "xrdp-sesman", "cockpit-session"}

func localByAncestors(proc fs.FS, pid int) error {
	for pid > 1 {
		stat, err := fs.ReadFile(proc, strconv.Itoa(pid)+"/stat")
		if err != nil {
			return err
		}
		// "pid (name) state parent ...", where the name may hold anything.
		_, rest, _ := strings.Cut(string(stat), "(")
		end := strings.LastIndexByte(rest, ')')
		if slices.Contains(remoteServers, rest[:end]) {
			return errRemote
		}
		if pid, err = strconv.Atoi(strings.Fields(rest[end+1:])[1]); err != nil {
			return err
		}
	}
	return nil
}
