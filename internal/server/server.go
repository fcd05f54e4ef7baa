// Package server offers the daemon as HTTP and JSON on a Unix socket.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"mien/internal/api"
	"mien/internal/caller"
	"mien/internal/daemon"
)

// An access says who may make a call.
type access int

const (
	admins     access = iota
	rootOnly          // and the daemon's own user
	ownAccount        // administrators, and anyone at this machine about themselves
	everyone
)

// routes is the one place that says who may call what.
var routes = []struct {
	pattern string
	access  access
	handle  func(*exchange) (reply any, err error)
}{
	{"POST /v1/verify", ownAccount, (*exchange).verify},
	{"POST /v1/identify", admins, (*exchange).identify},
	{"POST /v1/enroll", admins, (*exchange).enroll},
	{"POST /v1/unlock", admins, (*exchange).unlock},
	{"GET /v1/people", admins, (*exchange).people},
	{"DELETE /v1/people/{name}", admins, (*exchange).remove},
	{"POST /v1/people/{name}", admins, (*exchange).amend},
	{"GET /v1/login", ownAccount, (*exchange).login},
	{"POST /v1/login", ownAccount, (*exchange).login},
	{"GET /v1/backup", rootOnly, (*exchange).backup},
	{"POST /v1/restore", rootOnly, (*exchange).restore},
	{"GET /v1/status", admins, (*exchange).status},
	{"POST /v1/doctor", admins, (*exchange).doctor},
	{"GET /v1/events", admins, (*exchange).events},
	{"GET /v1/openapi.yaml", everyone, (*exchange).openAPI},
}

type connKey struct{}

// Serve answers calls until the context ends, which also ends those under way.
func Serve(ctx context.Context, listener net.Listener, d *daemon.Daemon) error {
	mux := http.NewServeMux()
	for _, route := range routes {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			x := &exchange{daemon: d, w: w, r: r}
			defer x.closeUploads()
			var err error
			if x.caller, err = caller.Of(r.Context().Value(connKey{}).(*net.UnixConn)); err != nil {
				x.finish(nil, err)
			} else if route.access == admins && !x.caller.Admin {
				x.finish(nil, errAdminsOnly)
			} else if route.access == rootOnly && !x.caller.Root {
				x.finish(nil, api.Forbidden("only root may do that: use sudo"))
			} else {
				x.finish(route.handle(x))
			}
		})
	}
	server := &http.Server{
		Handler:     mux,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
		ReadHeaderTimeout: patience,
		IdleTimeout:       patience,
		MaxHeaderBytes:    16 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = server.Shutdown(grace)
	return server.Close()
}

// Listen opens a socket that everybody may connect to, in place of a dead one.
func Listen(path string) (net.Listener, error) {
	const maxPath = 107 // the kernel's limit, of which it says only "invalid argument"
	if len(path) > maxPath {
		return nil, fmt.Errorf("the socket's path has %d bytes, and the limit is %d; name another with --socket", len(path), maxPath)
	}
	if conn, err := net.Dial("unix", path); err == nil {
		return nil, errors.Join(fmt.Errorf("another daemon is listening on %s", path), conn.Close())
	}
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == os.ModeSocket {
		_ = os.Remove(path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, fmt.Errorf("the socket's folder cannot be made; name another with --socket: %w", err)
	}
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, 0o666)
}
