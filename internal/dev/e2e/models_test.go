package e2e

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mien/internal/dev/fixture"
)

// The made-up pretrained files. Each holds its own name.
var (
	standardSet = []string{"detector.onnx", "recogniser.onnx"}
	fallbackSet = []string{"dlib.dat", "fallback", "haarcascade_frontalface_alt2.xml", "haarcascade_frontalface_default.xml"}
)

// A checkout has the real Makefile and scripts, but made-up models, whose makers are on loopback.
type checkout struct {
	t        *testing.T
	dir      string
	makers   string
	requests atomic.Int64
}

func serveIntact(w http.ResponseWriter, r *http.Request) {
	_, _ = io.WriteString(w, path.Base(r.URL.Path))
}

func newCheckout(t *testing.T, makers http.HandlerFunc) *checkout {
	t.Helper()
	c := &checkout{t: t, dir: filepath.Join(t.TempDir(), "mien")}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c.requests.Add(1)
		makers(w, r)
	}))
	t.Cleanup(server.Close)
	c.makers = server.URL

	fixture.Check(os.Mkdir(c.dir, 0o755))
	copying := exec.Command("cp", "-r", "--parents", "Makefile", "internal/dev/scripts", "systemd", "docs", "README.md", "CHANGELOG.md", "LICENSE", c.dir)
	copying.Dir = fixture.Root()
	start(t, copying).exits(0)
	row := func(set, name string) string {
		return fmt.Sprintf("%s %s %x %s/first %[4]s/second\n", set, name, sha256.Sum256([]byte(name)), c.makers)
	}
	fixture.Write(c.path("internal/dev/scripts/models.txt"), row("standard", standardSet[0])+row("standard", standardSet[1])+row("fallback", "dlib.dat"))

	// The stand-in for micromamba puts dlib's file in the prefix. The others only have to exist.
	c.script("tools/micromamba", `until [ "$1" = --prefix ]; do shift; done; mkdir "$2"; printf dlib.dat >"$2/dlib.dat"`)
	for _, name := range []string{"bin/mien", "bin/miend", "bin/mien-lab", "lib/pam_mien.so"} {
		c.script("build/"+name, "")
	}
	return c
}

func (c *checkout) path(name string) string { return filepath.Join(c.dir, name) }

func (c *checkout) script(name, text string) {
	fixture.Check(os.Chmod(fixture.Write(c.path(name), "#!/bin/sh\n"+text), 0o755))
}

// folder makes one with intact files.
func (c *checkout) folder(dir string, names ...string) {
	for _, name := range names {
		fixture.Write(filepath.Join(c.dir, dir, name), name)
	}
}

// make runs without the caller's variables and proxies, and builds no program.
func (c *checkout) make(args ...string) *process {
	c.t.Helper()
	command := exec.Command("make", append([]string{"--old-file=all", "--old-file=setup"}, args...)...)
	command.Dir, command.Env = c.dir, []string{"PATH=" + c.path("tools") + ":/usr/bin:/bin"}
	return start(c.t, command)
}

func (c *checkout) holds(dir string, want []string) {
	c.t.Helper()
	var got []string
	for _, entry := range fixture.Must(os.ReadDir(c.path(dir + "/share/mien"))) {
		if kind := filepath.Ext(entry.Name()); kind != ".conf" && kind != ".toml" {
			got = append(got, entry.Name())
		}
	}
	fixture.Equal(c.t, "models in "+dir, got, want)
}

func TestMakeFetchesModelsOnceAndSwitchesSets(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, serveIntact)
	c.make("models").exits(0).saysNot("fallback")
	c.holds("build", standardSet)
	c.make("models", "MODELS=fallback").exits(0, "Using the fallback models, as asked")
	c.holds("build", fallbackSet)
	c.make("models").exits(0)
	c.holds("build", standardSet)
	fixture.Write(c.path("build/share/mien/detector.onnx"), "damaged")
	c.make("models").exits(0)
	fixture.Equal(t, "mended file", string(fixture.Read(c.path("build/share/mien/detector.onnx"))), "detector.onnx")
	fixture.Equal(t, "requests", c.requests.Load(), 2)
}

