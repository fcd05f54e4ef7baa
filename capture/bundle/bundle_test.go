package bundle_test

import (
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"testing"

	"mien/capture/bundle"
	"mien/internal/dev/fixture"
	"mien/solver/vec"
)

func eachBuiltIn(t *testing.T, test func(*testing.T, *bundle.Bundle)) {
	for _, b := range []*bundle.Bundle{bundle.SFace(), bundle.Dlib()} {
		t.Run(b.Name, func(t *testing.T) {
			if err := b.Check(); err != nil {
				t.Fatal(err)
			}
			test(t, b)
		})
	}
}

func load(t *testing.T, b bundle.Bundle) (*bundle.Bundle, error) {
	return bundle.Load(fixture.Write(filepath.Join(t.TempDir(), "own.json"), fixture.Must(json.Marshal(b))))
}

func TestACalibrationFitsOnlyItsNetworkAndInput(t *testing.T) {
	for what, change := range map[string]func(*bundle.Bundle){
		"network":      func(b *bundle.Bundle) { b.Network.SHA256 = bundle.YuNet.SHA256 },
		"width":        func(b *bundle.Bundle) { b.Network.Input.Width++ },
		"height":       func(b *bundle.Bundle) { b.Network.Input.Height++ },
		"colours":      func(b *bundle.Bundle) { b.Network.Input.BGR = true },
		"mean":         func(b *bundle.Bundle) { b.Network.Input.Mean++ },
		"deviation":    func(b *bundle.Bundle) { b.Network.Input.Deviation++ },
		"no crowds":    func(b *bundle.Bundle) { b.Crowds = nil },
		"no strangers": func(b *bundle.Bundle) { b.Strangers = nil },
		"no rule":      func(b *bundle.Bundle) { b.Rules = maps.Clone(b.Rules); delete(b.Rules, bundle.Classic) },
	} {
		t.Run(what, func(t *testing.T) {
			b := *bundle.SFace()
			change(&b)
			_, err := load(t, b)
			fixture.Says(t, err, "own.json", "mien-lab fit")
		})
	}
	later := *bundle.SFace()
	later.Format++
	_, err := load(t, later)
	fixture.Says(t, err, "format 2")
}

func TestThresholdsHoldUnderTheWorstConditionAndRiseAsTheRateFalls(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, b *bundle.Bundle) {
		rng := fixture.Rand(1)
		for name, rule := range b.Rules {
			for range 100 {
				rate := math.Pow(10, -2-9*rng.Float64())
				still := rule.Threshold(rate, false)
				holds := rule.Threshold(rate/2, false) > still && rule.Threshold(rate, true) >= still && rule.Lead() > 0
				for _, tail := range rule.Impostors {
					holds = holds && still > tail.Threshold(rate)
				}
				if !holds {
					t.Fatalf("%s has the threshold %v at %g", name, still, rate)
				}
			}
		}
	})
	fixture.Equal(t, "without a calibration", bundle.Rule{}.Threshold(0.1, false), math.Inf(1))
}

func TestTheLargestGalleryIsOneThatOwnersPass(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, b *bundle.Bundle) {
		last := 0
		for rate := 1e-9; rate < 0.1; rate *= 10 {
			people := b.LargestGallery(rate)
			if people < last || people > 0 && b.Rules[bundle.Fused].Threshold(rate/float64(people), true) > b.Owners {
				t.Errorf("%d people at %g, after %d", people, rate, last)
			}
			last = people
		}
	})
}

func TestCrowdingIsMutualAndNeverBelowTheUsual(t *testing.T) {
	eachBuiltIn(t, func(t *testing.T, b *bundle.Bundle) {
		for _, crowd := range b.Crowds {
			member, stranger := append([]float32(nil), crowd...), vec.Gaussian(1, len(crowd), fixture.Rand(1)).Data
			vec.Normalize(member)
			vec.Normalize(stranger)
			apart := b.Crowding(member, stranger)
			fixture.Equal(t, "the other way round", b.Crowding(stranger, member), apart)
			fixture.Equal(t, "in order", b.UsualCrowding <= apart && apart <= b.Crowding(member, member), true)
			fixture.Equal(t, "without an embedding", b.Crowding(nil, member), b.UsualCrowding)
		}
	})
}

func TestAFileIsReadOnlyIfItHasItsChecksum(t *testing.T) {
	path := fixture.Write(filepath.Join(t.TempDir(), "network"), "whole")
	file := fixture.Must(bundle.FileAt(path))
	fixture.Equal(t, "the content", string(fixture.Must(file.Read("elsewhere"))), "whole")
	_, err := file.Read(filepath.Dir(fixture.Write(path, "wholE")))
	fixture.Says(t, err, path, "SHA-256")
}

func TestOnlyItsMarkChoosesTheFallback(t *testing.T) {
	dir := t.TempDir()
	for _, file := range []bundle.File{bundle.DlibLandmarks, bundle.Dlib().Network.File} {
		fixture.Write(filepath.Join(dir, file.Name), "damaged")
	}
	fixture.Equal(t, "beside the fallback's files", bundle.BuiltIn(dir).Name, bundle.SFace().Name)
	fixture.Says(t, bundle.Check(dir), bundle.YuNet.Name, bundle.SFace().Network.Name)
	fixture.Check(os.WriteFile(filepath.Join(dir, "fallback"), nil, 0o600))
	fixture.Equal(t, "with the mark", bundle.BuiltIn(dir).Name, bundle.Dlib().Name)
	fixture.Says(t, bundle.Check(dir), bundle.DlibLandmarks.Name+" is damaged", bundle.Dlib().Network.Name+" is damaged")
}
