package enroll

import (
	"bytes"
	"testing"

	"mien/enroll/background"
	"mien/internal/dev/fixture"
)

// Whatever opens as a record, sealed or from a backup, can be listed, merged and matched against.
func FuzzRecord(f *testing.F) {
	vault := fixture.Must(NewVault(bytes.Repeat([]byte{1}, KeySize)))
	models, sealed := Models{testRecogniser, background.Default()}, fixture.Read("testdata/format1.mien")
	whole := models.NewRecord(enrolment("alice", alice).Samples[:1])
	fixture.Must(models.Profile("alice", whole))
	f.Add(sealed)
	f.Add(fixture.Must(whole.Marshal()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if _, err := vault.OpenRecord("golden", data); err == nil && !bytes.Equal(data, sealed) {
			t.Fatal("an altered file opens")
		}
		record, err := UnmarshalRecord(data)
		if err != nil {
			return
		}
		NewEntry("alice", record)
		Merge(record, whole)
		if profile, err := models.Profile("alice", record); err == nil && !profile.Coordinates.Is(profile.Coordinates.Rows, models.Background.Eigenfaces.Faces.Rows) {
			t.Fatal("a profile does not fit its model")
		}
	})
}