func TestMakeTriesEachAddressOrTheNamedOne(t *testing.T) {
	t.Parallel()
	only := func(folder string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if path.Dir(r.URL.Path) == folder {
				serveIntact(w, r)
			}
		}
	}
	c := newCheckout(t, only("/second"))
	c.make("models").exits(0)
	c.holds("build", standardSet)

	c = newCheckout(t, only("/mirror"))
	c.make("models", "MODELS_URL="+c.makers+"/mirror/").exits(0)
	c.holds("build", standardSet)
	fixture.Equal(t, "requests", c.requests.Load(), 2)
}

func TestMakeFallsBackAloudUntilTheMakersAnswer(t *testing.T) {
	t.Parallel()
	for said, fault := range map[string]http.HandlerFunc{
		"404":      http.NotFound,
		"damaged":  func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Please log in") },
		"too slow": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		t.Run(said, func(t *testing.T) {
			t.Parallel()
			var mended atomic.Bool
			c := newCheckout(t, func(w http.ResponseWriter, r *http.Request) {
				if mended.Load() || strings.HasSuffix(r.URL.Path, "detector.onnx") {
					serveIntact(w, r)
				} else {
					fault(w, r)
				}
			})
			began := time.Now()
			c.make("models").exits(0, "recogniser.onnx: ", said, "Using the fallback models", "make MODELS=FOLDER")
			if took := time.Since(began); took > 30*time.Second {
				t.Error("it took", took)
			}
			c.holds("build", fallbackSet)
			mended.Store(true)
			c.make("models").exits(0).saysNot("fallback")
			c.holds("build", standardSet)
		})
	}
}

func TestMakeTakesAFolderWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, serveIntact)
	c.folder("../shared/models", standardSet...)
	c.make("models").exits(0)
	c.holds("build", standardSet)

	c.make("models", "MODELS=nowhere").exits(2, "there is no folder nowhere")
	c.folder("my models", "detector.onnx", "dlib.dat")
	c.make("models", "MODELS=my models").exits(2, "recogniser.onnx is missing from my models")
	fixture.Write(c.path("my models/recogniser.onnx"), "damaged")
	c.make("models", "MODELS=my models").exits(2, "my models/recogniser.onnx is damaged")
	c.holds("build", standardSet)

	c.folder("old", "dlib.dat")
	c.make("models", "MODELS=old").exits(0, "Using the fallback models, since old holds no others")
	c.holds("build", fallbackSet)
	fixture.Equal(t, "requests", c.requests.Load(), 0)
}

func TestMakeInstallsTheFallbackOnlyByName(t *testing.T) {
	t.Parallel()
	c := newCheckout(t, serveIntact)
	prefix := "PREFIX=" + c.path("installed")
	c.make("install", prefix).exits(2, "missing or damaged")
	c.make("models").exits(0)
	c.make("install", prefix, "MODELS=fallback").exits(2, "First run: make MODELS=fallback")
	c.make("install", prefix).exits(0)
	c.holds("installed", standardSet)
	fixture.Says(t, string(fixture.Read(c.path("installed/share/doc/mien/model-licences"))), "YuNet")

	c.make("models", "MODELS=fallback").exits(0)
	c.make("install", prefix).exits(2, "only when asked for by name")
	c.script("internal/dev/scripts/packages.sh", "")
	c.make("deb").exits(2, "only when asked for by name")
	c.holds("installed", standardSet)
	c.make("install", prefix, "MODELS=fallback").exits(0)
	c.holds("installed", fallbackSet)

	c.make("models").exits(0)
	c.make("install", prefix).exits(0)
	c.holds("installed", standardSet)
}
