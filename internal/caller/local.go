package caller

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/coreos/go-systemd/v22/util"
	"github.com/godbus/dbus/v5"
)

var errRemote = errors.New("the camera is only for those who sit at this machine, and this login is remote")

// Local returns nil if the caller belongs to someone who sits at this machine.
// It asks logind, or the kernel where there is none: never the caller's environment.
func (c Caller) Local(ctx context.Context) error {
	if !util.IsRunningSystemd() {
		return localByAncestors(c.PID)
	}
	bus, err := dbus.ConnectSystemBus(dbus.WithContext(ctx))
	if err != nil {
		return fmt.Errorf("logind cannot say whether this login is local: %w", err)
	}
	defer bus.Close()
	return logind{bus}.local(c)
}

type logind struct{ bus *dbus.Conn }

const login1 = "org.freedesktop.login1"

func (l logind) local(c Caller) error {
	manager := l.bus.Object(login1, "/org/freedesktop/login1")
	var own dbus.ObjectPath
	if manager.Call(login1+".Manager.GetSessionByPID", 0, uint32(c.PID)).Store(&own) == nil {
		return l.judge([]dbus.ObjectPath{own})
	}
	// A desktop's programs run under the user's service manager, in no session.
	// A remote login can start one there too, so all their sessions count.
	var all []struct {
		ID         string
		UID        uint32
		User, Seat string
		Path       dbus.ObjectPath
	}
	if err := manager.Call(login1+".Manager.ListSessions", 0).Store(&all); err != nil {
		return fmt.Errorf("logind cannot say whether this login is local: %w", err)
	}
	var sessions []dbus.ObjectPath
	for _, session := range all {
		if int(session.UID) == c.UID {
			sessions = append(sessions, session.Path)
		}
	}
	return l.judge(sessions)
}

// judge wants one session that is active at a seat, and none that is remote.
func (l logind) judge(sessions []dbus.ObjectPath) error {
	seated := false
	for _, path := range sessions {
		session := l.bus.Object(login1, path)
		var remote, active bool
		var seat struct {
			ID   string
			Path dbus.ObjectPath
		}
		if err := errors.Join(session.StoreProperty(login1+".Session.Remote", &remote),
			session.StoreProperty(login1+".Session.Active", &active), session.StoreProperty(login1+".Session.Seat", &seat)); err != nil {
			return err
		}
		if remote {
			return errRemote
		}
		seated = seated || active && seat.ID != ""
	}
	if !seated {
		return errors.New("the camera is only for those who sit at this machine, and this caller has no active session at it")
	}
	return nil
}

var remoteServers = []string{"sshd", "sshd-session", "dropbear", "mosh-server", "in.telnetd", "telnetd", "xrdp-sesman"}

func localByAncestors(pid int) error {
	for pid > 1 {
		stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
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
