package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"

	"mien/api"
	"mien/internal/dev/fixture"
)

// A kiosk is a daemon and a browser, which several scenes share. Between them is a proxy that stands for the network.
type kiosk struct {
	*tab
	d     *daemon
	web   string // the config's table
	site  string // the proxy's address
	proxy http.Handler
	// detours has a handler for each path that does not simply reach the daemon.
	detours sync.Map
}

func startKiosk(t *testing.T) *kiosk {
	k := &kiosk{web: webConfig()}
	k.d = startDaemon(t, k.web)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: fixture.Must(url.Parse(k.d.link().URL)).Host})
	proxy.ErrorLog, k.proxy = log.New(io.Discard, "", 0), proxy
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler, _ := k.detours.Load(r.URL.Path)
		if detour, ok := handler.(http.HandlerFunc); ok {
			detour(w, r)
		} else {
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	k.site, k.tab = server.URL, openBrowser(t, "about:blank")
	return k
}

func (k *kiosk) detour(path string, handler http.HandlerFunc) (end func()) {
	k.detours.Store(path, handler)
	return func() { k.detours.Delete(path) }
}

// configure returns once the config is in force.
func (k *kiosk) configure(text string) {
	k.t.Helper()
	reloads := k.d.count("Reloaded")
	k.d.configure(text + "\n" + k.web)
	k.d.awaitsTimes("Reloaded", reloads+1)
}

// secret returns that of a new link, with its #.
func (k *kiosk) secret(flags ...string) string {
	_, secret, _ := strings.Cut(k.d.link(append(flags, "--kiosk")...).URL, "#")
	return "#" + secret
}

// open loads the page afresh.
func (k *kiosk) open(rest string) {
	k.t.Helper()
	k.do(chromedp.Navigate("about:blank"), chromedp.Navigate(k.site+"/kiosk"+rest))
}

func (k *kiosk) awaits(script, want string) {
	k.t.Helper()
	fixture.Eventually(k.t, script+" is "+want, func() bool { return k.eval(script) == want })
}

const (
	messageShown = "document.getElementById('screen').dataset.message"
	arrowShown   = "document.getElementById('arrow').checkVisibility()"
	// pictureWidth tells the cameras apart. It is 0 without a picture.
	pictureWidth = "document.querySelector('canvas[data-live]')?.width ?? 0"
)

// record notes all that the screen shows from now on, however briefly.
func (k *kiosk) record() {
	k.eval(`(() => {
		const { dataset } = document.getElementById("screen"), seen = (window.seen = []);
		const note = () => seen.push({ message: dataset.message, opening: dataset.opening });
		new MutationObserver(note).observe(document.getElementById("screen"), { attributes: true });
		note();
	})()`)
}

// recorded has an entry for each heartbeat too.
func (k *kiosk) recorded() (seen []api.Screen) {
	fixture.Check(json.Unmarshal([]byte(k.eval("JSON.stringify(seen)")), &seen))
	return seen
}

// plainClip shows one colour, with a camera's noise.
func plainClip(t testing.TB, colour string, width int) string {
	return ffmpeg(t, "plain.y4m", "-f", "lavfi", "-i", fmt.Sprintf("color=%s:%dx%d:r=5:d=2,noise=alls=4:allf=t", colour, width, width*3/4), "-pix_fmt", "yuv420p")
}

func doorAt(name, camera string) string {
	return fmt.Sprintf("[[door]]\nname = %q\ncamera = %q\n", name, camera)
}
