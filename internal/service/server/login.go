package server

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"mien/api"
	"mien/enroll"
)

// heartbeat lets the PAM module tell a long attempt from a hung daemon.
const heartbeat = 500 * time.Millisecond

// elevating are the PAM services that a script may start while the owner sits there.
var elevating = []string{"sudo", "sudo-i", "su", "su-l", "polkit-1", "doas", "runuser", "runuser-l", "systemd-run0"}

// login answers the PAM module, in lines that C reads without a parser. GET
// says whether the camera is worth offering, and POST opens it.
func (x *exchange) login() (any, error) {
	query := x.r.URL.Query()
	account, service := query.Get("account"), query.Get("service")
	elevates := slices.Contains(elevating, service)
	if !x.caller.Admin && account != x.caller.Account {
		return nil, errOwnAccountOnly
	}
	x.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	obstacle := x.Daemon.Obstacle(x.call(), account)
	if x.Logins.Faces(account) == nil || obstacle != "" && obstacle != api.LockedOut {
		return nil, x.say("unavailable")
	}
	if err := x.local(func(ctx context.Context) error { return x.caller.LocalLogin(ctx, account, elevates) }); err != nil {
		return nil, err
	}
	if x.r.Method != http.MethodPost {
		return nil, x.say(cmp.Or(lastWords[obstacle], "ready"))
	}
	liveness := api.Challenge
	if api.Liveness(query.Get("liveness")) == api.Passive && !elevates && x.Daemon.Offers(api.Passive) == nil {
		liveness = api.Passive
	}
	return nil, x.say(x.attemptLogin(account, service, liveness))
}

var lastWords = map[api.Reason]string{
	api.NoFace:    "tell No face was seen\ndenied",
	api.NotLive:   "tell Face not accepted\ndenied",
	api.NoMatch:   "tell Face not accepted\ndenied",
	api.LockedOut: "tell Face login is locked for a while\nlocked",
	api.TooDark:   "tell It is too dark, or the camera is covered\nunavailable",
	api.NoCamera:  "tell The camera is not available\nunavailable",
	api.Busy:      "tell The camera is busy\nunavailable",
}

func (x *exchange) attemptLogin(account, service string, liveness api.Liveness) (lastWord string) {
	var saying sync.Mutex
	say := func(line string) {
		saying.Lock()
		defer saying.Unlock()
		_ = x.say(line) // a failed write cancels the request
	}
	call := x.call()
	faces := x.Logins.Faces(account)
	call.Faces = faces
	call.Objection = func(person *enroll.Entry) api.Reason {
		if person != nil && (faces == nil || !slices.Equal(x.Logins.Faces(account), faces)) {
			return api.NotAllowed
		}
		return ""
	}
	call.Service, call.Prompt = service, func(p api.Prompt) {
		if p.Action != "" && liveness == api.Challenge {
			say("ask " + p.Text)
		} else {
			say("tell " + p.Text)
		}
	}
	say("tell Look at the camera")
	decided := make(chan api.Verdict)
	go func() {
		verdict, _ := x.Daemon.Attempt(x.r.Context(), call, api.AttemptRequest{Name: account, Liveness: liveness}) // after an error it has no reason
		decided <- verdict
	}()
	for beats := time.Tick(heartbeat); ; {
		select {
		case <-beats:
			say("")
		case verdict := <-decided:
			if verdict.Reason == api.Match {
				return "granted " + verdict.Person
			}
			return cmp.Or(lastWords[verdict.Reason], "unavailable")
		}
	}
}

func (x *exchange) say(lines string) error {
	return x.send(func() error {
		_, err := fmt.Fprintln(x.w, lines)
		return err
	})
}
