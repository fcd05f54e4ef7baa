package background

import (
	"bytes"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/vec"
)

func crowd(count int) (people []Person) {
	for person := range count {
		people = append(people, Person{Clips: [][][]byte{{fixture.Crop(person, 0).JPEG(), fixture.Crop(person, 1).JPEG()}}})
	}
	return people
}

func TestTrainingGivesTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	train := func(cores int) []byte {
		runtime.GOMAXPROCS(cores)
		steps := 0
		file := fixture.Must(Train(crowd(4), 7, func() { steps++ }))
		fixture.Equal(t, "steps reported", steps, TrainSteps)
		return file
	}
	file := train(1)
	fixture.Equal(t, "the bytes are the same", bytes.Equal(file, train(5)), true)
	fixture.Equal(t, "people", fixture.Must(Decode(file)).People, 4)
}

func TestTrainingNeedsTwoPeople(t *testing.T) {
	_, err := Train(crowd(1), 1, func() {})
	fixture.Says(t, err, "at least 2 people")
}

func TestBuiltInModelIsSmall(t *testing.T) {
	if len(defaultFile) > 5e6 {
		t.Errorf("it has %d bytes", len(defaultFile))
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	flipped := func(at int) []byte {
		file := slices.Clone(defaultFile)
		file[at] ^= 0x40
		return file
	}
	// These have a true checksum.
	misshapen := func(spoil func(*contents)) []byte {
		m := fixture.Must(Decode(defaultFile))
		c := contents{UBM: m.UBM.Parameters, JFA: m.JFA.Parameters, Eigenfaces: m.Eigenfaces.Parameters}
		spoil(&c)
		return fixture.Must(c.encode())
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":         {nil, "not a background model"},
		"other magic":   {flipped(0), "not a background model"},
		"newer format":  {flipped(len(magic)), "this mien reads format"},
		"flipped bit":   {flipped(len(defaultFile) / 2), "damaged"},
		"cut short":     {defaultFile[:len(defaultFile)-1], "cut short"},
		"too large":     {make([]byte, maxFileSize+1), "the limit is"},
		"few Gaussians": {misshapen(func(c *contents) { c.UBM.Weights = c.UBM.Weights[1:] }), "components"},
		"NaN in U":      {misshapen(func(c *contents) { c.JFA.U.Data[0] = float32(math.NaN()) }), "malformed"},
		"no Eigenfaces": {misshapen(func(c *contents) { c.Eigenfaces.Faces = vec.Matrix{} }), "malformed"},
	} {
		t.Run(name, func(t *testing.T) {
			path := fixture.Write(filepath.Join(t.TempDir(), "background.model"), c.file)
			_, err := Load(path)
			fixture.Says(t, err, path, c.want)
		})
	}
}
