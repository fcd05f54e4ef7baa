package api

// An ImportRequest comes with a list of members as its first file, and then their photos.
type ImportRequest struct {
	// DryRun only says what would be done.
	DryRun bool `json:"dry_run,omitempty"`
	// ConsentHow says how the new members have agreed.
	ConsentHow string `json:"consent_how,omitempty"`
}

// An ImportResult names what an import has done, or would do.
type ImportResult struct {
	Added     []string `json:"added,omitempty"`
	Changed   []string `json:"changed,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	Unchanged int      `json:"unchanged"`
	// Problems has a line for each row that failed, and Notes for each poor photo and unknown column.
	Problems []string `json:"problems,omitempty"`
	Notes    []string `json:"notes,omitempty"`
}
