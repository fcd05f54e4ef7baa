package api

// A Result is the answer to an attempt.
type Result string

// The results. Unavailable means that no judgement was possible.
const (
	Granted     Result = "granted"
	Denied      Result = "denied"
	Unavailable Result = "unavailable"
)

// A Reason says why an attempt ended as it did. It determines the result.
type Reason string

// The closed list of reasons.
const (
	Match       Reason = "match"
	NoMatch     Reason = "no_match"
	NotLive     Reason = "not_live"
	NoFace      Reason = "no_face"
	NotEnrolled Reason = "not_enrolled"
	BadRecord   Reason = "bad_record"
	Expired     Reason = "expired"
	NotStarted  Reason = "not_started"
	Suspended   Reason = "suspended"
	NotAllowed  Reason = "not_allowed"
	LockedOut   Reason = "locked_out"
	Lockdown    Reason = "lockdown"
	Stale       Reason = "stale"
	TooDark     Reason = "too_dark"
	NoCamera    Reason = "no_camera"
	Busy        Reason = "busy"
	NoDaemon    Reason = "no_daemon"
)

// Result denies for every reason that it does not know.
func (r Reason) Result() Result {
	switch r {
	case Match:
		return Granted
	case TooDark, NoCamera, Busy, NoDaemon:
		return Unavailable
	default:
		return Denied
	}
}

// A Verdict ends an attempt.
type Verdict struct {
	Result Result `json:"result"`
	Reason Reason `json:"reason"`
	// Person is the claimed name, or the name of whoever was identified.
	Person    string `json:"person"`
	Frames    int    `json:"frames"`
	ElapsedMS int64  `json:"elapsed_ms"`
	// Detail and Scores are for administrators: scores would let others tune a spoof.
	Detail string  `json:"detail,omitempty"`
	Scores *Scores `json:"scores,omitempty"`
}

// NewVerdict returns the verdict that a reason leads to.
func NewVerdict(reason Reason, person string) Verdict {
	return Verdict{Result: reason.Result(), Reason: reason, Person: person}
}

// Scores are the cues of an attempt's best look.
type Scores struct {
	// Margin is by how much the cues together pass the threshold. Above 0 is a match.
	Margin float64 `json:"margin"`
	// Embedding is the cosine between the mean embeddings of window and person.
	Embedding float64 `json:"embedding"`
	// Noise is 1/n for the embeddings in each mean, summed.
	Noise float64 `json:"noise"`
	// Crowding is how much of that cosine comes from both being of one kind of face.
	Crowding float64 `json:"crowding"`
	// EmbeddingL1 is the person's weight in the sparse representation of the embedding.
	EmbeddingL1 float64 `json:"embedding_l1"`
	// L1 is their share of that of the supervector.
	L1 float64 `json:"l1"`
	// MMV is the share of the frames that the person explains, when identifying.
	MMV float64 `json:"mmv"`
}
