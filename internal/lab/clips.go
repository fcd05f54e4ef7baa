package lab

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mien/internal/support/files"
)

// Live is the kind of a clip that shows a living person.
const Live = "live"

var clipKinds = []string{Live, "print", "replay", "mask"}

// A LabelledClip is a video of a living person or of an attack.
type LabelledClip struct {
	Path, Kind string
	// Camera is the folder that was named. Person is the folder below it, or else the file.
	Camera, Person string
}

// LabelledClips finds the videos in folders, each of one camera. A clip's kind starts its
// name or that of a folder above it. Whatever is in the live folders is live.
func LabelledClips(labelled, live []string) (clips []LabelledClip, err error) {
	for i, dir := range slices.Concat(labelled, live) {
		paths, err := files.Media(dir)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			clip := LabelledClip{Path: path, Kind: Live, Camera: dir, Person: path}
			if filepath.Dir(path) != filepath.Clean(dir) {
				clip.Person = filepath.Dir(path)
			}
			if i < len(labelled) {
				clip.Kind = kindOf(filepath.Join(filepath.Base(dir), strings.TrimPrefix(path, filepath.Clean(dir))))
			}
			if clip.Kind == "" {
				return nil, fmt.Errorf("%s is of no known kind: start its name, or its folder's, with one of %s", path, strings.Join(clipKinds, ", "))
			}
			clips = append(clips, clip)
		}
	}
	return clips, nil
}

// kindOf goes by the innermost part of a path that names one.
func kindOf(path string) string {
	for _, part := range slices.Backward(strings.Split(strings.ToLower(path), "/")) {
		for _, kind := range clipKinds {
			if strings.HasPrefix(part, kind) && !strings.HasPrefix(part, "liveness") {
				return kind
			}
		}
	}
	return ""
}
