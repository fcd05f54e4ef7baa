package v4l2

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// ErrGone is the fault of a camera that was there before.
var ErrGone = errors.New("it is unplugged")

// An Identity stays the same when device numbers change.
type Identity struct {
	Name   string `json:"name"`
	Serial string `json:"serial,omitempty"`
	// Port is where the camera is plugged in. A virtual one has none.
	Port string `json:"port,omitempty"`
	// Index tells the nodes of one camera apart.
	Index string `json:"index"`
}

// A Node is a video device as it is numbered now. It comes from sysfs, so
// that looking for one camera neither wakes another nor waits for it.
type Node struct {
	Path string
	Identity
	removable bool
}

func (n Node) String() string { return fmt.Sprintf("%s at %s", n.Name, n.Path) }

// Nodes lists the video devices, by number.
func Nodes() (nodes []Node) {
	paths, _ := filepath.Glob("/dev/video[0-9]*")
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	for _, path := range paths {
		if node, ok := nodeAt(path); ok {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// Find returns the node that has an identity now.
func (id Identity) Find() (Node, error) {
	if node, found := id.among(Nodes()); found {
		return node, nil
	}
	return Node{}, ErrGone
}

func (id Identity) among(nodes []Node) (Node, bool) {
	if i := slices.IndexFunc(nodes, func(n Node) bool { return n.Identity == id }); i >= 0 {
		return nodes[i], true
	}
	return Node{}, false
}

func nodeAt(path string) (Node, bool) {
	const videoMajor = 81
	var info unix.Stat_t
	path, err := filepath.EvalSymlinks(path)
	if err != nil || unix.Stat(path, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFCHR || unix.Major(info.Rdev) != videoMajor {
		return Node{}, false
	}
	node := readNode(fmt.Sprintf("/sys/dev/char/%d:%d", videoMajor, unix.Minor(info.Rdev)))
	node.Path = path
	return node, node.Index != ""
}

// USB buses are numbered as they are found, so their numbers swap too.
var usbBus = regexp.MustCompile(`/usb\d+/.*-`)

func readNode(dir string) Node {
	attribute := func(dir, name string) string {
		value, _ := os.ReadFile(filepath.Join(dir, name))
		return strings.ToValidUTF8(strings.TrimSpace(string(value)), "?") // a name may be cut within a character
	}
	node := Node{Name: attribute(dir, "name"), Index: attribute(dir, "index")}
	if device, err := filepath.EvalSymlinks(filepath.Join(dir, "device")); err == nil {
		_, node.Port, _ = strings.Cut(usbBus.ReplaceAllString(device, "/usb-"), "/devices/")
		usbDevice := filepath.Dir(device) // of which a camera is one interface
		node.Serial, node.removable = attribute(usbDevice, "serial"), attribute(usbDevice, "removable") == "removable"
	}
	return node
}

// Link returns a path that names the node whatever its number, or else its own path.
func (n Node) Link() string {
	links, _ := filepath.Glob("/dev/v4l/by-*/*")
	for _, link := range links {
		if target, _ := filepath.EvalSymlinks(link); target == n.Path {
			return link
		}
	}
	return n.Path
}
