package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"mien/api"
)

// A daemon is a real miend with the clip as its camera.
type daemon struct {
	*Bench
	state   string
	process *exec.Cmd
	// startup is the time until it answered.
	startup float64
}

func (d *daemon) socket() string { return filepath.Join(d.state, "socket") }

// withDaemon runs miend on a state folder while work lasts.
func (b *Bench) withDaemon(state, config string, work func(*daemon) error) error {
	d, began := &daemon{Bench: b, state: state}, time.Now()
	file := state + ".toml" // even if empty, so that the machine's is not read
	if err := os.WriteFile(file, []byte(config), 0o600); err != nil {
		return err
	}
	var log bytes.Buffer
	d.process = exec.Command(filepath.Join(b.Programs, "miend"), "--config", file, "--state-dir", state, "--socket", d.socket(), "--camera", b.Clip)
	d.process.Stderr = &log
	if err := d.process.Start(); err != nil {
		return err
	}
	err := d.until(func(api.Status) bool { return true })
	if d.startup = milliseconds(time.Since(began)); err == nil {
		err = work(d)
	}
	_ = d.process.Process.Signal(syscall.SIGTERM)
	if failure := d.process.Wait(); failure != nil {
		err = errors.Join(err, fmt.Errorf("miend: %w: %s", failure, log.Bytes()))
	}
	return err
}

func (d *daemon) until(holds func(api.Status) bool) error {
	client := api.NewClient(d.socket())
	for began := time.Now(); time.Since(began) < 5*time.Minute; time.Sleep(5 * time.Millisecond) {
		if status, err := client.Status(context.Background()); err == nil && holds(status) {
			return nil
		}
	}
	return errors.New("the daemon did not get there within five minutes")
}

// untilIdle waits for the camera to close, so that the clip plays from its start again.
func (d *daemon) untilIdle() error {
	return d.until(func(s api.Status) bool { return !s.Cameras[0].Open })
}

func (d *daemon) client(args ...string) *exec.Cmd {
	return exec.Command(filepath.Join(d.Programs, "mien"), append([]string{"--socket", d.socket()}, args...)...)
}

// mien runs the client, which must succeed, and returns the time from its start to its end.
func (d *daemon) mien(args ...string) (float64, error) {
	began := time.Now()
	output, err := d.client(args...).CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("mien %v: %w: %s", args, err, output)
	}
	return milliseconds(time.Since(began)), nil
}

// typical is the median time of a command. The camera is closed before each.
func (d *daemon) typical(args ...string) (float64, error) {
	return d.typicalOf(func() (float64, error) { return d.mien(args...) })
}

func (d *daemon) typicalOf(measure func() (float64, error)) (float64, error) {
	return medianOf(11, func() (float64, error) {
		if err := d.untilIdle(); err != nil {
			return 0, err
		}
		return measure()
	})
}

// A cost is what a command takes, in milliseconds: on the clock, and of the daemon's CPU until its camera has closed.
type cost struct{ wall, cpu float64 }

func (d *daemon) typicalCost(args ...string) (c cost, err error) {
	var cpus []float64
	c.wall, err = d.typicalOf(func() (float64, error) {
		before := d.cpuMS()
		wall, err := d.mien(args...)
		err = errors.Join(err, d.untilIdle())
		cpus = append(cpus, d.cpuMS()-before)
		return wall, err
	})
	if err == nil {
		c.cpu = median(cpus)
	}
	return c, err
}

func (d *daemon) cpuMS() float64 { return cpuMS(d.process.Process.Pid) }

// megabytes reads a figure such as VmRSS from the kernel.
func (d *daemon) megabytes(field string) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.process.Process.Pid))
	_, rest, _ := bytes.Cut(status, []byte(field+":"))
	var kibibytes float64
	_, _ = fmt.Sscan(string(rest), &kibibytes)
	return kibibytes * 1024 / 1e6
}
