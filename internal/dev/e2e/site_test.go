package e2e

import (
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"mien/api"
	"mien/internal/dev/fixture"
	"mien/internal/lab/cluster"
)

// A site is a NATS cluster, and a key for its doors.
type site struct {
	*cluster.Cluster
	t   *testing.T
	key string
}

func startSite(t *testing.T, serverConfig string) *site {
	dir := t.TempDir()
	c := fixture.Must(cluster.Start(filepath.Join(fixture.Root(), "build/nats/usr/sbin/nats-server"), dir, serverConfig))
	t.Cleanup(c.Stop)
	return &site{c, t, fixture.Write(filepath.Join(dir, "site.key"), strings.Repeat("k", 32))}
}

func (s *site) config(url, more string) string {
	return fmt.Sprintf("[fleet]\nurl = %q\nkey_file = %q\n%s\n", url, s.key, more)
}

func (s *site) door(url, more string) *daemon {
	s.t.Helper()
	d := startDaemon(s.t, s.config(url, more))
	d.awaitsStep()
	return d
}

// awaitsStep waits until a door has nothing to read and nothing to send.
func (d *daemon) awaitsStep() {
	d.t.Helper()
	d.awaitStatus("the door is in step", func(s api.Status) bool {
		f := s.Fleet
		return f != nil && f.Connected && !f.Stale && f.Behind+f.Unsent+f.HeldEvents == 0 && faultless(s)
	})
}

// server is what whoever runs the cluster can do.
func (s *site) server(options ...nats.Option) jetstream.JetStream {
	conn := fixture.Must(nats.Connect(s.URL(), options...))
	s.t.Cleanup(conn.Close)
	return fixture.Must(jetstream.New(conn))
}

// A cable joins a door to one server, and can be cut.
type cable struct {
	url string
	cut atomic.Bool
}

func (s *site) cable(server int) *cable {
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	s.t.Cleanup(func() { _ = listener.Close() })
	c := &cable{url: "nats://" + listener.Addr().String()}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", s.Addresses[server]); err == nil {
				go c.carry(near, far)
				go c.carry(far, near)
			} else {
				_ = near.Close()
			}
		}
	}()
	return c
}

func (c *cable) carry(from io.Reader, to io.WriteCloser) {
	defer to.Close()
	buffer := make([]byte, 1<<16)
	for n, err := from.Read(buffer); err == nil && !c.cut.Load(); n, err = from.Read(buffer) {
		_, _ = to.Write(buffer[:n])
	}
}

// operator makes what the tool nsc would: a server's config that demands credentials, and a door's.
func operator() (serverConfig string, credentials []byte) {
	signer, system := fixture.Must(nkeys.CreateOperator()), fixture.Must(nkeys.CreateAccount())
	doors, door := fixture.Must(nkeys.CreateAccount()), fixture.Must(nkeys.CreateUser())
	id := func(key nkeys.KeyPair) string { return fixture.Must(key.PublicKey()) }
	sign := func(claims jwt.Claims) string { return fixture.Must(claims.Encode(signer)) }
	account := jwt.NewAccountClaims(id(doors))
	account.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit}
	serverConfig = fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {%[2]s: %q, %s: %q}",
		sign(jwt.NewOperatorClaims(id(signer))), id(system), sign(jwt.NewAccountClaims(id(system))), id(doors), sign(account))
	return serverConfig, fixture.Must(jwt.FormatUserConfig(fixture.Must(jwt.NewUserClaims(id(door)).Encode(doors)), fixture.Must(door.Seed())))
}
