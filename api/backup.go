package api

// BackupFormat is the version of a backup.
const BackupFormat = 1

// A BackupLine is one line of a backup. The first has the format, each next one
// a person, and the last End.
type BackupLine struct {
	Format int    `json:"format,omitempty"`
	Name   string `json:"name,omitempty"`
	// Record is not encrypted.
	Record []byte `json:"record,omitempty"`
	// Fault stands in for a record that cannot be read.
	Fault string `json:"fault,omitempty"`
	End   bool   `json:"end,omitempty"`
}

// A RestoreResult says what became of the people of a backup.
type RestoreResult struct {
	// Restored counts Added and Repaired.
	Restored int `json:"restored"`
	// Kept counts those who had a readable record already, which is left as it is.
	Kept int `json:"kept"`
	// Added had no record, and Repaired had one that could not be read.
	Added    []string `json:"added,omitempty"`
	Repaired []string `json:"repaired,omitempty"`
	// Removed are left out, since they were removed after the backup was made.
	Removed []string `json:"removed,omitempty"`
	// Lacking are not in the backup, since their records could not be read when it was made.
	Lacking []string `json:"lacking,omitempty"`
}
