package web

import (
	"crypto/rand"
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestOnlyItsOwnBrowserRedeemsALinkAgain(t *testing.T) {
	path, nonce := filepath.Join(t.TempDir(), "sessions.json"), rand.Text()
	restarted := func() *sessions { return fixture.Must(openSessions(path)) }
	invite := func() string {
		link, _, err := restarted().invite(api.LinkRequest{Role: api.Kiosk, Door: "front"}, "root")
		fixture.Check(err)
		return link
	}
	redeem := func(link, nonce string) string {
		token, _, _ := restarted().redeem(link, nonce)
		return token
	}
	link := invite()
	token := redeem(link, nonce)
	session, _, valid := restarted().find(token)
	fixture.Equal(t, "the session", []any{session, valid}, []any{Session{Role: api.Kiosk, Door: "front", By: "root"}, true})
	fixture.Equal(t, "the same browser, another, and one without a nonce", []string{redeem(link, nonce), redeem(link, rand.Text()), redeem(link, "")}, []string{token, "", ""})

	other := invite()
	fixture.Equal(t, "a short nonce works once", []bool{redeem(other, "1") != "", redeem(other, "1") != ""}, []bool{true, false})

	fixture.Check(restarted().revokeAll())
	fixture.Equal(t, "once revoked", redeem(link, nonce), "")
}

func TestAKioskOfFormat1IsBoundToNoDoor(t *testing.T) {
	path := fixture.Write(filepath.Join(t.TempDir(), "sessions.json"), `{"format":1,"sessions":{"`+hash("TOKEN")+`":{"role":"kiosk","by":"root"}}}`)
	session, _, valid := fixture.Must(openSessions(path)).find("TOKEN")
	fixture.Equal(t, "the session", []any{session, valid}, []any{Session{Role: api.Kiosk, By: "root"}, true})
}
