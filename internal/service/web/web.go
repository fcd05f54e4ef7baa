// Package web serves the kiosk and admin pages, and lets those who have a credential through to the API.
package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/net/netutil"

	"mien/api"
	"mien/config"
	"mien/internal/service/events"
	"mien/internal/service/settings"
	"mien/internal/support/parallel"
)

const sessionsFault = "web sessions"

// A Site is safe for concurrent use.
type Site struct {
	settings *settings.Live
	events   *events.Bus
	sessions *sessions
	address  atomic.Pointer[string] // for links; nil while it is not served
	wording  atomic.Pointer[wording]
}

// New returns a site that is served once it Runs and the config asks for it.
func New(live *settings.Live, bus *events.Bus) *Site {
	sessions, err := openSessions(filepath.Join(live.Config().StateDir, "sessions.json"))
	if err != nil {
		bus.Report(err)
	}
	s := &Site{settings: live, events: bus, sessions: sessions}
	s.readTexts()
	return s
}

// Run serves the pages, and calls to the given API, until the context ends.
func (s *Site) Run(ctx context.Context, calls http.Handler) {
	var work sync.WaitGroup
	defer work.Wait()
	work.Go(func() {
		for ; ctx.Err() == nil; parallel.Pause(ctx) {
			s.readTexts()
			s.events.SetFault(sessionsFault, s.sessions.retrySave())
		}
	})
	settings.Follow(ctx, s.settings, func(c config.Config) *config.Web { return c.Web }, func(ctx context.Context, settings *config.Web) {
		defer s.events.SetFault("web", nil)
		for settings != nil && ctx.Err() == nil {
			if err := s.serve(ctx, settings, calls); ctx.Err() == nil {
				s.events.SetFault("web", err)
			}
			parallel.Pause(ctx)
		}
	})
}

// readTexts puts the site's file in force, or else English.
func (s *Site) readTexts() {
	var path string
	if web := s.settings.Config().Web; web != nil {
		path = web.KioskTexts
	}
	words, err := loadWording(path)
	s.wording.Store(&words)
	s.events.SetFault("kiosk texts", err)
}

func (s *Site) serve(ctx context.Context, settings *config.Web, calls http.Handler) error {
	if _, err := settings.Load(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", settings.Listen)
	if err != nil {
		return err
	}
	s.address.Store(new(address(settings, listener.Addr())))
	defer s.address.Store(nil)
	s.events.SetFault("web", nil)
	if settings.Cert != "" {
		// Read at each handshake, so that a renewed certificate needs no restart.
		listener = tls.NewListener(listener, &tls.Config{GetConfigForClient: func(*tls.ClientHelloInfo) (*tls.Config, error) { return settings.Load() }})
	}
	server := &http.Server{
		Handler: s.handler(calls), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 5 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 16 << 10,
		ErrorLog: log.New(io.Discard, "", 0), // or any passer-by could fill the audit log with handshakes
	}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	return server.Serve(netutil.LimitListener(listener, 256))
}

func address(settings *config.Web, listening net.Addr) string {
	host, _, _ := net.SplitHostPort(settings.Listen)
	_, port, _ := net.SplitHostPort(listening.String())
	if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
		host, _ = os.Hostname()
	}
	scheme := map[bool]string{false: "http://", true: "https://"}[settings.Cert != ""]
	return cmp.Or(strings.TrimSuffix(settings.URL, "/"), scheme+net.JoinHostPort(host, port))
}

// Invite returns a credential for a role. Its secret follows a #, and so is in no request line.
func (s *Site) Invite(request api.LinkRequest, by string) (link api.Link, err error) {
	role, c, address := request.Role, s.settings.Config(), s.address.Load()
	switch {
	case role != api.Admin && role != api.Kiosk && role != api.Monitor && role != api.Joiner:
		return link, api.Invalid(fmt.Errorf("there is no role called %q", role))
	case request.Door != "" && role != api.Kiosk:
		return link, api.Invalid(errors.New("only a kiosk can be bound to a door"))
	case request.Door != "" && c.Door(request.Door) == nil:
		return link, api.Invalid(fmt.Errorf("there is no door called %q", request.Door))
	case c.Web == nil:
		return link, api.Invalid(errors.New(`the web page is off: add [web] and listen = "127.0.0.1:8465" to the config`))
	case address == nil:
		return link, &api.Error{Message: "the web page is not being served: see mien doctor", Status: http.StatusServiceUnavailable}
	}
	s.events.Publish(api.Event{Kind: api.Invited, By: by, Door: request.Door, Person: request.Person, Text: string(role)})
	token, expires, err := s.sessions.invite(request, by)
	s.events.SetFault(sessionsFault, err)
	if role == api.Monitor {
		token, _, err = s.sessions.redeem(token, "")
		return api.Link{URL: *address + "/v1/metrics", Token: token}, err
	}
	return api.Link{URL: *address + "/" + string(role) + "#" + token, Expires: expires}, nil
}

// Revoke ends every link and session, and the calls that they have under way.
func (s *Site) Revoke(by string) error {
	s.events.Publish(api.Event{Kind: api.Revoked, By: by, Text: "all web credentials"})
	return s.sessions.revokeAll()
}
