package fleet

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"mien/config"
	"mien/internal/support/parallel"
)

const (
	patience = 3 * time.Second
	// transferPatience is for a request that carries a record.
	transferPatience = 15 * time.Second
)

// A link is the connection to the cluster, which mends itself.
type link struct {
	jetstream.JetStream
	settings *config.Fleet
	// dropped is told when the connection is lost. It holds one, and is never closed.
	dropped chan struct{}
	fault   atomic.Pointer[error]
	// up does not wait for the connection's lock, which is held while it dials.
	up atomic.Bool
}

func connect(settings *config.Fleet) (*link, error) {
	l := &link{settings: settings, dropped: make(chan struct{}, 1)}
	secure, tlsErr := settings.Load()
	password, err := settings.Password()
	if err = errors.Join(tlsErr, err); err != nil {
		return nil, err
	}
	note := func(_ *nats.Conn, err error) { l.fault.Store(&err) }
	options := []nats.Option{
		nats.Name("mien " + nodeName(settings)), nats.UserInfo(settings.Username, password),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.ReconnectWait(time.Second),
		nats.PingInterval(5 * time.Second), nats.FlusherTimeout(transferPatience),
		nats.ReconnectBufSize(-1), // what is unsent is in the ledger and the outbox
		nats.ReconnectErrHandler(note), nats.ErrorHandler(func(conn *nats.Conn, _ *nats.Subscription, err error) { note(conn, err) }),
		nats.DisconnectErrHandler(func(conn *nats.Conn, err error) {
			note(conn, err)
			l.up.Store(false)
			parallel.Wake(l.dropped)
		}),
	}
	if settings.TLS != (config.TLS{}) {
		options = append(options, nats.Secure(secure))
	}
	if settings.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(settings.CredentialsFile))
	}
	conn, err := nats.Connect(settings.URL, options...)
	if err != nil {
		return nil, err
	}
	l.JetStream, err = jetstream.New(conn)
	return l, err
}

// down returns why there is no connection, or nil if there is one.
func (l *link) down() error {
	if l.up.Store(l.Conn().IsConnected()); l.up.Load() {
		return nil
	}
	cause := cmp.Or(l.Conn().LastError(), *cmp.Or(l.fault.Load(), new(error)), nats.ErrNoServers)
	if failure, ok := errors.AsType[*net.OpError](cause); ok {
		cause = failure.Err // without the addresses, which would make each try a new fault
	}
	return fmt.Errorf("there is no connection: %w", cause)
}

func (l *link) replicas() int {
	if l.Conn().ConnectedClusterName() == "" {
		return cmp.Or(l.settings.Replicas, 1)
	}
	return cmp.Or(l.settings.Replicas, 3)
}
