package server

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"mien/api"
	"mien/config"
)

func (x *exchange) doors() (any, error) {
	doors := []api.Door{}
	for _, door := range x.Settings.Config().Doors {
		if x.caller.Sees(door.Name) {
			doors = append(doors, api.Door{Name: door.Name, Camera: door.Camera})
		}
	}
	return doors, nil
}

// screen sends what a door's screen must show: at once, at each change, and as a heartbeat.
func (x *exchange) screen() (any, error) {
	const lookEvery, heartbeat = 25 * time.Millisecond, time.Second
	door := cmp.Or(x.r.URL.Query().Get("door"), x.caller.Door)
	if !x.caller.Sees(door) {
		return nil, api.Forbidden("this kiosk is bound to another door")
	}
	var sent api.Screen
	var sentAt time.Time
	for looks := time.Tick(lookEvery); x.r.Context().Err() == nil; <-looks {
		if now := x.Doors.Screen(door); now != sent || time.Since(sentAt) >= heartbeat {
			if err := x.stream(now); err != nil {
				return nil, err
			}
			sent, sentAt = now, time.Now()
		}
	}
	return nil, nil
}

// doorEvents holds only what a screen in public may show.
func (x *exchange) doorEvents() (any, error) {
	wanted := func(e api.Event) bool {
		return e.Door != "" && x.caller.Sees(e.Door) && (e.Kind == api.Prompted || e.Kind == api.Decided)
	}
	return x.follow(wanted, func(e api.Event) api.Event {
		shown := api.Event{Time: e.Time, Kind: e.Kind, Door: e.Door, Text: e.Text, Action: e.Action}
		if e.Verdict != nil {
			shown.Verdict = new(api.NewVerdict(e.Verdict.Reason, ""))
			if e.Verdict.Result == api.Granted {
				shown.Person = e.Person
			}
		}
		return shown
	})
}

func (x *exchange) picture() (any, error) {
	camera := x.r.URL.Query().Get("camera")
	if !x.caller.Admin && !slices.ContainsFunc(x.Settings.Config().Doors, func(d config.Door) bool { return d.Camera == camera && x.caller.Sees(d.Name) }) {
		return nil, api.Forbidden("a kiosk sees only the cameras of its doors")
	}
	settings, err := new(x.Settings.Config()).Camera(camera)
	if err != nil {
		return nil, err
	}
	picture, err := x.Cameras.Picture(x.r.Context(), settings)
	if err != nil {
		return nil, err
	}
	return nil, x.sendFile("image/jpeg", picture)
}

func (x *exchange) invite() (any, error) {
	var request api.LinkRequest
	if err := x.read(&request); err != nil {
		return nil, err
	}
	if request.Role == api.Joiner || request.Person != "" {
		return nil, api.Invalid(errors.New("a link for a person comes from /v1/invitations"))
	}
	return x.Site.Invite(request, x.caller.String())
}

func (x *exchange) revoke() (any, error) { return struct{}{}, x.Site.Revoke(x.caller.String()) }
