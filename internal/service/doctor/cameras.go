package doctor

import (
	"errors"
	"fmt"
	"io/fs"

	"mien/capture/v4l2"
	"mien/config"
)

// Devices lists what the machine's cameras offer. None is a fault here: only a camera in use matters.
func (r *Report) Devices() {
	for _, node := range v4l2.Nodes() {
		subject := "device " + node.Path
		modes, err := v4l2.Offers(node.Path)
		var best v4l2.Mode
		if err == nil {
			best, err = modes.Best()
		}
		switch {
		case errors.Is(err, v4l2.ErrNoPictures):
			r.OK(subject, fmt.Sprintf("%s is passed over, since %v", node.Name, err))
		case err != nil:
			r.Note(subject, fmt.Sprintf("%s: %v", node.Name, err), remedy(config.Camera{}, node, err))
		default:
			r.OK(subject, fmt.Sprintf("%s, source = %q: mien reads %s. It offers up to %s", node.Name, node.Link(), best, modes))
		}
	}
}

// Source reports whether a camera of the config could be read.
func (r *Report) Source(camera config.Camera, node v4l2.Node, fault error) {
	if fault != nil {
		r.Fault("camera "+camera.Name, fmt.Sprintf("%s: %v", describe(camera, node), fault), remedy(camera, node, fault))
	} else {
		r.OK("camera "+camera.Name, describe(camera, node))
	}
}

func describe(camera config.Camera, node v4l2.Node) string {
	if node.Path == "" {
		return camera.Shown()
	}
	return fmt.Sprintf("%s, now %s", camera.Shown(), node)
}

func remedy(camera config.Camera, node v4l2.Node, fault error) string {
	switch {
	case errors.Is(fault, config.ErrCertificate):
		return "Compare the fingerprint with the one in the camera's own settings before you pin it: if they differ, something else answers in its place"
	case camera.Pipeline() != "":
		return "Try the pipeline with gst-launch-1.0. Under systemd, a Raspberry Pi's camera needs the drop-in libcamera.conf"
	case camera.IsStream():
		return "Check the camera's power and network, and play its URL with ffplay. Give it a key frame every second"
	case errors.Is(fault, fs.ErrPermission):
		return "Add the daemon's account to the group that owns the source (video, for a device), and restart the daemon. A systemd unit needs DeviceAllow=char-video4linux rw"
	case errors.Is(fault, v4l2.ErrBusy):
		return "Close the other program; this names it: sudo fuser -v " + node.Path
	case errors.Is(fault, v4l2.ErrGone):
		return "Plug it in again, at the same port. To use another, name that one's link in /dev/v4l as the source"
	case errors.Is(fault, v4l2.ErrNoPictures), errors.Is(fault, v4l2.ErrNoFormat):
		return `Name another device as the source, or "auto"`
	case node.Path != "":
		return "Open any shutter or switch, unplug the camera and plug it in again, and see: sudo dmesg"
	}
	return "Plug a camera in, or correct the source under [[camera]] in the config"
}
