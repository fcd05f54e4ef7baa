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
	"mien/internal/service/pam"
)

// heartbeat lets the PAM module tell a long attempt from a hung daemon.
const heartbeat = 500 * time.Millisecond

// login answers the PAM module, in lines that C reads without a parser. GET
// says whether the camera is worth offering, and POST opens it.
func (x *exchange) login() (any, error) {
	query := x.r.URL.Query()
	account, service := query.Get("account"), query.Get("service")
	client := pam.ClientOf(service, pam.Messages(query.Get("messages")))
	if !x.caller.Admin && account != x.caller.Account {
		return nil, errOwnAccountOnly
	}
	x.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	level := client.Liveness(api.Liveness(query.Get("liveness")), x.Logins.Lockers(account), x.Daemon.Offers(api.Passive) == nil)
	obstacle := x.Daemon.Obstacle(x.call(), account)
	if level == "" || x.Logins.Faces(account) == nil || obstacle != "" && obstacle != api.LockedOut {
		return nil, x.say("unavailable")
	}
	if err := x.local(func(ctx context.Context) error { return x.caller.LocalLogin(ctx, account, client.Elevates) }); err != nil {
		return nil, err
	}
	switch {
	case x.r.Method == http.MethodPost:
		return nil, x.say(x.attemptLogin(account, service, client, level))
	case client.OneAnswer: // also during a lock, or the Enter that was meant for the face would count as a wrong password
		return nil, x.say("once " + client.Prompt())
	case obstacle != "":
		return nil, x.say(lastWord(client, obstacle))
	}
	return nil, x.say("ready " + client.Prompt())
}

var endings = map[api.Reason]struct{ text, word string }{
	api.NoFace:    {"No face was seen", "denied"},
	api.NotLive:   {"Face not accepted", "denied"},
	api.NoMatch:   {"Face not accepted", "denied"},
	api.LockedOut: {"Face login is locked for a while", "locked"},
	api.TooDark:   {"It is too dark, or the camera is covered", "unavailable"},
	api.NoCamera:  {"The camera is not available", "unavailable"},
	api.Busy:      {"The camera is busy", "unavailable"},
}

func lastWord(client pam.Client, reason api.Reason) string {
	ending, known := endings[reason]
	if !known || client.Messages == pam.Unseen {
		return cmp.Or(ending.word, "unavailable")
	}
	return "tell " + ending.text + "\n" + ending.word
}

func (x *exchange) attemptLogin(account, service string, client pam.Client, level api.Liveness) (lastLines string) {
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
	call.Service, call.AtOnce, call.Prompt = service, client.Messages == pam.Queued, func(p api.Prompt) {
		if p.Action != "" && level == api.Challenge {
			say("ask " + p.Text)
		} else if client.Messages == pam.Shown { // in a queue, advice would hold the challenge up
			say("tell " + p.Text)
		}
	}
	call.Prompt(api.Prompt{Text: "Look at the camera"})
	decided := make(chan api.Verdict)
	go func() {
		verdict, _ := x.Daemon.Attempt(x.r.Context(), call, api.AttemptRequest{Name: account, Liveness: level}) // after an error it has no reason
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
			return lastWord(client, verdict.Reason)
		}
	}
}

func (x *exchange) setLockers() (any, error) {
	var choice api.LockerChoice
	if err := x.readNamed(&choice, &choice.Account); err != nil {
		return nil, err
	}
	if err := x.Daemon.Offers(api.Passive); choice.Passive && err != nil {
		return nil, api.Invalid(err)
	}
	if err := x.Logins.SetLockers(choice.Account, choice.Passive); err != nil {
		return nil, err
	}
	x.Events.Publish(api.Event{Kind: api.Amended, By: x.caller.String(), Person: choice.Account, Text: fmt.Sprint("passive at screen lockers: ", choice.Passive)})
	return choice, nil
}

func (x *exchange) say(lines string) error {
	return x.send(func() error {
		_, err := fmt.Fprintln(x.w, lines)
		return err
	})
}
