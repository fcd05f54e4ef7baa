// Package doctor finds what keeps mien from working, and says how to mend it.
// The daemon runs the checks, and the client runs those that it can when the
// daemon will not. It needs no cgo.
package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"slices"
	"time"

	"mien/api"
	"mien/capture/v4l2"
	"mien/config"
)

// A Report collects findings.
type Report []api.Finding

func (r *Report) add(grade api.Grade, subject, text, remedy string) {
	*r = append(*r, api.Finding{Grade: grade, Subject: subject, Text: text, Remedy: remedy})
}

// OK adds a check that passed.
func (r *Report) OK(subject, text string) { r.add(api.OK, subject, text, "") }

// Note adds advice.
func (r *Report) Note(subject, text, remedy string) { r.add(api.Note, subject, text, remedy) }

// Fault adds something that is wrong.
func (r *Report) Fault(subject, text, remedy string) { r.add(api.Fault, subject, text, remedy) }

// Skipped adds what could not be checked.
func (r *Report) Skipped(subject, text string) { r.add(api.Skipped, subject, text, "") }

const useSudo = "Run: sudo mien doctor"

// Has reports whether any finding has a grade.
func (r Report) Has(grade api.Grade) bool {
	return slices.ContainsFunc(r, func(f api.Finding) bool { return f.Grade == grade })
}

// Run has the daemon examine itself, and failing that examines what the caller
// may see. The config file is for that case, and empty for the default.
func Run(ctx context.Context, client *api.Client, configFile string) (r Report) {
	const startIt = "Start it: sudo systemctl restart mien. If it ends again, journalctl -u mien says why. If it listens elsewhere, give --socket"
	prompt, cancel := context.WithTimeout(ctx, 10*time.Second) // a daemon that hangs must not hang us
	defer cancel()
	status, err := client.Status(prompt)
	var findings []api.Finding
	if err == nil {
		if status.Version == api.Version {
			r.OK("daemon", "version "+status.Version)
		} else {
			r.Fault("daemon", fmt.Sprintf("it is version %s, and this client is %s", status.Version, api.Version), "Restart it: sudo systemctl restart mien")
		}
		findings, err = client.Doctor(ctx)
	}
	switch refusal, _ := errors.AsType[*api.Error](err); {
	case err == nil:
		return append(r, findings...)
	case refusal != nil && refusal.Status == http.StatusForbidden:
		r.add(api.Skipped, "daemon", "it is running, and looks through the cameras only for administrators", useSudo)
	default:
		r.Fault("daemon", err.Error(), startIt)
	}
	r.withoutDaemon(configFile)
	return r
}

func (r *Report) withoutDaemon(configFile string) {
	c, err := config.LoadOrDefault(configFile)
	if errors.Is(err, fs.ErrPermission) {
		r.add(api.Skipped, "config", err.Error(), useSudo)
	} else {
		r.Config(cmp.Or(configFile, config.DefaultPath), c, err)
	}
	r.models()
	r.Devices()
	if err != nil {
		return // and with it, where the state and the cameras are
	}
	r.State(c.StateDir)
	r.Key(c.StateDir)
	for _, camera := range c.CamerasOrAuto() {
		switch node, err := probe(camera, v4l2.NewPins(c.StateDir)); {
		case errors.Is(err, fs.ErrPermission): // the daemon's account may be allowed what ours is not
			r.add(api.Skipped, "camera "+camera.Name, err.Error(), useSudo)
		case err != nil:
			r.Source(camera, node, err)
		default:
			r.add(api.Skipped, "camera "+camera.Name, describe(camera, node)+": only the daemon can check its frames", "With the daemon running, run: sudo mien doctor")
		}
	}
}

// probe goes as far as it can without reading a frame.
func probe(camera config.Camera, pins *v4l2.Pins) (v4l2.Node, error) {
	if !camera.IsLocal() {
		return v4l2.Node{}, nil
	}
	node, err := pins.Peek(camera.Source)
	if err != nil {
		return node, err
	}
	if node.Path == "" {
		_, err = os.Stat(camera.Source)
		return node, errors.Unwrap(err)
	}
	return node, v4l2.Obstacle(node.Path)
}
