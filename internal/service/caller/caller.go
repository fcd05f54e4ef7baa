// Package caller finds out from the kernel who is at the other end of a socket.
package caller

import (
	"errors"
	"net"
	"os"
	"os/user"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"

	"mien/api"
)

// AdminGroup is the group whose members may do everything.
const AdminGroup = "mien-admin"

// A Caller is a process that has connected.
type Caller struct {
	PID, UID int
	// Account is empty if the uid has none.
	Account string
	// Root is true for root and the daemon's own user. Admin is for the AdminGroup too.
	Root, Admin bool
	// Role is set for a credential of the web page, which has no process.
	Role api.Role
	// Rights are those of a token.
	Rights []api.Right
	// Door is set for a kiosk that is bound to one.
	Door string
}

// Sees reports whether a door is among those that the caller may be shown.
func (c Caller) Sees(door string) bool { return c.Door == "" || c.Door == door }

// String names the caller for the log.
func (c Caller) String() string {
	if c.Account == "" {
		return "uid " + strconv.Itoa(c.UID)
	}
	return c.Account
}

func credentials(conn *net.UnixConn) (peer *unix.Ucred, groups []uint32, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, nil, err
	}
	var peerErr error
	err = raw.Control(func(fd uintptr) {
		peer, peerErr = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		groups = peerGroups(fd)
	})
	return peer, groups, errors.Join(err, peerErr)
}

func isRoot(uid int) bool { return uid == 0 || uid == os.Geteuid() }

// UIDOf is the part of Of that never waits for a directory of accounts.
func UIDOf(conn *net.UnixConn) (uid int, root bool) {
	peer, _, err := credentials(conn)
	if err != nil {
		return -1, false
	}
	return int(peer.Uid), isRoot(int(peer.Uid))
}

// Of identifies the peer as it was when it connected.
func Of(conn *net.UnixConn) (Caller, error) {
	peer, groups, err := credentials(conn)
	if err != nil {
		return Caller{}, err
	}
	c := Caller{PID: int(peer.Pid), UID: int(peer.Uid)}
	account, _ := user.LookupId(strconv.Itoa(c.UID))
	if account != nil {
		c.Account = account.Username
	}
	c.Root = isRoot(c.UID)
	c.Admin = c.Root || inAdminGroup(account, append(groups, peer.Gid))
	return c, nil
}

func peerGroups(fd uintptr) []uint32 {
	groups := make([]uint32, 1024)
	size := uint32(4 * len(groups))
	_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, fd, unix.SOL_SOCKET, unix.SO_PEERGROUPS,
		uintptr(unsafe.Pointer(&groups[0])), uintptr(unsafe.Pointer(&size)), 0)
	if errno != 0 {
		return nil
	}
	return groups[:size/4]
}

// inAdminGroup counts the groups of the process, as a service is given them,
// and those of the account, so that a new member need not log in again.
func inAdminGroup(account *user.User, processGroups []uint32) bool {
	admins, err := user.LookupGroup(AdminGroup)
	if err != nil {
		return false
	}
	var groups []string
	if account != nil {
		groups, _ = account.GroupIds()
	}
	for _, gid := range processGroups {
		groups = append(groups, strconv.Itoa(int(gid)))
	}
	return slices.Contains(groups, admins.Gid)
}
