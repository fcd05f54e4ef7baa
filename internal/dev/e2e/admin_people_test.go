package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"mien/internal/dev/fixture"
)

// An office is the admin page, and the daemon behind it.
type office struct {
	*tab
	d *daemon
}

func TestInTheBrowserAnAdministratorLooksAfterPeople(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, webConfig()+wallDoor(t, "front")+"allow = ['@staff']")
	o := office{openBrowser(t, d.link().URL), d}
	fixture.Must(chromedp.Call(o.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Pacific/Kiritimati"})) // whose day is not the daemon's
	o.shows("Nobody is enrolled yet")
	o.importsAList()
	o.findsANameHoweverItIsTyped()
	o.enrolsNobodyOverAnother()
	o.editsWithoutUndoingOthers()
	o.fitsAPhone("people")
	o.keepsALateReplyToItsOwnDialog()
	o.removesOnlyOnPurpose()
	o.approvesAFaceFromAPhone()
	o.showsALongListWhole()
	o.signsOutWhileTheDaemonHangs()
}

// sets fills a field in, as typing would.
func (b *tab) sets(selector, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`((field) => { field.value = %q; for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind, { bubbles: true })) })(document.querySelector(%q))`, value, selector))
}

func (b *tab) awaits(condition string) {
	b.t.Helper()
	fixture.Eventually(b.t, condition, func() bool { return b.eval(condition) == "true" })
}

func (o office) opens(name string) {
	o.t.Helper()
	o.click(`[aria-label="Edit ` + name + `"]`)
	o.do(chromedp.WaitVisible(chromedp.CSS("#face[data-live]")))
	o.awaits(`!document.querySelector("#edit form").ariaBusy`)
}

func (o office) importsAList() {
	list := fixture.Write(filepath.Join(o.t.TempDir(), "list.csv"), "name;expires\nJoão Mota;31.12.2099\nNobody;\n")
	o.click("#import")
	o.do(chromedp.SetUploadFiles(chromedp.CSS("[name=list]"), []string{list}),
		chromedp.SetUploadFiles(chromedp.CSS("[name=photos]"), []string{filepath.Join(memberPhotos(o.t), "João Mota.JPG")}))
	o.sets("#importing [name=consent]", "signed form")
	o.click("#run-import")
	o.shows("To do: 1 added")
	o.d.awaitPeople()
	o.click("#run-import")
	o.shows("Done: 1 added")
	o.shows(`line 3, "Nobody"`)
	o.click("#importing .close")
	o.shows("until 2099-12-31")
}

func (o office) findsANameHoweverItIsTyped() {
	for _, typed := range []string{"joao", "mota ", "mota joão", ""} {
		o.sets("#search", "somebody else")
		o.shows("Nobody fits")
		o.sets("#search", typed)
		fixture.Says(o.t, o.eval(`document.getElementById("people").innerText`), "João Mota")
	}
}

func (o office) enrolsNobodyOverAnother() {
	enrols := func(name string) {
		o.sets("#enrol [name=person]", name)
		o.click("#next")
		o.shows("I agree")
		fixture.Equal(o.t, "consent is ticked already", o.eval(`document.querySelector("#enrol [name=consent]").checked`), "false")
		o.click("#enrol [name=consent]")
		o.click("#next")
	}
	o.click("#add")
	o.shows("@staff opens front")
	o.sets("#enrol [name=groups]", "@staff @vault")
	o.do(chromedp.SetUploadFiles(chromedp.CSS("[name=pictures]"), []string{astronaut}))
	enrols("João Mota")
	o.shows("João Mota is enrolled already")
	enrols("Eileen")
	o.shows("Enrolled: Eileen")
	o.click("#add")
	o.do(chromedp.SetUploadFiles(chromedp.CSS("[name=pictures]"), []string{astronaut}))
	enrols("Her twin")
	o.shows("already enrolled as Eileen")
	fixture.Equal(o.t, "it speaks of an option", strings.Contains(o.eval("document.body.innerText"), "--force"), false)
	o.click("#enrol .close")
	fixture.Equal(o.t, "groups", [][]string{o.d.person("Eileen").Groups, o.d.person("João Mota").Groups}, [][]string{{"staff", "vault"}, nil})
}

