package v4l2

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mien/config"
	"mien/internal/support/files"
)

// ErrNoCamera is the fault of the automatic source on a machine without one.
var ErrNoCamera = errors.New("no camera was found")

// Pins ties each source to the camera that it meant when it was first used, so
// that another never takes its place. The file is read at each use, so deleting it unties them.
type Pins struct {
	File string

	mu sync.Mutex
	// Tests replace the machine.
	nodes    func() []Node
	nodeAt   func(path string) (Node, bool)
	bestMode func(path string) (Mode, error)
}

// NewPins returns the pins of a state folder.
func NewPins(stateDir string) *Pins {
	return &Pins{File: filepath.Join(stateDir, "cameras.json"), nodes: Nodes, nodeAt: nodeAt, bestMode: BestMode}
}

// Peek returns the node that a source means, or none if it means no V4L2 device.
func (p *Pins) Peek(source string) (Node, error) {
	pinned, err := p.load()
	if err != nil {
		return Node{}, err
	}
	return p.locate(source, pinned)
}

// Use is Peek, and ties the source to that camera.
func (p *Pins) Use(source string) (Node, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pinned, err := p.load()
	if err != nil {
		return Node{}, err
	}
	node, err := p.locate(source, pinned)
	if err != nil || node.Identity == pinned[source] {
		return node, err
	}
	pinned[source] = node.Identity
	return node, files.WriteJSON(p.File, savedPins{pinsFormat, pinned})
}

const pinsFormat = 1

type savedPins struct {
	Format int                 `json:"format"`
	Pins   map[string]Identity `json:"pins"`
}

func (p *Pins) load() (map[string]Identity, error) {
	var saved savedPins
	if err := files.ReadJSON(p.File, pinsFormat, &saved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; if it is damaged, delete it", err)
	}
	pinned := map[string]Identity{}
	maps.Copy(pinned, saved.Pins)
	return pinned, nil
}

func (p *Pins) locate(source string, pinned map[string]Identity) (Node, error) {
	named, exists := p.nodeAt(source)
	id, isPinned := pinned[source]
	switch {
	case !isPinned && source == config.AutoSource:
		return p.pick()
	case !isPinned && !exists:
		return Node{}, nil
	case !isPinned:
		_, err := p.bestMode(named.Path) // what is no camera is not worth remembering
		return named, err
	}
	if node, found := id.among(append([]Node{named}, p.nodes()...)); found {
		return node, nil
	}
	if id.Port = named.Port; id == named.Identity && strings.Contains(source, "/by-id/") {
		return named, nil // such a link asks to follow a camera to another port
	}
	return Node{}, fmt.Errorf("%w: %q was first used, and no other takes its place until %s is deleted", ErrGone, id.Name, p.File)
}

// pick prefers hardware to a virtual camera, colour to infrared, and one that
// somebody has plugged in to one that may be under a closed lid.
func (p *Pins) pick() (Node, error) {
	var best Node
	var bestFlaws []int
	var obstacle error
	for _, node := range p.nodes() {
		mode, err := p.bestMode(node.Path)
		flaws := []int{count(node.Port == ""), count(mode.Format.IsGrey()), count(!node.removable)}
		if err == nil && (bestFlaws == nil || slices.Compare(flaws, bestFlaws) < 0) {
			best, bestFlaws = node, flaws
		} else if err != nil && !errors.Is(err, ErrNoPictures) {
			obstacle = fmt.Errorf("%w but %s, and %w", ErrNoCamera, node, err)
		}
	}
	if bestFlaws == nil {
		return Node{}, cmp.Or(obstacle, ErrNoCamera)
	}
	return best, nil
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
