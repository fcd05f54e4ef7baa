package server

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"mien/api"
	"mien/internal/service/caller"
	"mien/internal/service/cameras"
	"mien/internal/service/daemon"
	"mien/internal/service/door"
	"mien/internal/service/eventlog"
	"mien/internal/service/events"
	"mien/internal/service/fleet"
	"mien/internal/service/health"
	"mien/internal/service/login"
	"mien/internal/service/people"
	"mien/internal/service/settings"
	"mien/internal/service/web"
)

// An access says who may make a call.
type access string

const (
	rootOnly     access = "root" // and the daemon's own user
	socketAdmins access = "socket-admins"
	admins       access = "admins"      // on the socket or the web page
	ownAccount   access = "own-account" // administrators, and anyone at this machine about themselves
	kiosks       access = "kiosks"      // and administrators
	monitors     access = "monitors"    // likewise
	joiners      access = "joiners"     // the holders of an invitation
	everyone     access = "everyone"
)

// routes, with rights, is the one place that says who may call what.
var routes = []struct {
	pattern string
	access  access
	handle  func(*exchange) (reply any, err error)
}{
	{"POST /v1/verify", ownAccount, (*exchange).verify},
	{"POST /v1/identify", admins, (*exchange).identify},
	{"POST /v1/enroll", admins, (*exchange).enroll},
	{"POST /v1/import", admins, (*exchange).importMembers},
	{"POST /v1/invitations", admins, (*exchange).invitePerson},
	{"POST /v1/join", joiners, (*exchange).join},
	{"GET /v1/applications", admins, (*exchange).applications},
	{"POST /v1/applications/{name}", admins, (*exchange).approve},
	{"DELETE /v1/applications/{name}", admins, (*exchange).decline},
	{"POST /v1/unlock", admins, (*exchange).unlock},
	{"GET /v1/people", admins, (*exchange).people},
	{"GET /v1/people/{name}", admins, (*exchange).dossier},
	{"DELETE /v1/people/{name}", admins, (*exchange).remove},
	{"POST /v1/people/{name}", admins, (*exchange).update},
	{"GET /v1/login", ownAccount, (*exchange).login},
	{"POST /v1/login", ownAccount, (*exchange).login},
	{"POST /v1/login/lockers", rootOnly, (*exchange).setLockers},
	{"GET /v1/backup", rootOnly, (*exchange).backup},
	{"POST /v1/restore", rootOnly, (*exchange).restore},
	{"POST /v1/fleet/leave", rootOnly, (*exchange).leaveFleet},
	{"GET /v1/status", admins, (*exchange).status},
	{"GET /v1/health", admins, (*exchange).health},
	{"POST /v1/doctor", admins, (*exchange).doctor},
	{"GET /v1/events", admins, (*exchange).events},
	{"GET /v1/history", admins, (*exchange).history},
	{"GET /v1/log", admins, (*exchange).log},
	{"GET /v1/doors/states", admins, (*exchange).doorStates},
	{"POST /v1/doors/command", admins, (*exchange).commandDoor},
	{"POST /v1/doors/pair", admins, (*exchange).pairDoor},
	{"POST /v1/doors/check", admins, (*exchange).checkDoor},
	{"GET /v1/doors", kiosks, (*exchange).doors},
	{"GET /v1/doors/events", kiosks, (*exchange).doorEvents},
	{"GET /v1/doors/screen", kiosks, (*exchange).screen},
	{"GET /v1/picture", kiosks, (*exchange).picture},
	{"GET /v1/metrics", monitors, (*exchange).metrics},
	{"POST /v1/links", socketAdmins, (*exchange).invite},
	{"DELETE /v1/links", socketAdmins, (*exchange).revoke},
	{"GET /v1/tokens", socketAdmins, (*exchange).tokens},
	{"POST /v1/tokens", socketAdmins, (*exchange).addToken},
	{"DELETE /v1/tokens/{name}", socketAdmins, (*exchange).revokeToken},
	{"GET /v1/openapi.yaml", everyone, (*exchange).openAPI},
}

// rights says which also lets a token make a call.
var rights = map[string]api.Right{
	"POST /v1/verify":      api.MayVerify,
	"GET /v1/doors/states": api.MayCommand, "POST /v1/doors/command": api.MayCommand,
	"GET /v1/log": api.MayReadLog,
}

// parameters lists what a path takes in its query.
var parameters = map[string][]string{
	"/v1/log":     {"since", "until", "door", "person", "result", "before", "limit"},
	"/v1/login":   {"account", "service", "liveness", "messages"},
	"/v1/picture": {"camera"},
	"/v1/restore": {"removed"},

	"/v1/doors/screen": {"door"},
}

// checkQuery keeps a caller from trusting a filter or an option that does nothing.
func checkQuery(r *http.Request) error {
	for name := range r.URL.Query() {
		if !slices.Contains(parameters[r.URL.Path], name) {
			return api.Invalid(fmt.Errorf("%s takes no parameter called %q", r.URL.Path, name))
		}
	}
	return nil
}

func (a access) check(c caller.Caller, right api.Right) error {
	onSocket := c.Role == ""
	switch {
	case a == everyone, c.Root, slices.Contains(c.Rights, right),
		c.Admin && a != rootOnly && (a != socketAdmins || onSocket),
		a == ownAccount && onSocket, a == kiosks && c.Role == api.Kiosk, a == monitors && c.Role == api.Monitor,
		a == joiners && c.Role == api.Joiner:
		return nil
	case !onSocket:
		return api.Forbidden("this credential may not do that")
	case a == rootOnly:
		return api.Forbidden("only root may do that: use sudo")
	}
	return errAdminsOnly
}

// Services are what the API offers.
type Services struct {
	Settings *settings.Live
	Events   *events.Bus
	Daemon   *daemon.Daemon
	People   *people.Service
	Fleet    *fleet.Fleet
	Logins   *login.Rights
	Cameras  *cameras.Pool
	Health   *health.Monitor
	Doors    *door.Doors
	Log      *eventlog.Log
	Site     *web.Site
	Metrics  http.Handler
}

func (s Services) handler(identify func(*http.Request) (caller.Caller, error)) http.Handler {
	mux := http.NewServeMux()
	for _, route := range routes {
		mux.HandleFunc(route.pattern, func(w http.ResponseWriter, r *http.Request) {
			x := &exchange{Services: s, w: w, r: r}
			defer x.closeUploads()
			var err error
			if x.caller, err = identify(r); err == nil {
				err = cmp.Or(route.access.check(x.caller, rights[route.pattern]), checkQuery(r))
			}
			if err != nil {
				x.finish(nil, err)
			} else {
				x.finish(route.handle(x))
			}
		})
	}
	return mux
}

// ForTheSite is the API for those whom the web site has signed in.
func (s Services) ForTheSite() http.Handler {
	return s.handler(func(r *http.Request) (caller.Caller, error) {
		session := web.SessionOf(r)
		if token := session.Token; token != nil {
			return caller.Caller{Account: token.Name + " (token)", Role: session.Role, Rights: token.Rights}, nil
		}
		return caller.Caller{Account: session.By + " (web)", Role: session.Role, Door: session.Door, Admin: session.Role == api.Admin}, nil
	})
}

// forTheSocket goes by the account, unless a call has a token.
func (s Services) forTheSocket() http.Handler {
	byAccount, byToken := s.handler(identifyPeer), s.Site.SignedIn(s.ForTheSite())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" {
			byAccount.ServeHTTP(w, r)
		} else {
			byToken.ServeHTTP(w, r)
		}
	})
}
