package daemon

import (
	"context"
	"time"

	"mien/api"
	"mien/enroll"
)

// LoginObstacle returns why no face can log in to an account now, or "" if one may.
func (d *Daemon) LoginObstacle(account string) api.Reason {
	switch entry := d.gallery.Roster().Find(account); {
	case !d.mayLogIn(entry):
		return api.NotEnrolled
	case entry.Expired(time.Now()):
		return api.Expired
	case d.outOfDate():
		return api.Stale
	case d.lockout.Locked(api.Target{Name: account}):
		return api.LockedOut
	}
	return ""
}

func (d *Daemon) mayLogIn(e *enroll.Entry) bool {
	return e != nil && d.logins.Holders()(e.Name, e.Faces)
}

// Login is Attempt for PAM. Only the very faces that root enrolled for login pass.
func (d *Daemon) Login(ctx context.Context, call Call, account string, liveness api.Liveness) (api.Verdict, error) {
	call.Admits = func(p *enroll.Profile) bool { return d.logins.Holders()(p.Name, p.Faces) }
	return d.Attempt(ctx, call, api.AttemptRequest{Name: account, Liveness: liveness})
}

// enrolsForLogin reports whether an enrolment's faces will log in, which only root may cause.
func (d *Daemon) enrolsForLogin(call Call, request api.EnrollRequest) (bool, error) {
	switch {
	case !request.Login && !d.mayLogIn(d.gallery.Roster().Find(request.Name)):
		return false, nil
	case !call.Root:
		return false, api.Forbidden("only root may enrol a face that logs in: use sudo")
	}
	if err := d.logins.Possible(request.Name); err != nil {
		return false, api.Invalid(err)
	}
	return true, nil
}

func (d *Daemon) pruneLogins() { d.SetFault("logins", d.logins.Prune()) }
