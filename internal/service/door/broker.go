package door

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/eclipse/paho.golang/autopaho"
	"github.com/eclipse/paho.golang/paho"

	"mien/api"
	"mien/config"
	"mien/internal/service/events"
	"mien/internal/support/parallel"
)

const brokerPatience = 3 * time.Second

// A broker passes the doors' events on to MQTT while it is connected, and drops them while it is not.
type broker struct {
	*config.MQTT
	topics
	bus    *events.Bus
	events <-chan api.Event

	connected atomic.Pointer[time.Time] // since when
	announce  chan struct{}             // holds one, and is never closed
	tried     chan struct{}             // closed once a connection has worked or failed
	noteTry   func()
}

func newBroker(ctx context.Context, bus *events.Bus, c config.Config) *broker {
	host, _ := os.Hostname()
	b := &broker{
		MQTT: c.MQTT, topics: topics{cmp.Or(c.MQTT.Topic, "mien/"+slug(host)), c.Doors}, bus: bus,
		events:   bus.Subscribe(ctx, ofADoor),
		announce: make(chan struct{}, 1), tried: make(chan struct{}),
	}
	b.noteTry = sync.OnceFunc(func() { close(b.tried) })
	return b
}

func ofADoor(e api.Event) bool { return e.Door != "" }

// awaitFirstTry keeps somebody who stands at the door as it starts from being granted into the void.
func (b *broker) awaitFirstTry(ctx context.Context) {
	select {
	case <-b.tried:
	case <-ctx.Done():
	case <-time.After(retryAfter):
	}
}

func (b *broker) fault(err error) {
	b.bus.SetFault("mqtt", err)
	b.noteTry()
}

func (b *broker) run(ctx context.Context) {
	defer b.bus.SetFault("mqtt", nil)
	connection, err := b.connect(ctx)
	for ; err != nil; connection, err = b.connect(ctx) { // a file may yet turn up
		if b.fault(err); !parallel.Pause(ctx) {
			return
		}
	}
	send := func(messages ...*paho.Publish) {
		for _, message := range messages {
			prompt, cancel := context.WithTimeout(ctx, brokerPatience)
			_, _ = connection.Publish(prompt, message) // the connection reports its own faults
			cancel()
		}
	}
	for {
		select {
		case <-b.announce:
			send(b.announcements()...)
			b.noteTry()
		case event, open := <-b.events:
			if since := b.connected.Load(); !open {
				b.events = b.bus.Subscribe(ctx, ofADoor)
			} else if since != nil && event.Time.After(*since) && time.Since(event.Time) < grantLife {
				send(b.messages(event)...)
			}
		case <-ctx.Done():
			select {
			case <-connection.Done():
			case <-time.After(brokerPatience / 6):
			}
			return
		}
	}
}

func (b *broker) connect(ctx context.Context) (*autopaho.ConnectionManager, error) {
	server, _ := url.Parse(b.URL) // the config has checked it
	if server.Port() == "" {
		server.Host = net.JoinHostPort(server.Hostname(), map[string]string{"mqtt": "1883", "mqtts": "8883"}[server.Scheme])
	}
	secure, tlsErr := b.Load()
	password, err := b.Password()
	if err = errors.Join(tlsErr, err); err != nil {
		return nil, err
	}
	user := cmp.Or(server.User, url.UserPassword(b.Username, password))
	password, _ = user.Password()
	server.User = nil  // errors name the server
	const withWill = 4 // the reason for a disconnection that has the broker send the will
	return autopaho.NewConnection(ctx, autopaho.ClientConfig{
		ServerUrls: []*url.URL{server}, TlsCfg: secure, ConnectUsername: user.Username(), ConnectPassword: []byte(password),
		KeepAlive: 10, CleanStartOnInitialConnection: true, ConnectTimeout: brokerPatience, ReconnectBackoff: backoff,
		WillMessage:             &paho.WillMessage{Topic: b.availability(), Payload: []byte("offline"), Retain: true},
		DisconnectPacketBuilder: func() *paho.Disconnect { return &paho.Disconnect{ReasonCode: withWill} },
		OnConnectError: func(err error) {
			if ctx.Err() == nil {
				b.fault(err)
			}
		},
		OnConnectionUp: func(connection *autopaho.ConnectionManager, _ *paho.Connack) {
			b.connected.Store(new(time.Now()))
			b.bus.SetFault("mqtt", nil)
			parallel.Wake(b.announce)
			go connection.Subscribe(ctx, &paho.Subscribe{Subscriptions: []paho.SubscribeOptions{{Topic: assistantStatus}}}) //nolint:errcheck // discovery is retained anyway
		},
		OnConnectionDown: func() bool {
			b.connected.Store(nil)
			b.fault(errors.New("the connection to the broker is lost"))
			return true
		},
		ClientConfig: paho.ClientConfig{
			ClientID: "mien" + rand.Text()[:16],
			OnPublishReceived: []func(paho.PublishReceived) (bool, error){func(received paho.PublishReceived) (bool, error) {
				if string(received.Packet.Payload) == "online" {
					parallel.Wake(b.announce)
				}
				return true, nil
			}},
		},
	})
}

func backoff(failures int) time.Duration { return time.Duration(min(failures, 2)) * retryAfter }
