package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"mien/internal/dev/fixture"
)

func TestTheGoExampleBuildsOutsideTheCheckoutAndVerifies(t *testing.T) {
	t.Parallel()
	source, manual := fixture.Read(filepath.Join(fixture.Root(), "api/example/main.go")), fixture.Read(filepath.Join(fixture.Root(), "docs/api.md"))
	fixture.Says(t, string(manual), string(source))
	module := filepath.Dir(fixture.Write(filepath.Join(t.TempDir(), "main.go"), source))
	build := exec.Command("sh", "-ec", string(regexp.MustCompile("(?s)```sh\n(go mod init.*?)\n./gate").FindSubmatch(manual)[1]))
	build.Dir, build.Env = module, append(os.Environ(), "MIEN="+fixture.Root())
	compiler := start(t, build)
	<-compiler.ended
	compiler.exits(0)

	d := startDaemon(t, camera("front", talking))
	d.enroll("owner", quiet)
	gate := filepath.Join(module, "gate")
	d.client(gate, "-socket", d.socket(), "bob").exits(1, "denied bob not_enrolled")
	d.client(gate, "-socket", d.socket(), "-liveness", "passive", "owner").exits(0, "granted owner match")
}