func (o office) editsWithoutUndoingOthers() {
	o.opens("Eileen")
	o.fitsAPhone("edit")
	o.d.mien("set", "Eileen", "--groups", "staff").exits(0)
	o.sets("#edit [name=groups]", "staff, vault, night")
	o.click("#save")
	o.shows("has changed Eileen meanwhile")
	o.click("#edit .close")
	o.awaits(`document.activeElement.ariaLabel == "Edit Eileen"`)
	o.d.mien("set", "Eileen", "--badge", "7").exits(0)
	o.shows("badge 7")
	fixture.Equal(o.t, "the focus", o.eval(`document.activeElement.ariaLabel`), "Edit Eileen")
	fixture.Equal(o.t, "groups", o.d.person("Eileen").Groups, []string{"staff"})
}

func (o office) keepsALateReplyToItsOwnDialog() {
	o.opens("Eileen")
	o.sets("#edit [name=expires]", "2098-06-30")
	o.eval(`((real) => { window.fetch = (path, options) => options?.body && !window.answer ? new Promise((go) => (window.answer = go)).then(() => real(path, options)) : real(path, options) })(fetch)`)
	o.click("#save")
	o.awaits(`document.querySelector("#edit form").ariaBusy == "true"`)
	o.click("#edit .close")
	o.opens("João Mota")
	o.eval(`answer()`)
	o.shows("until 2098-06-30")
	fixture.Equal(o.t, "the other dialog is open", o.eval(`document.getElementById("edit").open`), "true")
}

func (o office) removesOnlyOnPurpose() {
	o.click("#remove")
	o.shows("for good")
	o.eval(`document.getElementById("agree").dispatchEvent(new MouseEvent("click", { detail: 2, cancelable: true }))`)
	fixture.Equal(o.t, "it still asks", o.eval(`document.getElementById("confirm").open`), "true")
	o.click("#agree")
	o.shows("Removed: somebody who is not enrolled now")
	o.d.awaitPeople("Eileen")
	o.awaits(`!document.querySelector("main").innerText.includes("Mota")`)
	o.sets("#filters [name=person]", "Eileen")
	o.awaits(`!document.getElementById("events").innerText.includes("Removed")`)
	o.shows("Amended: Eileen")
}

func (o office) approvesAFaceFromAPhone() {
	o.click("#invite")
	o.sets("#inviting [name=person]", "Guest")
	o.click("#make-link")
	o.awaits(`document.querySelector("[name=link]").value != ""`)
	link, page := o.eval(`document.querySelector("[name=link]").value`), o.eval("location.href")
	o.do(chromedp.Navigate(link))
	sends := func(picture string) {
		o.do(chromedp.SetUploadFiles(chromedp.CSS("[name=pictures]"), []string{picture}))
		o.click("#send")
	}
	o.click("[name=consent]")
	o.fitsAPhone("join")
	token, site := o.eval("localStorage.join"), o.eval("origin")
	call := func(path string, args ...string) *process {
		return o.d.client("curl", append(args, "-sS", "-H", "Authorization: Bearer "+token, site+path)...)
	}
	call("/v1/people").exits(0, "may not")
	call("/v1/join", "-d", `{"consent":true}`).exits(0, "choose a picture")
	sends(ffmpeg(o.t, "dog.jpg", "-i", dog, "-frames:v", "1"))
	o.shows("no face was found")
	sends(portrait)
	o.shows("Thank you")
	fixture.Eventually(o.t, "the link is spent", func() bool { return call("/v1/people").exits(0).count("sign in") == 1 })
	o.d.awaitPeople("Eileen")

	o.do(chromedp.Navigate(page))
	o.click(`[aria-label="Approve Guest"]`)
	o.shows("by their own link")
	o.click("#edit .close")
	o.d.awaitPeople("Eileen", "Guest")
}

func (o office) showsALongListWhole() {
	o.eval(`((real, crowd) => { window.fetch = (path, options) => path == "/v1/people" ? Promise.resolve(Response.json(crowd)) : real(path, options) })(
		fetch, Array.from({ length: 150 }, (_, i) => ({ name: "member " + i, faces: 1 })))`)
	o.d.mien("set", "Eileen", "--badge", "8").exits(0)
	o.click("#more-people")
	o.shows("member 149")
}

func (o office) signsOutWhileTheDaemonHangs() {
	token, site := o.eval("localStorage.admin"), o.eval("origin")
	stream := o.d.client("curl", "-sSN", "-H", "Authorization: Bearer "+token, site+"/v1/events")
	stream.awaits("watching")
	fixture.Check(o.d.command.Process.Signal(syscall.SIGSTOP))
	o.shows("No answer from the daemon")
	o.click("#sign-out")
	o.shows("Sign in to mien")
	fixture.Check(o.d.command.Process.Signal(syscall.SIGCONT))
	stream.awaitsEnd()
}
