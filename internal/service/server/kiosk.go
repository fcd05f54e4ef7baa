package server

import (
	"slices"

	"mien/api"
	"mien/config"
)

func (x *exchange) doors() (any, error) {
	doors := []api.Door{}
	for _, door := range x.Settings.Config().Doors {
		doors = append(doors, api.Door{Name: door.Name, Camera: door.Camera})
	}
	return doors, nil
}

// doorEvents holds only what a screen in public may show.
func (x *exchange) doorEvents() (any, error) {
	return x.follow(func(e api.Event) bool { return e.Door != "" && (e.Kind == api.Prompted || e.Kind == api.Decided) }, func(e api.Event) api.Event {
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
	if !x.caller.Admin && !slices.ContainsFunc(x.Settings.Config().Doors, func(d config.Door) bool { return d.Camera == camera }) {
		return nil, api.Forbidden("a kiosk sees only the cameras of doors")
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
	return x.Site.Invite(request.Role, x.caller.String())
}

func (x *exchange) revoke() (any, error) { return struct{}{}, x.Site.Revoke(x.caller.String()) }
