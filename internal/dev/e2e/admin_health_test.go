package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"mien/internal/dev/fixture"
)

func TestInTheBrowserHealthShowsEachFaultAndItsEnd(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	lock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !mended.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	defer lock.Close()
	plug, secret := filepath.Join(t.TempDir(), "camera.mp4"), fixture.Write(filepath.Join(t.TempDir(), "secret"), "s3cret")
	at := func(source string) string {
		return camera("front", source) + fmt.Sprintf("[[door]]\nname = 'front'\nwebhook = { url = %q, secret_file = %q }\n", lock.URL, secret)
	}
	web := webConfig()
	d := startDaemon(t, web+at(plug))
	admin := openBrowser(t, d.link().URL)
	admin.shows("Plug a camera in")
	admin.shows("1 fault")
	fixture.Check(os.Rename(ffmpeg(t, "wall.mp4", "-f", "lavfi", "-i", "color=gray:s=160x120:r=5:d=2,noise=alls=30:allf=t"), plug))
	admin.shows("No known fault")
	d.awaits(`event=recovered text="door front, camera"`)
	admin.shows("Recovered")

	tests := func() {
		admin.click(`[aria-label="Test Door front, webhook"]`)
		admin.click("#agree")
	}
	tests()
	admin.shows("status 500 · Check that the receiver runs")
	admin.fitsAPhone("health")
	mended.Store(true)
	tests()
	d.awaits(`event=recovered text="door front, webhook"`)
	admin.shows("No known fault")

	d.configure(web + at(plainClip(t, "black", 160)))
	admin.shows("it sees nothing · Uncover it")
}
