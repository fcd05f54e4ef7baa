package enroll

import (
	"testing"

	"mien/internal/dev/fixture"
	"mien/internal/support/files"
)

func TestSwapRemovesOnlyTheFileThatWasRead(t *testing.T) {
	s := newSite(t)
	old, latest := s.add("alice", alice).Stamp, s.add("alice", alice).Stamp
	for _, was := range []files.Stamp{old, {}} {
		wantError(t, s.Swap([]Swap{{Name: "alice", Was: was}})[0], files.ErrChanged)
	}
	fixture.Check(s.Swap([]Swap{{Name: "alice", Was: latest}})[0])

	fixture.Write(s.store.path("bob"), make([]byte, maxRecordSize+1))
	_, tooLarge, _ := s.Record("bob")
	fixture.Check(s.Swap([]Swap{{Name: "bob", Was: tooLarge}})[0])
	fixture.Equal(t, "people", names(s.Roster()), nil)
}
