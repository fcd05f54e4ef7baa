package server

import (
	"context"
	"net"
	"net/http"
	"sync"

	"mien/internal/service/caller"
)

// maxConnections is for each account but root and the daemon's own, so that none can use it up.
const maxConnections = 128

// peers counts the connections of each account.
type peers struct {
	mu     sync.Mutex
	counts map[int]int
	uids   map[net.Conn]int
}

type connKey struct{}

func newPeers() *peers { return &peers{counts: map[int]int{}, uids: map[net.Conn]int{}} }

func (p *peers) admit(ctx context.Context, conn net.Conn) context.Context {
	uid, privileged := caller.UIDOf(conn.(*net.UnixConn))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.uids[conn] = uid
	if p.counts[uid]++; p.counts[uid] > maxConnections && !privileged {
		_ = conn.Close()
	}
	return context.WithValue(ctx, connKey{}, conn)
}

func (p *peers) follow(conn net.Conn, state http.ConnState) {
	if state != http.StateClosed {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counts[p.uids[conn]]--
	delete(p.uids, conn)
}

func identifyPeer(r *http.Request) (caller.Caller, error) {
	return caller.Of(r.Context().Value(connKey{}).(*net.UnixConn))
}
