package door

import (
	"fmt"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/service/daemon"
)

// Check says whether a door would let a person in, were they recognised. The entry is nil if they are not enrolled.
func (ds *Doors) Check(question api.DoorQuestion, person *enroll.Entry) (api.DoorAnswer, error) {
	at, err := question.Time(time.Now())
	if err != nil {
		return api.DoorAnswer{}, err
	}
	var passing api.Reason // what holds now says nothing of another time
	if question.At == "" {
		passing = ds.Verifier.Obstacle(daemon.Call{}, question.Person)
	}
	answer := api.DoorAnswer{At: at}
	ds.controller().at(question.Door, func(m *machine) { answer.Reason, answer.Why = m.foretell(question.Person, person, passing, at) })
	if answer.Why == nil {
		return api.DoorAnswer{}, errNoDoor(question.Door)
	}
	answer.Allowed = answer.Reason == ""
	return answer, nil
}

// foretell takes a lockdown to last, since nobody knows when it will be released.
func (m *machine) foretell(name string, person *enroll.Entry, passing api.Reason, at time.Time) (refusal api.Reason, why []string) {
	say := func(format string, args ...any) []string { return append(why, fmt.Sprintf(format, args...)) }
	switch hours := find(m.settings.UnlockedHours, m.holidays, at); {
	case m.lockedDown():
		return api.Lockdown, say("%s locked the door down at %s, and that lasts until a release", m.lockdown.By, api.Date(m.lockdown.Since))
	case !at.Before(m.hold.Since) && at.Before(m.hold.Until):
		return "", say("%s holds the door unlocked for everybody until %s", m.hold.By, api.Date(m.hold.Until))
	case hours.inForce():
		return "", say("the door stands unlocked for everybody in the hours %q", hours.hours)
	case hours.hours != nil:
		why = say("the holiday %q suspends the unlocked hours %q", hours.holiday, hours.hours)
	}
	switch {
	case person == nil:
		return api.NotEnrolled, say("%s is not enrolled", name)
	case person.Fault != nil:
		return api.BadRecord, say("%v", person.Fault)
	case person.Expired(at):
		return api.Expired, say("the record of %s expires at %s", name, api.Date(person.Expires))
	case person.Bar(at) == api.Expired:
		return api.Expired, say("the pass of %s has no entries left", name)
	case person.Bar(at) == api.NotStarted:
		return api.NotStarted, say("the record of %s starts at %s", name, api.Date(person.Starts))
	case person.Bar(at) == api.Suspended:
		return api.Suspended, say("%s is suspended until %s", name, api.Date(person.SuspendedUntil))
	case passing == api.LockedOut:
		return passing, say("%s is locked out after failed attempts; mien unlock lifts that", name)
	case passing == api.Stale:
		return passing, say("the door has not heard from its fleet for too long")
	}
	r := judge(&m.settings, m.holidays, name, person.Groups, at)
	if !r.allowed {
		refusal = api.NotAllowed
	}
	return refusal, append(why, r.why...)
}
