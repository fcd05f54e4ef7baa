package liveness_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"mien/capture"
	"mien/internal/dev/fixture"
	"mien/realtime/liveness"
)

func TestAReplayMustChooseAmongSixtyFourChallengesAtLeast(t *testing.T) {
	type sensor struct{ capture.LifeSensor }
	for checker, want := range map[liveness.Checker]int{{Sensor: sensor{}}: 108, {}: 64} {
		distinct := map[string]bool{}
		for _, turns := range checker.Challenges() {
			distinct[fmt.Sprint(turns)] = true
			for i := range turns[1:] {
				if checker.Sensor != nil && turns[i] == turns[i+1] {
					t.Errorf("%v asks for one turn twice running", turns)
				}
			}
		}
		fixture.Equal(t, "challenges", len(distinct), want)
	}
}

func TestNeitherCueAloneMakesUpForTheOther(t *testing.T) {
	table := liveness.Shipped()
	rapid.Check(t, func(t *rapid.T) {
		score := rapid.Float64Range(-30, 30)
		texture, usual := liveness.Texture{Score: score.Draw(t, "texture"), Known: true}, liveness.Texture{Score: score.Draw(t, "usual"), Known: true}
		switch {
		case table.Margin(math.Inf(-1), texture) > 0, table.Margin(math.NaN(), texture) > 0:
			t.Fatal("a texture passes without any movement")
		case texture.Score <= table.Plausible && (table.Margin(1000, texture) > 0 || table.Clear(texture, usual)):
			t.Fatal("an implausible texture passes")
		case table.Clear(texture, liveness.Texture{}), table.Clear(liveness.Texture{}, usual):
			t.Fatal("a texture is clear without a comparison")
		}
	})
}
