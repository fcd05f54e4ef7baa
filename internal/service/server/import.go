package server

import (
	"context"
	"errors"

	"mien/api"
	"mien/internal/members"
	"mien/internal/service/daemon"
)

// importMembers serves the web page. The command line works through the other calls, and so has no limit on its photos.
func (x *exchange) importMembers() (any, error) {
	var request api.ImportRequest
	if err := x.read(&request); err != nil {
		return nil, err
	} else if len(x.uploads) == 0 {
		return nil, api.Invalid(errors.New("an import needs the list of members as its first file"))
	} else if x.caller.Role != "" && request.ConsentHow == "" {
		return nil, api.Invalid(errors.New("say how the members have agreed"))
	}
	photos := map[string]string{}
	for _, upload := range x.uploads[1:] {
		photos[upload.Name] = upload.Path
	}
	plan, err := members.NewPlan(x.r.Context(), site{x}, x.uploads[0].Path, photos)
	if err != nil {
		return nil, api.Invalid(err)
	} else if plan.ConsentHow = request.ConsentHow; request.DryRun {
		return plan.Result(), nil
	}
	return plan.Run(x.r.Context(), x.call().Prompt)
}

// A site is the gallery as one caller may change it.
type site struct{ x *exchange }

func (s site) People(context.Context) ([]api.Person, error) { return s.x.People.List(), nil }

func (s site) Enroll(ctx context.Context, request api.EnrollRequest, files ...string) (api.Person, error) {
	call := s.x.call()
	call.Uploads = []daemon.Upload{{Name: "the photo", Path: files[0]}}
	return s.x.People.Enroll(ctx, call, s.x.caller.Root, request)
}

func (s site) Update(_ context.Context, name string, request api.UpdateRequest) (api.Person, error) {
	return s.x.People.Update(s.x.caller.String(), name, request)
}

func (s site) Remove(_ context.Context, name string) (api.Person, error) {
	return api.Person{Name: name}, s.x.People.Remove(s.x.caller.String(), name)
}
