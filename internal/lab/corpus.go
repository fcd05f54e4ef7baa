package lab

import (
	"path/filepath"

	"mien/capture"
	"mien/enroll/background"
	"mien/internal/files"
	"mien/internal/parallel"
)

// maxTrainingFrames is how much of one video is used.
const maxTrainingFrames = 1500

// People finds the faces to train on. A person is any folder, at or below the
// given ones, that holds pictures or videos itself.
func (l *Lab) People(dirs []string) ([]background.Person, error) {
	paths, err := files.Media(dirs...)
	if err != nil {
		return nil, err
	}
	step := l.Progress("Finding faces", len(paths))
	clips, err := parallel.Try(paths, func(_ int, path string) (clip [][]byte, err error) {
		defer step()
		err = l.watch(path, func(o capture.Observation) bool {
			if o.Flaw() == capture.Flawless {
				clip = append(clip, o.Face.Crop.JPEG())
			}
			return len(clip) < maxTrainingFrames
		})
		return clip, err
	})
	if err != nil {
		return nil, err
	}

	var people []background.Person
	indexOf := map[string]int{}
	for i, clip := range clips {
		if len(clip) == 0 {
			continue
		}
		folder := filepath.Dir(paths[i])
		if _, known := indexOf[folder]; !known {
			indexOf[folder], people = len(people), append(people, background.Person{})
		}
		people[indexOf[folder]].Clips = append(people[indexOf[folder]].Clips, clip)
	}
	return people, nil
}
