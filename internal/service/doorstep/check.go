package doorstep

import (
	"time"

	"mien/api"
	"mien/capture"
	"mien/internal/service/daemon"
)

const (
	retryAfter = time.Second
	// fairHearing is how long a face must have been in a check for its no_match to be theirs.
	fairHearing = 1500 * time.Millisecond
)

// A check is the door's attempt on a badge's claim, or else on the faces that are due.
type check struct {
	*daemon.Verification
	claim, by string
	epoch     daemon.Epoch
	began     time.Time
	// joined has when each visit was first fed, and tracks whose each track was.
	joined map[*visit]time.Time
	tracks map[uint64]*visit

	ended   chan struct{} // closed by end, once the rest is set
	verdict api.Verdict
	err     error
}

// feed passes on every face to a badge's check, and otherwise only those that are due.
func (c *check) feed(o capture.Observation, visits *Visits) (more bool) {
	if c.claim != "" {
		return c.Feed(o)
	}
	var faces []*capture.Face
	for _, p := range visits.due() {
		if _, known := c.joined[p.visit]; !known {
			c.joined[p.visit] = time.Now()
		}
		faces, c.tracks[p.face.Track] = append(faces, p.face), p.visit
	}
	if o.Face, o.Others = nil, nil; faces != nil {
		o.Face, o.Others = faces[0], faces[1:]
	}
	return c.Feed(o)
}

func (d *Doorstep) begin(call daemon.Call, claim string) *check {
	c := &check{claim: claim, by: call.By, epoch: d.Verifier.Epoch(), began: time.Now(), joined: map[*visit]time.Time{}, tracks: map[uint64]*visit{}, ended: make(chan struct{})}
	for _, p := range d.Visits.due() {
		c.joined[p.visit] = c.began
	}
	call.Door, call.Objection, d.advice = d.Settings.Name, d.Door.Objection, ""
	request := api.AttemptRequest{Name: claim, Camera: d.Settings.Camera, Liveness: d.Settings.Liveness}
	if c.Verification, c.err = d.Verifier.Begin(call, request); c.err != nil {
		d.restUntil = time.Now().Add(retryAfter)
		close(c.ended)
	} else if d.current = c; c.Refused() {
		d.end(c, nil)
	} else {
		c.Prompt(api.Prompt{Action: api.LookAhead, Text: capture.TurnedAway.Advice()})
	}
	return c
}

// end acts on a check's verdict, if that check is still under way.
func (d *Doorstep) end(c *check, cause error) {
	if c == nil || c != d.current {
		return
	}
	defer close(c.ended)
	d.current = nil
	switch c.verdict, c.err = c.End(cause); {
	case c.verdict.Result == api.Granted:
		d.admit(c)
	case c.verdict.Result == api.Unavailable:
		d.restUntil = time.Now().Add(retryAfter)
	case c.verdict.Result == api.Denied && c.claim != "":
		d.announce(api.Screen{Message: refusalMessage(c.verdict.Reason)})
		d.restUntil = d.Visits.notice.until // or the next prompt would wipe it
	case c.verdict.Result == api.Denied && c.verdict.Reason != api.NoFace:
		d.refuse(c)
	}
}

// admit opens once for each visit, and for every badge.
func (d *Doorstep) admit(c *check) {
	earlier, v := d.Visits.admittedAs(c.verdict.Person), d.Visits.behind(c.Track)
	if v == nil {
		v = new(visit)
		d.Visits.all = append(d.Visits.all, v)
	}
	if earlier != nil && c.claim == "" {
		v.admit(c.verdict, earlier.opened)
		return
	}
	v.admit(c.verdict, api.ShowWait)
	d.announce(api.Screen{Message: api.ShowWait})
	d.Door.Open(c.verdict.Person, c.by, func(opening api.Event) {
		d.mu.Lock()
		defer d.mu.Unlock()
		screen := api.Screen{Message: openingMessage(opening)}
		if v.opened = screen.Message; screen.Message == api.ShowWelcome {
			v.opened, screen.Person, screen.Opening = api.ShowAdmitted, opening.Person, opening.ID
		}
		d.announce(screen)
	})
}

// refuse tells the face that matched, if one did, and otherwise all who have had their hearing. The rest stay due.
func (d *Doorstep) refuse(c *check) {
	now, matched := d.circumstances(c.verdict.Person), c.tracks[c.Track]
	now.epoch = c.epoch
	for v, joined := range c.joined {
		if v != matched && (matched != nil || joined != c.began && time.Since(joined) < fairHearing) {
			continue
		}
		// A guest's refusal must not take their host's welcome away.
		if v.refuse(c.verdict, now); d.Visits.present(v) && !d.Visits.notice.shows(api.ShowWelcome) {
			d.announce(api.Screen{Message: v.message()})
		}
	}
}
