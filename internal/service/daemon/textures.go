package daemon

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"mien/config"
	"mien/internal/support/files"
	"mien/realtime/liveness"
)

const (
	texturesFormat = 1
	// Challenges alone set a camera's usual texture only once so many people have passed one, so that no one of them does.
	leastPeople = 3
	mostPeople  = 64
)

// textures keeps how living faces score at each camera. It is safe for concurrent use.
//
// Each person has one score. A challenge can raise it but never lower it, and
// a camera goes by the median: so a replay that passes moves nothing.
type textures struct {
	path string

	mu      sync.Mutex
	Format  int                                 `json:"format"`
	Cameras map[string]map[string]personTexture `json:"cameras"` // by the hash of the source, and the record's id
}

type personTexture struct {
	Score    float64 `json:"score"`
	Enrolled bool    `json:"enrolled,omitempty"`
}

// openTextures is usable after an error too, and then knows no camera.
func openTextures(path string) (*textures, error) {
	t := &textures{path: path, Format: texturesFormat}
	err := files.ReadJSON(path, texturesFormat, t)
	if err != nil || t.Cameras == nil {
		t.Cameras = map[string]map[string]personTexture{}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	}
	return t, err
}

// keyOf hides the source, which may hold a password.
func keyOf(camera config.Camera) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(camera.Source)))
}

func (t *textures) usual(camera config.Camera) liveness.Texture {
	t.mu.Lock()
	defer t.mu.Unlock()
	var scores []float64
	enrolled := false
	for _, person := range t.Cameras[keyOf(camera)] {
		scores, enrolled = append(scores, person.Score), enrolled || person.Enrolled
	}
	if !enrolled && len(scores) < leastPeople {
		return liveness.Texture{}
	}
	return liveness.Usual(scores)
}

// learn notes a texture of an enrolment or of a passed challenge.
func (t *textures) learn(camera config.Camera, id string, texture liveness.Texture, enrolled bool) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	people := t.Cameras[keyOf(camera)]
	before, seen := people[id]
	if !texture.Known || !enrolled && (seen && texture.Score <= before.Score || !seen && len(people) >= mostPeople) {
		return nil
	}
	if people == nil {
		people = map[string]personTexture{}
	}
	people[id], t.Cameras[keyOf(camera)] = personTexture{texture.Score, enrolled || before.Enrolled}, people
	return files.WriteJSON(t.path, t)
}
