package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"mien/api"
	"mien/internal/dev/fixture"
)

func webConfig() string { return fmt.Sprintf("[web]\nlisten = '127.0.0.1:%d'\n", freePort()) }

func (d *daemon) link(flags ...string) api.Link {
	d.t.Helper()
	fixture.Eventually(d.t, "the page is served", func() bool { return !strings.Contains(d.mien("web").awaitsEnd().String(), "not being served") })
	return decoded[api.Link](d.mien(append([]string{"web", "--json"}, flags...)...).exits(0))
}

func TestInTheBrowserFromEnrolmentToRemoval(t *testing.T) {
	const name, group, doorName = `<img src=x onerror=alert(1)> "Zoë"`, "<b>staff", "<i>Front door"
	config := camera("<u>cam", talking) + webConfig()
	door := fmt.Sprintf("[[door]]\nname = %q\nallow = ['@%s']\n", doorName, group)
	d := startDaemon(t, config)
	d.mien("enroll", "Eileen", "--from", astronaut, "--groups", "guests", "--expires", "2099-12-31").exits(0)

	link := d.link().URL
	admin := openBrowser(t, strings.Split(link, "#")[0])
	admin.shows("Sign in to mien")
	admin.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
	admin.shows("until 2099-12-31")
	fixture.Equal(t, "the secret in the address", admin.eval("location.hash"), "")
	admin.click("#add")
	admin.types("#enrol [name=person]", name)
	admin.types("#enrol [name=groups]", group)
	admin.click("#next")
	admin.shows("I agree")
	fixture.Equal(t, "it waits for consent", admin.eval("document.getElementById('next').disabled"), "true")
	admin.fitsAPhone("consent")
	admin.click("#enrol [name=consent]")
	admin.click("#next")
	admin.showsPicture()
	admin.fitsAPhone("collector")
	admin.shows("Enrolled: " + name)
	d.awaits("with consent")

	d.configure(config + door + "badge_only = true\nliveness = 'passive'")
	d.awaits("Reloaded")
	kiosk := openBrowser(t, d.link("--kiosk").URL)
	kiosk.shows(doorName)
	kiosk.showsPicture()
	kiosk.fitsAPhone("kiosk")
	d.configure(config + door + "liveness = 'passive'")
	kiosk.shows("Welcome\n\n" + name)
	kiosk.fitsAPhone("welcome")
	admin.shows("Opened: " + name)
	admin.fitsAPhone("admin")

	d.configure(config + door)
	d.awaitsTimes("Reloaded", 3)
	badge := d.mien("verify", name, "--door", doorName)
	kiosk.shows("1 of 4")
	kiosk.fitsAPhone("challenge")
	kiosk.shows("Not confirmed")
	kiosk.fitsAPhone("denied")
	badge.exits(1)
	for _, page := range []*tab{admin, kiosk} {
		fixture.Equal(t, "elements made from names", page.eval(`document.querySelectorAll('b, i, u, [onerror]').length`), "0")
		fixture.Equal(t, "loaded from elsewhere", page.eval(`performance.getEntriesByType('resource').some((r) => !r.name.startsWith(origin))`), "false")
	}

	admin.click("#people li button")
	admin.click("#remove")
	admin.shows("for good")
	admin.click("#agree")
	admin.shows("Removed: ")
	d.awaitPeople("Eileen")
	d.stop()
	kiosk.shows("Out of order")
	d.process = d.launch(t)
	kiosk.shows("ook at the camera")
	d.mien("web", "--revoke").exits(0)
	kiosk.shows("not signed in")
	admin.shows("Sign in to mien")
}

func TestEachCredentialDoesOnlyItsOwn(t *testing.T) {
	t.Parallel()
	cert, key := certificate(t)
	d := startDaemon(t, "")
	d.mien("web").exits(2, "the web page is off")
	d.configure(camera("front", dog) + camera("desk", talking) + passiveDoor + webConfig() + fmt.Sprintf("tls_cert = %q\ntls_key = %q", cert, key))
	d.awaits("Reloaded")
	metrics := d.link("--metrics")
	site := strings.TrimSuffix(metrics.URL, "/v1/metrics")
	call := func(token, path string, args ...string) *process {
		return d.client("curl", append(args, "-sS", "--cacert", cert, "-w", "%{stderr}HTTP %{http_code}", "-H", "Authorization: Bearer "+token, site+path)...)
	}
	signIn := func(flags ...string) string {
		_, link, _ := strings.Cut(d.link(flags...).URL, "#")
		call(link, "/v1/doors").exits(0, "HTTP 401")
		token := decoded[map[string]string](call(link, "/session", "-X", "POST").exits(0, "HTTP 200"))["token"]
		call(link, "/session", "-X", "POST").exits(0, "HTTP 401")
		return token
	}
	admin, kiosk := signIn(), signIn("--kiosk")
	for _, c := range []struct {
		request              string
		admin, kiosk, metric int
	}{
		{"GET /v1/doors", 200, 200, 403}, {"GET /v1/picture?camera=front", 200, 200, 403}, {"GET /v1/picture?camera=desk", 503, 403, 403},
		{"GET /v1/metrics", 200, 403, 200}, {"GET /v1/people", 200, 403, 403}, {"GET /v1/history", 200, 403, 403},
		{"GET /v1/doors/states", 200, 403, 403}, {"POST /v1/doors/command", 400, 403, 403}, {"POST /v1/doors/check", 400, 403, 403},
		{"POST /v1/verify", 400, 403, 403}, {"DELETE /v1/people/bob", 404, 403, 403},
		{"GET /v1/backup", 403, 403, 403}, {"POST /v1/links", 403, 403, 403},
	} {
		method, path, _ := strings.Cut(c.request, " ")
		for token, status := range map[string]int{admin: c.admin, kiosk: c.kiosk, metrics.Token: c.metric, "": 401, "guess": 401} {
			call(token, path, "-X", method).exits(0, fmt.Sprint("HTTP ", status))
		}
	}
	call(admin, "/v1/enroll", "-d", `{"name":"bob"}`).exits(0, "HTTP 400", "must agree")
	call(admin, "/v1/enroll", "-d", `{"name":"root","consent":true,"login":true}`).exits(0, "HTTP 403")
	call(admin, "/v1/unlock", "-d", `{"name":"bob"}`, "-H", "Origin: https://example.org").exits(0, "HTTP 403")
	call(admin, "/session", "-X", "DELETE").exits(0, "HTTP 200")
	call(admin, "/v1/people").exits(0, "HTTP 401")
	fixture.Equal(t, "a token is stored or logged", strings.Contains(string(fixture.Read(d.state("sessions.json")))+d.String(), kiosk), false)
}
