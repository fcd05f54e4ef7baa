package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"mien/internal/dev/fixture"
)

// A tab is a page in headless Chromium.
type tab struct {
	t   testing.TB
	ctx context.Context
}

func openBrowser(t testing.TB, url string) *tab {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(time.Minute))
	ctx, cancelDeadline := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, cancelBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, cancelTab := chromedp.NewContext(ctx)
	t.Cleanup(func() { cancelTab(); cancelBrowser(); cancelDeadline() })
	b := &tab{t, ctx}
	b.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) eval(script string) string {
	return fixture.Must(chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+script+")")))
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) types(selector, text string) {
	b.t.Helper()
	b.do(chromedp.SendKeys(chromedp.CSS(selector), text))
}

// shows waits until a text is visible.
func (b *tab) shows(text string) {
	b.t.Helper()
	fixture.Eventually(b.t, "the page shows "+text, func() bool { return strings.Contains(b.eval("document.body.innerText"), text) })
}

func (b *tab) showsPicture() {
	b.t.Helper()
	b.do(chromedp.WaitVisible(chromedp.CSS("canvas[data-live]")))
}

func (b *tab) fitsAPhone(name string) {
	b.t.Helper()
	for _, size := range [][2]int64{{390, 844}, {1280, 800}} {
		b.do(chromedp.EmulateViewport(size[0], size[1]))
		fixture.Equal(b.t, name+" scrolls sideways", b.eval("document.documentElement.scrollWidth > innerWidth"), "false")
		b.keepScreenshot(fmt.Sprint(name, "-", size[0]))
	}
}

// keepScreenshot does so if MIEN_SCREENSHOTS names a folder.
func (b *tab) keepScreenshot(name string) {
	if dir := os.Getenv("MIEN_SCREENSHOTS"); dir != "" {
		fixture.Write(filepath.Join(dir, name+".png"), fixture.Must(chromedp.Run(b.ctx, chromedp.CaptureScreenshot())))
	}
}
