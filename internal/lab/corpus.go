package lab

import (
	"path/filepath"
	"slices"

	"mien/capture"
	"mien/enroll"
	"mien/enroll/background"
	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// People finds the faces to train on. A person is any folder, at or below the
// given ones, that holds pictures or videos itself.
func (l *Lab) People(dirs []string) ([]background.Person, error) {
	paths, err := files.Media(dirs...)
	if err != nil {
		return nil, err
	}
	step := l.Progress("Finding faces", len(paths))
	people, err := parallel.Try(byFolder(paths), func(_ int, own []string) (person background.Person, err error) {
		for i := range own {
			var clip [][]byte
			if err := l.watch(own[i:i+1], enroll.FileLimit, func(o capture.Observation) bool {
				if o.Flaw() == capture.Flawless {
					clip = append(clip, o.Face.Crop.JPEG())
				}
				return true
			}); err != nil {
				return person, err
			}
			if step(); len(clip) > 0 {
				person.Clips = append(person.Clips, clip)
			}
		}
		return person, nil
	})
	return slices.DeleteFunc(people, func(p background.Person) bool { return len(p.Clips) == 0 }), err
}

// Train returns a background model's file, and the number of people behind it.
func (l *Lab) Train(dirs []string, seed uint64) (file []byte, people int, err error) {
	found, err := l.People(dirs)
	if err == nil {
		file, err = background.Train(found, seed, l.Progress("Training", background.TrainSteps))
	}
	return file, len(found), err
}

func byFolder(paths []string) (groups [][]string) {
	indexOf := map[string]int{}
	for _, path := range paths {
		folder := filepath.Dir(path)
		if _, known := indexOf[folder]; !known {
			indexOf[folder], groups = len(groups), append(groups, nil)
		}
		groups[indexOf[folder]] = append(groups[indexOf[folder]], path)
	}
	return groups
}
