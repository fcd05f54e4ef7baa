package fleet

import (
	"strings"
	"testing"

	"mien/api"
	"mien/enroll"
	"mien/internal/dev/fixture"
)

func TestATombstoneCountsThoughThisDoorHasOverwrittenIt(t *testing.T) {
	state, vault := t.TempDir(), fixture.Must(enroll.NewVault([]byte(strings.Repeat("k", enroll.KeySize))))
	r := newReplica(state, fixture.Must(openLedger(state)), openJournal(t.TempDir()), fixture.Must(enroll.OpenGallery(state, vault, nil)), func(api.Event) {})
	b := &bucket{site: site{vault: vault}}
	r.setAgreed("alice", 26)
	sealed := fixture.Must(vault.Seal(label(b.key("alice")), person{Name: "alice", Revoked: map[string]int64{"id": 1}}))
	fixture.Check(r.receive(t.Context(), b, []update{{b.key("alice"), sealed, 25}}))
	fixture.Equal(t, "revoked", r.isRevoked("alice", "id"), true)
}
