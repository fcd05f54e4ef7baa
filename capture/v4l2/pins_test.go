package v4l2

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mien/config"
	"mien/internal/dev/fixture"
)

var (
	builtIn  = Node{Name: "Built in", Port: "usb-5:1.0", Index: "0"}
	metadata = Node{Name: "Built in", Port: "usb-5:1.0", Index: "1"}
	infrared = Node{Name: "Infrared", Port: "usb-5:1.2", Index: "0"}
	webcam   = Node{Name: "Webcam", Port: "usb-1:1.0", Index: "0", removable: true}
	twin     = Node{Name: "Webcam", Port: "usb-2:1.0", Index: "0", removable: true}
	virtual  = Node{Name: "Loopback", Index: "0"}
)

const firstByID = "/dev/v4l/by-id/first"

// boot returns the pins of a machine that numbers its nodes in the given order.
func boot(stateDir string, nodes ...Node) *Pins {
	for i := range nodes {
		nodes[i].Path = fmt.Sprint("/dev/video", i)
	}
	p := NewPins(stateDir)
	p.nodes = func() []Node { return nodes }
	p.nodeAt = func(path string) (Node, bool) {
		if i := slices.IndexFunc(nodes, func(n Node) bool { return n.Path == strings.Replace(path, firstByID, "/dev/video0", 1) }); i >= 0 {
			return nodes[i], true
		}
		return Node{}, false
	}
	p.bestMode = func(path string) (Mode, error) {
		switch node, _ := p.nodeAt(path); node.Identity {
		case metadata.Identity:
			return Mode{}, ErrNoPictures
		case infrared.Identity:
			return mode("GREY", 340, 340, 30), nil
		}
		return mode("YUYV", 640, 480, 30), nil
	}
	return p
}

func fails(t *testing.T, p *Pins, source string, want error) {
	t.Helper()
	if node, err := p.Use(source); !errors.Is(err, want) {
		t.Errorf("%s: got %v and %v, want %v", source, node, err, want)
	}
}

func TestAutomaticChoice(t *testing.T) {
	worstFirst := []Node{metadata, virtual, infrared, builtIn, webcam}
	fails(t, boot(t.TempDir(), metadata), config.AutoSource, ErrNoCamera)
	for i := 1; i < len(worstFirst); i++ {
		fixture.Equal(t, "choice", fixture.Must(boot(t.TempDir(), worstFirst[:i+1]...).Use(config.AutoSource)).Identity, worstFirst[i].Identity)
	}
}

func TestSwappedNumbersNeverChangeTheCamera(t *testing.T) {
	for _, source := range []string{"/dev/video0", config.AutoSource} {
		state := t.TempDir()
		fixture.Must(boot(state, webcam, twin).Use(source))
		fixture.Equal(t, "after a swap", fixture.Must(boot(state, twin, builtIn, webcam).Use(source)).Path, "/dev/video2")
		without := boot(state, twin, builtIn)
		fails(t, without, source, ErrGone)
		fixture.Check(os.Remove(without.File))
		fixture.Equal(t, "untied", fixture.Must(without.Use(source)).Identity, twin.Identity)
	}
}

func TestLinkByIDFollowsOnlyItsModelToAnotherPort(t *testing.T) {
	state := t.TempDir()
	fixture.Must(boot(state, webcam).Use(firstByID))
	fails(t, boot(state, builtIn), firstByID, ErrGone)
	fixture.Equal(t, "moved", fixture.Must(boot(state, twin).Use(firstByID)).Identity, twin.Identity)
}

func TestOnlyACameraInUseIsRemembered(t *testing.T) {
	p := boot(t.TempDir(), metadata, builtIn)
	fails(t, p, "/dev/video0", ErrNoPictures)
	fixture.Equal(t, "a video", fixture.Must(p.Use("/clip.mp4")), Node{})
	fixture.Must(p.Peek("/dev/video1"))
	fixture.Equal(t, "pins", len(fixture.Must(p.load())), 0)
}

func TestDamagedPinsAreAFault(t *testing.T) {
	p := boot(t.TempDir(), webcam)
	for _, text := range []string{"{", "null"} {
		fixture.Write(p.File, text)
		_, err := p.Use("/dev/video0")
		fixture.Says(t, err, "cameras.json cannot be read", "delete it")
	}
}

func TestIdentityOutlivesTheNumberOfTheBus(t *testing.T) {
	for _, bus := range []string{"1", "3"} {
		sys := t.TempDir()
		usb := filepath.Join(sys, strings.ReplaceAll("devices/pci0000:00/0000:00:14.0/usbN/N-2/N-2.4", "N", bus))
		node := filepath.Join(usb, bus+"-2.4:1.0/video4linux/video7")
		for path, text := range map[string]string{usb + "/serial": "A1", usb + "/removable": "removable", node + "/name": "Webcam", node + "/index": "0"} {
			fixture.Write(path, text+"\n")
		}
		fixture.Check(os.Symlink("../..", node+"/device"))
		fixture.Equal(t, "node", readNode(node), Node{Identity: Identity{"Webcam", "A1", "pci0000:00/0000:00:14.0/usb-2.4:1.0", "0"}, removable: true})
	}
}
