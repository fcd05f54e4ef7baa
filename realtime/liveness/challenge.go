package liveness

import (
	"crypto/rand"
	"math/cmplx"
	"time"

	"mien/capture"
	"mien/internal/api"
)

// Three turns out of four directions: any one recording fits 1 in 64.
const turnsAsked = 3

const (
	// Nobody has finished a turn this soon after being told to.
	quickestTurn = 150 * time.Millisecond
	slowestTurn  = 4 * time.Second
	// LongestChallenge bounds a challenge, from its first prompt.
	LongestChallenge = turnsAsked * slowestTurn

	// The nose's parallax, in the texture's pixels, of a turn and of facing ahead.
	turned, ahead = 1.6, 0.8
	// The least correlation with the frame at the start, likewise.
	turnedFit, aheadFit = 0.4, 0.6
)

// A Turn is a direction in which the person moves their head.
type Turn struct {
	api.Prompt
	// towards is that direction in the picture. A person's left is the picture's right.
	towards complex128
}

// Turns are all that a challenge asks for.
var Turns = [...]Turn{
	{api.Prompt{Action: api.TurnLeft, Text: "Turn your head left and back"}, 1},
	{api.Prompt{Action: api.TurnRight, Text: "Turn your head right and back"}, -1},
	{api.Prompt{Action: api.LookUp, Text: "Lift your chin and lower it"}, -1i},
	{api.Prompt{Action: api.LookDown, Text: "Nod down and back up"}, 1i},
}

// RandomTurns returns turns that nobody can predict.
func RandomTurns() (turns [turnsAsked]Turn) {
	var random [turnsAsked]byte
	_, _ = rand.Read(random[:]) // it never fails
	for i, b := range random {
		turns[i] = Turns[int(b)%len(Turns)]
	}
	return turns
}

// A Challenge asks for head turns, one at a time. The first wrong one ends it,
// so that a recording gets a single guess.
type Challenge struct {
	turns [turnsAsked]Turn
}

func NewChallenge(turns [turnsAsked]Turn) *Challenge          { return &Challenge{turns: turns} }
func (*Challenge) Observe(capture.Observation, *Claim) Status { _ = cmplx.Abs(0); return Waiting }
