package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"mien/internal/dev/fixture"
)

func program(name string) string { return filepath.Join(fixture.Root(), "build/bin", name) }

// An output can be read while a program writes it.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}

// A process is a program that ends with its test at the latest.
type process struct {
	t              testing.TB
	command        *exec.Cmd
	stdout, stderr output
	ended          chan struct{}
}

func start(t testing.TB, command *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, command: command, ended: make(chan struct{})}
	command.Stdout, command.Stderr = &p.stdout, &p.stderr
	command.WaitDelay = time.Second // a child may outlive it, and keep its output open
	if err := command.Start(); err != nil {
		t.Fatalf("%v; make test builds and installs what these tests run", err)
	}
	go func() {
		_ = command.Wait() // exits checks the status
		close(p.ended)
	}()
	t.Cleanup(func() { p.signal(syscall.SIGKILL) })
	return p
}

func run(t testing.TB, name string, args ...string) *process {
	t.Helper()
	return start(t, exec.Command(name, args...))
}

// signal sends a signal, and waits for the end.
func (p *process) signal(signal syscall.Signal) *process {
	_ = p.command.Process.Signal(signal)
	<-p.ended
	return p
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) String() string { return p.stdout.String() + p.stderr.String() }

func (p *process) awaitsEnd() *process {
	p.t.Helper()
	fixture.Eventually(p.t, p.command.String()+" ends", p.hasEnded)
	return p
}

// logIfFailed is for a program whose output no check has shown.
func (p *process) logIfFailed() {
	if said := p.String(); p.t.Failed() {
		p.t.Logf("%s has said last:\n%s", p.command, said[max(len(said)-1500, 0):])
	}
}

// exits waits for the end, and checks the exit status and what was said.
func (p *process) exits(status int, phrases ...string) *process {
	p.t.Helper()
	if got := p.awaitsEnd().command.ProcessState.ExitCode(); got != status {
		p.t.Fatalf("%s: exit status %d, want %d\n%s", p.command, got, status, p)
	}
	fixture.Says(p.t, p, phrases...)
	return p
}

func (p *process) saysNot(phrases ...string) {
	p.t.Helper()
	for _, phrase := range phrases {
		if strings.Contains(p.String(), phrase) {
			p.t.Errorf("%s says %q:\n%s", p.command, phrase, p)
		}
	}
}

// awaits waits until the running program has said a phrase.
func (p *process) awaits(phrase string) {
	p.t.Helper()
	fixture.Eventually(p.t, p.command.String()+" says "+phrase, func() bool { return p.hasEnded() || strings.Contains(p.String(), phrase) })
	fixture.Says(p.t, p, phrase)
}

func (p *process) count(phrase string) int { return strings.Count(p.String(), phrase) }

func (p *process) awaitsTimes(phrase string, times int) {
	p.t.Helper()
	fixture.Eventually(p.t, fmt.Sprint(phrase, " is said ", times, " times"), func() bool { return p.count(phrase) >= times })
}

// decoded returns the standard output, which must be one JSON value.
func decoded[T any](p *process) (value T) {
	p.t.Helper()
	if err := json.Unmarshal([]byte(p.stdout.String()), &value); err != nil {
		p.t.Fatalf("%s: %v\n%s", p.command, err, p)
	}
	return value
}

// ffmpeg makes a file of the given name.
func ffmpeg(t testing.TB, name string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	run(t, "ffmpeg", append(args, "-v", "error", path)...).exits(0)
	return path
}
