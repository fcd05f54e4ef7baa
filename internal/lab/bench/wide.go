package bench

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A site is one size of installation.
type site struct {
	people, doors int
	clip          string
}

// wide times each command, and each call of the pages, at a small site, a large one, and one with a 4K camera.
func (b *Bench) wide() error {
	empty, emptyErr := b.film("empty.mp4", "-f", "lavfi", "-i", "color=gray:640x480:15:d=4,noise=alls=3:allf=t")
	sharp, sharpErr := b.film("4k.mp4", "-i", b.Clip, "-t", "4", "-vf", "scale=2880:2160,pad=3840:2160:480:0,fillborders=480:480:0:0:smear")
	passphrase := filepath.Join(b.scratch, "passphrase")
	if err := errors.Join(emptyErr, sharpErr, os.WriteFile(passphrase, []byte("correct horse battery staple"), 0o600)); err != nil {
		return err
	}
	works := []string{
		"status", "list", "list --csv", "log", "set owner --groups staff", "export owner --out NEW.zip", "enroll guest --force --from " + b.Other,
		"door list", "door check door0 owner", "door open door0", "verify owner --door door0", "token list", "doctor", "backup NEW --passphrase-file " + passphrase,
		"/v1/people", "/v1/health", "/v1/metrics", "/v1/doors", "/v1/picture?camera=camera0",
	}
	var times [3][]string
	for i, s := range []site{{10, 1, b.Clip}, {b.People, 16, b.Clip}, {10, 1, sharp}} {
		state, err := b.crowd(s.people - 1)
		if err == nil {
			err = b.withOwner(state, func(*daemon) error { return nil })
		}
		if err == nil {
			err = b.withDaemon(state, s.config(empty), func(d *daemon) error {
				for _, work := range works {
					times[i] = append(times[i], d.timeWork(work))
				}
				return nil
			})
		}
		if err = errors.Join(err, os.RemoveAll(state)); err != nil {
			return err
		}
	}
	for i, work := range works {
		shown, _, _ := strings.Cut(work, " /")
		b.row("`"+shown+"`", times[0][i], fmt.Sprintf("%s with %d people and 16 doors; %s at 4K", times[1][i], b.People, times[2][i]), "")
	}
	return nil
}

func (b *Bench) film(name string, args ...string) (string, error) {
	path := filepath.Join(b.scratch, name)
	if output, err := exec.Command("ffmpeg", append(args, "-v", "error", "-preset", "veryfast", path)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("ffmpeg: %w: %s", err, output)
	}
	return path, nil
}

// config has a face at the first door. Each other has a camera of its own, on an empty scene.
func (s site) config(empty string) (text string) {
	for i := range s.doors {
		source := s.clip
		if i > 0 {
			source = fmt.Sprint(empty, i, ".mp4")
			_ = os.Link(empty, source) // a missing one shows as a fault of doctor
		}
		text += fmt.Sprintf("[[camera]]\nname = 'camera%d'\nsource = %q\n[[door]]\nname = 'door%[1]d'\ncamera = 'camera%[1]d'\n", i, source)
		text += "liveness = 'passive'\nbadge_only = true\nallow = ['owner']\n"
	}
	return text
}

// timeWork gives the median of three runs, or of one that is slow. A failure is part of the figure.
func (d *daemon) timeWork(work string) string {
	const slowMS = 5000
	var times []float64
	var failure error
	for len(times) < 3 && (times == nil || times[0] < slowMS) {
		output := filepath.Join(d.state, fmt.Sprint("output", len(times)))
		command := d.client(strings.Fields(strings.ReplaceAll(work, "NEW", output))...)
		if strings.HasPrefix(work, "/") {
			command = exec.Command("curl", "--fail", "--silent", "--unix-socket", d.socket(), "http://mien"+work)
		}
		began := time.Now()
		failure = cmp.Or(failure, command.Run())
		times = append(times, milliseconds(time.Since(began)))
	}
	if failure != nil {
		return fmt.Sprintf("%s (%v)", ms(median(times)), failure)
	}
	return ms(median(times))
}
