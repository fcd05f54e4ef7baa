package e2e

import (
	"testing"

	"github.com/chromedp/chromedp"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestInTheBrowserAnAdministratorCommandsTheDoors(t *testing.T) {
	const front, first, second = "<i>Front", "#doors article:first-child ", "#doors article:last-child "
	config := webConfig() + wallDoor(t, front)
	d := startDaemon(t, config)
	admin := openBrowser(t, d.link().URL)
	admin.shows(front + "\nReady")
	d.configure(config + wallDoor(t, "yard") + missingRelay)
	admin.shows("yard\nLocked")
	fixture.Says(t, admin.eval("document.querySelector('"+first+"[name=hold]').hidden"), "true")
	admin.shows("relay: line 1 of /dev/gpiochip99")

	// The second click of a double click may come before the answer to the first, or after it.
	admin.eval(`[1, 1].map((detail) => document.querySelector('` + first + `[name=open]').dispatchEvent(new MouseEvent('click', { detail })))`)
	admin.shows("Opened")
	admin.eval(`document.querySelector('` + first + `[name=open]').dispatchEvent(new MouseEvent('click', { detail: 2 }))`)
	admin.click(second + "[name=hold]")
	admin.shows("hold for 5m")
	admin.click(first + "[name=lockdown]")
	admin.shows(front + "\nIn lockdown, by ")
	fixture.Equal(t, "openings", len(d.events(api.Opened)), 1)
	fixture.Says(t, d.events(api.Opened)[0].By, "(web)")
	admin.fitsAPhone("doors")
	admin.click(first + "[name=release]")
	admin.shows(front + "\nReady")

	admin.do(chromedp.EmulateViewport(390, 844))
	admin.click("#all-doors .danger")
	admin.shows("yard\nIn lockdown with all doors")
	d.mien("door", "release", "--all").exits(0)
	admin.shows(front + "\nReady")
	d.mien("door", "lockdown", "--all").exits(0)
	admin.shows(front + "\nIn lockdown with all doors")
	admin.click("#all-doors :last-child")
	admin.shows(front + "\nReady")
	fixture.Equal(t, "elements made from names", admin.eval(`document.querySelectorAll('i').length`), "0")
	d.stop()
	admin.shows(front + "\nUnknown")
}
