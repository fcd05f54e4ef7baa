// Package config reads and checks mien's one TOML file.
package config

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"mien/api"
)

// DefaultPath is read if it exists and no other file is named.
const DefaultPath = "/etc/mien/mien.toml"

// A Config is a checked file, with defaults for what it leaves out.
type Config struct {
	StateDir string `toml:"state_dir"`
	Socket   string `toml:"socket"`
	Method   Method `toml:"method"`
	// Recogniser is the file of a bundle, or empty for the built-in one.
	Recogniser string `toml:"recogniser"`
	// FalseAcceptRate is the ceiling for one attempt by an impostor.
	FalseAcceptRate float64 `toml:"false_accept_rate"`
	// Timeout is how long an attempt waits for a match.
	Timeout   Duration  `toml:"timeout"`
	Cameras   []Camera  `toml:"camera"`
	Doors     []Door    `toml:"door"`
	Holidays  Holidays  `toml:"holiday"`
	Retention Retention `toml:"retention"`
	// Each of these is nil unless the file has it.
	MQTT  *MQTT  `toml:"mqtt"`
	Web   *Web   `toml:"web"`
	Fleet *Fleet `toml:"fleet"`
}

// A Method is a way to decide.
type Method string

// The daemon's methods.
const (
	Fused   Method = "fused"   // the embedding and the papers' cues together
	Classic Method = "classic" // the papers alone
)

// A Camera is a named source of video.
type Camera struct {
	Name string `toml:"name"`
	// Source is a device, an RTSP URL, a GStreamer pipeline, a video file or AutoSource.
	Source string `toml:"source"`
	// Rotate is how many degrees clockwise to turn each frame.
	Rotate int `toml:"rotate"`
	// Aspect, if set, is the picture's true shape before it is rotated, whatever the source states.
	Aspect Aspect `toml:"aspect"`
	// Pin, if set, is the one certificate that an rtsps:// source may show, whatever its signer, names and dates.
	Pin Fingerprint `toml:"tls_fingerprint"`
}

// An Aspect is a picture's width and height in proportion, such as "16:9".
type Aspect string

// Ratio is the width over the height. It is 0 unless the aspect is from 1:4 to 4:1.
func (a Aspect) Ratio() float64 {
	across, down, _ := strings.Cut(string(a), ":")
	width, _ := strconv.ParseFloat(across, 64) // a mistake gives 0 or infinity, which is out of range
	height, _ := strconv.ParseFloat(down, 64)
	if ratio := width / height; width > 0 && ratio >= 0.25 && ratio <= 4 {
		return ratio
	}
	return 0
}

// A Fingerprint is the SHA-256 of a certificate in hexadecimal, as OpenSSL or a browser shows it.
type Fingerprint string

// ErrCertificate starts the fault of a stream whose certificate is neither trusted nor pinned.
var ErrCertificate = errors.New("the server's certificate")

// Digits is the same for all ways to write one fingerprint.
func (f Fingerprint) Digits() string {
	return strings.ToLower(strings.NewReplacer(":", "", " ", "").Replace(string(f)))
}

func (f Fingerprint) valid() bool {
	sum, err := hex.DecodeString(f.Digits())
	return err == nil && len(sum) == sha256.Size
}

// AutoSource leaves the choice among this machine's cameras to mien.
const AutoSource = "auto"

// Rotations are the values that Rotate may have.
var Rotations = []int{0, 90, 180, 270}

// CamerasOrAuto returns the cameras, or the automatic one if there are none.
func (c *Config) CamerasOrAuto() []Camera {
	if len(c.Cameras) == 0 {
		return []Camera{{Name: "default", Source: AutoSource}}
	}
	return c.Cameras
}

// Camera returns the camera of a name, and takes no name to mean the first.
func (c *Config) Camera(name string) (Camera, error) {
	for _, camera := range c.CamerasOrAuto() {
		if name == "" || camera.Name == name {
			return camera, nil
		}
	}
	return Camera{}, api.Invalid(fmt.Errorf("there is no camera called %q", name))
}

// IsStream reports whether the source is an RTSP URL.
func (c Camera) IsStream() bool {
	return strings.HasPrefix(c.Source, "rtsp://") || c.UsesTLS()
}

// Pipeline returns the GStreamer elements of a source that starts with "gstreamer:", and else "".
func (c Camera) Pipeline() string {
	if elements, is := strings.CutPrefix(c.Source, "gstreamer:"); is {
		return strings.TrimSpace(elements)
	}
	return ""
}

// IsLocal reports whether the source is a device or a file.
func (c Camera) IsLocal() bool { return !c.IsStream() && c.Pipeline() == "" }

