package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

var python = filepath.Join(fixture.Root(), "build/test-peers/bin/python")

func TestATokenHasOnlyItsRightsUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, webConfig()+camera("front", talking)+passiveDoor+"badge_only = true\nallow = ['owner']")
	d.mien("enroll", "owner", "--from", quiet, "--badge", "42").exits(0)
	secrets := map[api.Right]string{}
	for _, right := range api.Rights {
		secrets[right] = strings.TrimSpace(d.mien("token", "add", "for "+string(right), "--may", string(right)).exits(0).stdout.String())
	}
	d.mien("token", "add", "for log", "--may", "doors").exits(1, "already")
	d.mien("token", "add", "root", "--may", "admin").exits(2, "one or more of the rights")
	d.stop()
	d.restart()
	d.mien("token", "list").exits(0, "for doors", "[verify]").saysNot(secrets[api.MayVerify])

	for _, call := range []struct {
		needs api.Right
		path  string
		args  []string
	}{
		{api.MayVerify, "verify", []string{"-d", `{"name":"stranger"}`}},
		{api.MayCommand, "doors/command", []string{"-d", `{"action":"release","door":"front"}`}},
		{api.MayReadLog, "log", nil},
		{"", "verify", body(api.AttemptRequest{Name: "owner"}, astronaut)},
		{"", "people", nil}, {"", "tokens", nil}, {"", "backup", nil}, {"", "picture?camera=front", nil}, {"", "login?account=for%20verify%20(token)", nil},
		{"", "doors/pair", []string{"-d", `{"door":"front"}`}},
	} {
		for right, secret := range secrets { // though root calls
			d.curl(call.path, append(call.args, "-H", "Authorization: Bearer "+secret)...).exits(0, map[bool]string{true: "HTTP 200", false: "HTTP 403"}[right == call.needs]).saysNot("scores")
		}
	}

	example := filepath.Join(fixture.Root(), "api/example/badge.py")
	fixture.Says(t, string(fixture.Read(filepath.Join(fixture.Root(), "docs/api.md"))), string(fixture.Read(example)))
	site, _, _ := strings.Cut(d.link().URL, "/admin")
	bridge := func(badge string) *process {
		return run(t, "env", "MIEN_TOKEN="+secrets[api.MayVerify], python, example, site, "front", badge)
	}
	bridge("0042").exits(0, "granted owner match")
	d.awaits(`Opened event=opened person=owner by="for verify (token)"`)
	bridge("43").exits(1, "not_enrolled")
	client := api.NewClient(d.socket())
	client.Token = secrets[api.MayCommand]
	fixture.Equal(t, "doors", len(fixture.Must(client.DoorStates(t.Context()))), 1)
	_, refusal := client.People(t.Context())
	fixture.Says(t, refusal, "may not")
	d.mien("token", "revoke", "for verify").exits(0)
	bridge("42").exits(1, "401")
	d.curl("log", "-H", "Authorization: Bearer "+secrets[api.MayReadLog]).exits(0, "HTTP 200", "token for verify")
}

func TestOpenAPIIsValid(t *testing.T) {
	t.Parallel()
	run(t, python, "-m", "openapi_spec_validator", filepath.Join(fixture.Root(), "api/openapi.yaml")).exits(0, "OK")
}
