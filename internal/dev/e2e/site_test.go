package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/jwt/v2"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
	"github.com/nats-io/nkeys"

	"mien/api"
	"mien/enroll"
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
	return startSiteBy(t, cluster.Start, serverConfig)
}

func startSiteBy(t *testing.T, start func(program, dir, extra string) (*cluster.Cluster, error), serverConfig string) *site {
	dir := t.TempDir()
	c := fixture.Must(start(filepath.Join(fixture.Root(), "build/nats/usr/sbin/nats-server"), dir, serverConfig))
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
	return s.serverAt(s.URL(), options...)
}

func (s *site) serverAt(url string, options ...nats.Option) jetstream.JetStream {
	conn := fixture.Must(nats.Connect(url, options...))
	s.t.Cleanup(conn.Close)
	return fixture.Must(jetstream.New(conn))
}

// cable joins a door to one server.
func (s *site) cable(server int) *cluster.Cable {
	cable := fixture.Must(cluster.NewCable(s.Addresses[server]))
	s.t.Cleanup(cable.Close)
	return cable
}

func (s *site) bucket() jetstream.KeyValue {
	return fixture.Must(s.server().KeyValue(s.t.Context(), "mien-people"))
}

// crowd gives a door that is stopped many copies of one person's record, and returns all names.
func (d *daemon) crowd(of string, count int) []string {
	vault := fixture.Must(enroll.NewVault(fixture.Read(d.state("key"))))
	record, names := fixture.Must(vault.OpenRecord(of, fixture.Read(d.record(of)))), []string{of}
	for i := range count {
		name := fmt.Sprintf("%s%04d", of, i)
		fixture.Write(d.record(name), fixture.Must(vault.SealRecord(name, record)))
		names = append(names, name)
	}
	return names
}

// events returns the recent ones of a kind.
func (d *daemon) events(kind api.EventKind) []api.Event {
	d.t.Helper()
	return slices.DeleteFunc(decoded[[]api.Event](d.curl("history").exits(0)), func(e api.Event) bool { return e.Kind != kind })
}

// operator makes what the tool nsc would: a server's config that demands credentials, and a door's.
func operator() (serverConfig string, credentials []byte) {
	signer, system := fixture.Must(nkeys.CreateOperator(nkeys.AlgEd25519)), fixture.Must(nkeys.CreateAccount(nkeys.AlgEd25519))
	doors, door := fixture.Must(nkeys.CreateAccount(nkeys.AlgEd25519)), fixture.Must(nkeys.CreateUser(nkeys.AlgEd25519))
	id := func(key nkeys.KeyPair) string { return fixture.Must(key.PublicKey()) }
	sign := func(claims jwt.Claims) string { return fixture.Must(claims.Encode(signer)) }
	account := jwt.NewAccountClaims(id(doors))
	account.Limits.JetStreamLimits = jwt.JetStreamLimits{DiskStorage: jwt.NoLimit, Streams: jwt.NoLimit, Consumer: jwt.NoLimit}
	serverConfig = fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload {%[2]s: %q, %s: %q}",
		sign(jwt.NewOperatorClaims(id(signer))), id(system), sign(jwt.NewAccountClaims(id(system))), id(doors), sign(account))
	return serverConfig, fixture.Must(jwt.FormatUserConfig(fixture.Must(jwt.NewUserClaims(id(door)).Encode(doors)), fixture.Must(door.Seed())))
}
