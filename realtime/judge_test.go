package realtime_test

import (
	"fmt"
	"slices"
	"testing"

	"mien/capture"
	"mien/config"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/dev/fixture"
	"mien/realtime"
)

var models = enroll.Models{Recogniser: fixture.Recogniser("tiles"), Background: background.Default()}

func profile(person int) *enroll.Profile {
	var collector enroll.Collector
	for take := range 4 {
		collector.Observe(fixture.Seen(person, take))
	}
	return fixture.Must(models.Profile(fmt.Sprint("p", person), models.NewRecord(fixture.Must(collector.Samples(models.Recogniser)))))
}

// court returns a judge who looks at a picture of a person, among the given people.
func court(method config.Method, person int, people ...*enroll.Profile) (*realtime.Judge, realtime.Profiles) {
	c := config.Default()
	c.Method = method
	var roster enroll.Roster
	byName := map[string]*enroll.Profile{}
	for _, p := range people {
		roster, byName[p.Name] = append(roster, &enroll.Entry{Name: p.Name, Embedding: p.Embedding}), p
	}
	viewer, picture := realtime.NewViewer(realtime.PolicyOf(c, models.Recogniser), models), fixture.Seen(person, 9)
	picture.Still = true
	viewer.Observe(picture)
	judge := realtime.NewJudge(realtime.PolicyOf(c, models.Recogniser), models, roster)
	judge.Look(viewer, 1)
	return judge, func(name string) *enroll.Profile { return byName[name] }
}

// towards returns a copy of p whose embedding has moved part of the way to another.
func towards(p *enroll.Profile, name string, other capture.Embedding, share float64) *enroll.Profile {
	moved := *p
	moved.Name, moved.Embedding = name, nil
	moved.Embedding.Add(1-share, p.Embedding)
	moved.Embedding.Add(share, other)
	moved.Embedding = moved.Embedding.Unit()
	return &moved
}

func TestBothMethodsNameWhomTheyKnowAndNobodyElse(t *testing.T) {
	one, two := profile(1), profile(2)
	for _, method := range []config.Method{config.Fused, config.Classic} {
		judge, profiles := court(method, 2, one, two)
		fixture.Equal(t, "a true claim", judge.Verify(two).Passes(), true)
		fixture.Equal(t, "a false claim's cues", judge.Verify(one).Margin < judge.Verify(two).Margin/2, true)
		named := judge.Identify(profiles)
		fixture.Equal(t, "the one named", named.Passes() && named.Profile == two, true)
		judge, profiles = court(method, 3, one, two)
		fixture.Equal(t, "a stranger", judge.Identify(profiles).Passes(), false)
		judge, profiles = court(method, 3)
		fixture.Equal(t, "an empty gallery", judge.Identify(profiles).Passes(), false)
	}
}

func TestTheL1ShareTipsAClaimOnTheEdge(t *testing.T) {
	own, other := profile(1), profile(2)
	judge, _ := court(config.Fused, 1)
	edge := own
	for share := 0.0; judge.Verify(towards(own, "", other.Embedding, share)).Passes(); share += 0.0005 {
		edge = towards(own, "", other.Embedding, share)
	}
	fixture.Equal(t, "with their own atoms", judge.Verify(edge).Passes(), true)
	edge.Atoms = other.Atoms
	fixture.Equal(t, "with another's", judge.Verify(edge).Passes(), false)
}

func TestMMVPartsTwoWhoAreAlikeByEmbedding(t *testing.T) {
	own := profile(1)
	double := towards(profile(2), "double", own.Embedding, 1)
	double.Atoms = own.Atoms
	judge, profiles := court(config.Fused, 1, double, own)
	fixture.Equal(t, "the winner", judge.Identify(profiles).Profile.Name, own.Name)
}

func TestAClaimFailsIfSomebodyElseFitsBetter(t *testing.T) {
	own := profile(1)
	sibling, other := own, profile(2)
	for share := 0.0; capture.Twins.Holds(models.Recogniser, sibling.Embedding, own.Embedding); share += 0.01 {
		sibling = towards(own, "sibling", other.Embedding, share)
	}
	alone, _ := court(config.Fused, 1, sibling)
	fixture.Equal(t, "while only the sibling is enrolled", alone.Verify(sibling).Passes(), true)
	both, _ := court(config.Fused, 1, own, sibling)
	fixture.Equal(t, "once both are", both.Verify(sibling).Passes(), false)
	fixture.Equal(t, "the true claim", both.Verify(own).Passes(), true)
}

func TestTheThresholdTightensWithTheGallery(t *testing.T) {
	own, other := profile(1), profile(2)
	people, last := []*enroll.Profile{own}, 1.0
	for _, size := range []int{1, 10, 100, 1000} {
		for len(people) < size {
			people = append(people, other)
		}
		judge, profiles := court(config.Fused, 1, people...)
		if margin := judge.Identify(profiles).Margin; margin < last {
			last = margin
		} else {
			t.Errorf("the margin among %d is %v, after %v", size, margin, last)
		}
	}
}

func TestIdentifyingSharesTheRateOutAmongPeopleAndFaces(t *testing.T) {
	own, policy := profile(1), realtime.PolicyOf(config.Default(), models.Recogniser)
	viewer, picture := realtime.NewViewer(policy, models), fixture.Seen(1, 9)
	picture.Still = true
	viewer.Observe(picture)
	for _, people := range []int{1, 2, 150, 10_000} {
		// The others have no embedding yet, so no runner-up takes from the margin.
		roster := append(slices.Repeat(enroll.Roster{new(enroll.Entry)}, people-1), &own.Entry)
		for faces := 1; faces <= 3; faces++ {
			judge := realtime.NewJudge(policy, models, roster)
			judge.Look(viewer, faces)
			named, claimed := judge.Identify(func(string) *enroll.Profile { return own }), judge.Verify(own)
			fixture.Near(t, "the threshold for a name", policy.Score(named.Scores)-named.Margin, policy.Threshold(policy.Rate/float64(people*faces), false), 1e-9)
			fixture.Near(t, "that for a claim", policy.Score(claimed.Scores)-claimed.Margin, policy.Threshold(policy.Rate/float64(faces), false), 1e-9)
		}
	}
}
