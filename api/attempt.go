package api

import (
	"errors"
	"fmt"
	"time"
)

// An AttemptRequest asks whether a person, or anybody who is enrolled, is in view.
type AttemptRequest struct {
	// Name is the claim, and empty when identifying.
	Name string `json:"name,omitempty"`
	// Badge stands in for the name, at a door.
	Badge string `json:"badge,omitempty"`
	// Camera defaults to the first one.
	Camera string `json:"camera,omitempty"`
	// Door has that door check the claim, at its camera and by its rules, and open.
	Door string `json:"door,omitempty"`
	// Liveness defaults to Challenge at a camera, and to Passive on files.
	Liveness Liveness `json:"liveness,omitempty"`
	// SkipLiveness is for files only.
	SkipLiveness bool `json:"skip_liveness,omitempty"`
}

// A Liveness is a way to check that a face is alive.
type Liveness string

// The levels of liveness.
const (
	Challenge Liveness = "challenge"
	Passive   Liveness = "passive"
)

// Normalize fills in the default liveness, and refuses what does not go together.
func (a *AttemptRequest) Normalize(onFiles bool) error {
	switch {
	case a.Liveness != "" && a.Liveness != Challenge && a.Liveness != Passive:
		return Invalid(fmt.Errorf("liveness is %q or %q, not %q", Challenge, Passive, a.Liveness))
	case a.SkipLiveness && !onFiles:
		return Invalid(errors.New("liveness can be skipped only on files, never at a camera"))
	case onFiles && a.Liveness == Challenge:
		return Invalid(errors.New("a file cannot answer a challenge"))
	case onFiles:
		a.Liveness = Passive
	case a.Liveness == "":
		a.Liveness = Challenge
	}
	return nil
}

// A Prompt tells the person at the camera what to do.
type Prompt struct {
	Text string `json:"text"`
	// Action is set if a liveness check asks.
	Action Action `json:"action,omitempty"`
	// Progress runs from 0 to 1 during an enrolment or a challenge.
	Progress float64 `json:"progress,omitempty"`
	// Step counts the turns of a challenge from 1 to Steps. Again is set if the head must first come back from the same turn.
	Step  int  `json:"step,omitempty"`
	Steps int  `json:"steps,omitempty"`
	Again bool `json:"again,omitempty"`
}

// An Action is what a liveness check asks for. Left and right are the person's.
type Action string

// The actions.
const (
	SayHello  Action = "say_hello"
	TurnLeft  Action = "turn_left"
	TurnRight Action = "turn_right"
	LookUp    Action = "look_up"
	LookDown  Action = "look_down"
	LookAhead Action = "look_ahead"
)

// A PromptLine is a line that comes before the reply in a Stream.
type PromptLine struct {
	Prompt *Prompt `json:"prompt"`
}

// A Target is what failures lock: claims to a name, or else the attempts
// without a claim at one camera.
type Target struct {
	Name   string `json:"name,omitempty"`
	Camera string `json:"camera,omitempty"`
}

// A Lock refuses attempts for a while.
type Lock struct {
	Target
	Until time.Time `json:"until"`
}
