package door

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/url"
	"os"
	"path/filepath"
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

// A broker passes the doors' events and states on to MQTT while it is connected, and its commands to the doors.
// It drops events while it is not.
type broker struct {
	*config.MQTT
	topics
	served        *Doors
	bus           *events.Bus
	events        <-chan api.Event
	announcedFile string

	link     atomic.Pointer[link] // nil while there is no connection
	echoes   sync.Map             // of chan struct{}, by the payload that is awaited
	greet    chan struct{}        // holds one, and is never closed
	requests chan request         // is never closed
	tried    chan struct{}        // closed once a connection has worked or failed
	noteTry  func()
}

func newBroker(ctx context.Context, served *Doors, c config.Config) *broker {
	host, _ := os.Hostname()
	b := &broker{
		MQTT: c.MQTT, topics: topics{cmp.Or(c.MQTT.Topic, "mien/"+slug(host)), c.Doors, c.MQTT.Commands}, served: served, bus: served.Events,
		events: served.Events.Subscribe(ctx, passedOn), announcedFile: filepath.Join(c.StateDir, "discovery.json"),
		greet: make(chan struct{}, 1), requests: make(chan request, maxRequests), tried: make(chan struct{}),
	}
	b.noteTry = sync.OnceFunc(func() { close(b.tried) })
	return b
}

// passedOn leaves out openings, which the door has delivered before they are events.
func passedOn(e api.Event) bool { return e.Door != "" && e.Kind != api.Opened }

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

// note sets a fault, unless it may be that of the connection or of a stop.
func (b *broker) note(ctx context.Context, l *link, subject string, err error) {
	if ctx.Err() == nil && b.link.Load() == l {
		b.bus.SetFault(subject, err)
	}
}

func (b *broker) run(ctx context.Context) {
	for _, subject := range []string{"mqtt", "mqtt discovery", "mqtt state", "mqtt commands"} {
		defer b.bus.SetFault(subject, nil)
	}
	var obeying sync.WaitGroup
	defer obeying.Wait()
	obeying.Go(func() { b.obey(ctx) })
	connection, err := b.connect(ctx)
	for ; err != nil; connection, err = b.connect(ctx) { // a file may yet turn up
		if b.fault(err); !parallel.Pause(ctx) {
			return
		}
	}
	// The tick clears a name that has had its time, and tries again what has failed.
	changed, tick := b.served.Changed(), time.Tick(time.Minute)
	update := func() {
		changed = b.served.Changed()
		if l := b.link.Load(); l != nil && l.greeted {
			b.note(ctx, l, "mqtt state", b.sendStates(ctx, l))
		}
	}
	for {
		select {
		case <-b.greet:
			if l := b.link.Load(); l != nil {
				_ = l.subscribe(ctx, b.subscriptions()) // mien works with an account that may only write
				b.note(ctx, l, "mqtt commands", l.subscribe(ctx, b.commandSubscriptions()))
				b.note(ctx, l, "mqtt discovery", b.announce(ctx, l))
				l.greeted = true
			}
			b.noteTry()
		case <-changed:
			update()
		case <-tick:
			update()
		case event, open := <-b.events:
			if l := b.link.Load(); !open {
				b.events = b.bus.Subscribe(ctx, passedOn)
			} else if message := b.message(event); message != nil && l != nil && event.Time.After(l.since) && time.Since(event.Time) < grantLife {
				_ = l.publish(ctx, message) // the connection reports its own faults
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
		OnConnectionUp: func(connection *autopaho.ConnectionManager, welcome *paho.Connack) {
			b.clearDoorFaults()
			b.link.Store(newLink(connection, welcome))
			b.bus.SetFault("mqtt", nil)
			parallel.Wake(b.greet)
		},
		OnConnectionDown: func() bool {
			b.link.Store(nil)
			b.fault(errLost)
			return true
		},
		ClientID:          "mien" + rand.Text()[:16],
		OnPublishReceived: []func(paho.PublishReceived) (bool, error){b.receive},
	})
}

func (b *broker) receive(received paho.PublishReceived) (bool, error) {
	payload := string(received.Packet.Payload)
	if echo, awaited := b.echoes.Load(payload); awaited {
		parallel.Wake(echo.(chan struct{}))
	} else if received.Packet.Topic == assistantStatus && payload == "online" {
		parallel.Wake(b.greet)
	} else {
		b.takeCommand(received.Packet)
	}
	return true, nil
}

func backoff(failures int) time.Duration { return time.Duration(min(failures, 2)) * retryAfter }
