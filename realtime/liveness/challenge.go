package liveness

import (
	"crypto/rand"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"mien/api"
	"mien/capture"
)

const (
	// Four turns of four, none twice running, leave any one recording a chance of 1 in 108.
	turnsAsked = 4
	// On the fallback, six of two leave it 1 in 64.
	fallbackTurnsAsked = 6

	slowestTurn = 3500 * time.Millisecond
	// readingTime is added for a prompt that has all turns.
	readingTime = 2 * time.Second
	// LongestChallenge bounds a challenge.
	LongestChallenge = fallbackTurnsAsked*slowestTurn + readingTime
	// identifyEvery spaces the tries at a turned face that does not yet match.
	identifyEvery = 120 * time.Millisecond
)

// Challenges returns every sequence of turns that may be asked for.
func (c Checker) Challenges() [][]Turn {
	choices, count := Turns, turnsAsked
	if c.Sensor == nil {
		choices, count = Turns[:2], fallbackTurnsAsked
	}
	all := [][]Turn{nil}
	for range count {
		var longer [][]Turn
		for _, turns := range all {
			for _, next := range choices {
				if c.Sensor == nil || !slices.Contains(last(turns, 1), next) {
					longer = append(longer, append(slices.Clone(turns), next))
				}
			}
		}
		all = longer
	}
	return all
}

// randomTurns returns a challenge that nobody can predict.
func (c Checker) randomTurns() []Turn {
	all := c.Challenges()
	i, _ := rand.Int(rand.Reader, big.NewInt(int64(len(all)))) // it never fails
	return all[i.Int64()]
}

// A challenge asks for head turns, each as soon as the last is seen. The first
// wrong one ends it, so that a recording gets a single guess.
type challenge struct {
	TextureLog
	table          *Table
	claim          Claim
	turns          []Turn
	begun, guessed bool
	done           int

	neck              Neck
	asked, identified time.Time
}

// Challenge returns a check that asks for the given turns.
func (c Checker) Challenge(claim Claim, turns []Turn) Check {
	return &challenge{Sensor: c.Sensor, neck: Neck{Sensor: c.Sensor}, table: c.Table, claim: claim, turns: turns}
}

func (c *challenge) Observe(o capture.Observation) Status {
	turn, found := c.neck.Observe(o)
	if !c.begun && !found {
		return Waiting
	} else if !c.begun {
		return c.begin(o.Time)
	}
	c.guessed = c.guessed || turn != Turn{}
	switch c.TextureLog.Observe(o); {
	case c.fake(c.table), o.Time.Sub(c.asked) > slowestTurn:
		return Failed
	case turn == Turn{}:
		return Challenging
	case turn != c.turns[c.done]:
		return Failed
	case o.Time.Sub(c.identified) < identifyEvery:
		return Challenging
	}
	return c.acknowledge(o)
}

// Guessed reports whether any turn was made. A picture that only hangs there has guessed nothing.
func (c *challenge) Guessed() bool { return c.guessed }

// begin lets the texture have its say first, so that a plain fake learns nothing.
func (c *challenge) begin(now time.Time) Status {
	for _, o := range c.claim.Matched {
		c.add(o.Face, now)
	}
	if c.fake(c.table) {
		return Failed
	}
	c.begun = true
	return c.ask(now)
}

func (c *challenge) acknowledge(o capture.Observation) Status {
	c.identified = o.Time
	switch c.claim.Identify(o.Face) {
	case Other:
		return Failed
	case Unsure:
		return Challenging
	}
	c.neck.hold(c.turns[c.done])
	if c.done++; c.done == len(c.turns) {
		return Alive
	}
	return c.ask(o.Time)
}

func (c *challenge) ask(now time.Time) Status {
	if c.asked = now; !c.claim.AtOnce {
		c.claim.Prompt(c.nextStep())
	} else if c.done == 0 {
		c.claim.Prompt(c.allSteps())
		c.asked = now.Add(readingTime)
	}
	return Challenging
}

func (c *challenge) allSteps() api.Prompt {
	var ways []string
	for _, turn := range c.turns {
		ways = append(ways, turn.way)
	}
	return api.Prompt{Action: c.turns[0].Action, Text: "Turn your head " + strings.Join(ways, ", ")}
}

func (c *challenge) nextStep() api.Prompt {
	turn := c.turns[c.done]
	p := api.Prompt{Action: turn.Action, Text: turn.verb + " your head " + turn.way, Step: c.done + 1, Steps: len(c.turns), Again: turn == c.neck.held}
	if p.Again {
		p.Text = "come back, and " + p.Text + " again"
	}
	if p.Text = fmt.Sprintf("%d of %d: %s", p.Step, p.Steps, p.Text); c.done > 0 {
		p.Text = "Good. " + p.Text
	}
	p.Progress = float64(c.done) / float64(p.Steps)
	return p
}
