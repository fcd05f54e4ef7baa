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
)

// Serve answers calls until the context ends, which also ends those under way.
func Serve(ctx context.Context, listener net.Listener, services Services) error {
	peers := newPeers()
	server := &http.Server{
		Handler:           services.forTheSocket(),
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnContext:       peers.admit,
		ConnState:         peers.follow,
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