// UsesTLS reports whether the source is an rtsps:// URL.
func (c Camera) UsesTLS() bool { return strings.HasPrefix(c.Source, "rtsps://") }

// Shown returns the source as it may be logged. Cameras take passwords in the
// path and the query too, so of a URL only the host is left.
func (c Camera) Shown() string {
	if c.Pipeline() != "" {
		return "a GStreamer pipeline"
	}
	if !strings.Contains(c.Source, "://") && (filepath.IsAbs(c.Source) || !strings.Contains(c.Source, ":")) {
		return c.Source
	}
	if u, err := url.Parse(c.Source); err == nil && u.Host != "" && !strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return u.Scheme + "://" + u.Host
	}
	return "a stream"
}

// A Duration is written as "1.5s" or "300ms". It is zero only if it was left out.
type Duration struct {
	time.Duration
	// wrong is the text, if that is no duration. The checker reports it, since
	// the decoder gives no line for an error in a bare number.
	wrong *string
}

// UnmarshalText parses a duration.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	if *d = (Duration{Duration: parsed}); err != nil || parsed <= 0 {
		d.wrong = new(string(text))
	}
	return nil
}

// Default returns the config of a daemon without a file.
func Default() Config {
	return Config{
		StateDir:        "/var/lib/mien",
		Socket:          api.DefaultSocket,
		Method:          Fused,
		FalseAcceptRate: 1e-5,
		Timeout:         Duration{Duration: 5 * time.Second},
	}
}

func (c *Config) problems() []problem {
	var check checker
	check.file("state_dir", c.StateDir)
	check.file("socket", c.Socket)
	check.optionalFile("recogniser", c.Recogniser)
	check.require(c.Method == Fused || c.Method == Classic, "method", `%q is neither "fused" nor "classic"`, c.Method)
	check.require(c.FalseAcceptRate >= 1e-8 && c.FalseAcceptRate <= 1e-2, "false_accept_rate", "%v is not between 1e-8 and 1e-2", c.FalseAcceptRate)
	check.duration("timeout", c.Timeout, time.Second, api.MaxTimeout)
	for i, camera := range c.Cameras {
		key := fmt.Sprintf("camera[%d].", i+1)
		taken := slices.ContainsFunc(c.Cameras[:i], func(other Camera) bool { return other.Name == camera.Name })
		check.require(camera.Name != "", key+"name", "a camera needs a name")
		check.require(!taken, key+"name", "another camera is called %q", camera.Name)
		check.require(!camera.IsLocal() || filepath.IsAbs(camera.Source) || camera.Source == AutoSource, key+"source", `it must be an absolute path, an rtsp:// URL, "gstreamer:" with a pipeline, or "auto"`)
		check.require(slices.Contains(Rotations, camera.Rotate), key+"rotate", "%d is not 0, 90, 180 or 270", camera.Rotate)
		atOdds := slices.ContainsFunc(c.Cameras[:i], func(other Camera) bool { return other.Source == camera.Source && other.Rotate != camera.Rotate })
		check.require(!atOdds, key+"rotate", "another camera has this source, and rotates it differently")
		check.require(camera.Aspect == "" || camera.Aspect.Ratio() != 0, key+"aspect", `%q is not a width and a height such as "16:9", from 1:4 to 4:1`, camera.Aspect)
		atOdds = slices.ContainsFunc(c.Cameras[:i], func(other Camera) bool {
			return other.Source == camera.Source && other.Aspect.Ratio() != camera.Aspect.Ratio()
		})
		check.require(!atOdds, key+"aspect", "another camera has this source, and gives it another shape")
		check.require(camera.Pin == "" || camera.UsesTLS(), key+"tls_fingerprint", "only an rtsps:// source has a certificate")
		check.require(camera.Pin == "" || camera.Pin.valid(), key+"tls_fingerprint", "it must be the certificate's SHA-256: 64 hexadecimal digits, with or without colons")
		atOdds = slices.ContainsFunc(c.Cameras[:i], func(other Camera) bool {
			return other.Source == camera.Source && other.Pin.Digits() != camera.Pin.Digits()
		})
		check.require(!atOdds, key+"tls_fingerprint", "another camera has this source, and pins it differently")
	}
	check.doors(c)
	check.holidays(c.Holidays)
	check.retention(c.Retention)
	if c.MQTT != nil {
		check.mqtt(c.MQTT)
	}
	if c.Web != nil {
		check.web(c.Web)
	}
	if c.Fleet != nil {
		check.fleet(c.Fleet)
	}
	return check.problems
}
