package lab

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"mien/solver/score"
)

// A Report is an evaluation in figures. Rates are in per cent. A trial without
// a usable face counts as refused.
type Report struct {
	System   string `json:"system"`
	Genuine  int    `json:"genuine"`
	Impostor int    `json:"impostor"`
	// ErrorRates is nil unless there are trials of both kinds.
	*ErrorRates
	// Decisions is nil for a system without a shipped threshold.
	*Decisions
	FailedToEnroll  int            `json:"failed_to_enroll"`
	FailedToAcquire int            `json:"failed_to_acquire"`
	Identification  Identification `json:"identification"`
}

// ErrorRates hold at whichever threshold gives them.
type ErrorRates struct {
	EER    float64 `json:"eer"`
	FRR1e3 float64 `json:"frr_at_far_1e-3"`
	FRR1e4 float64 `json:"frr_at_far_1e-4"`
	FRR1e5 float64 `json:"frr_at_far_1e-5"`
}

// Decisions are the errors at the shipped threshold.
type Decisions struct {
	FalseAccepts int     `json:"false_accepts"`
	FalseRejects int     `json:"false_rejects"`
	FRR          float64 `json:"frr"`
}

// Identification counts the probes of enrolled people, and those of strangers.
type Identification struct {
	Probes          int     `json:"probes"`
	Correct         int     `json:"correct"`
	Misnamed        int     `json:"misnamed"`
	RecognitionRate float64 `json:"recognition_rate"`
	Strangers       int     `json:"strangers"`
	StrangersNamed  int     `json:"strangers_named"`
}

func percent(share float64) float64 { return math.Round(share*1e4) / 100 }

func (e *Evaluation) trials() score.Trials {
	var genuine, impostor []float64
	e.eachTrial(func(claim string, probe *Clip, score float64) {
		if claim == probe.Person {
			genuine = append(genuine, score)
		} else {
			impostor = append(impostor, score)
		}
	})
	return score.NewTrials(genuine, impostor)
}

// Report works the figures out.
func (e *Evaluation) Report() Report {
	t := e.trials()
	r := Report{
		System: e.String(), Genuine: len(t.Genuine), Impostor: len(t.Impostor),
		FailedToEnroll: len(e.Protocol.Enrolments) - len(e.indexOf), Identification: e.identification(),
	}
	if r.Genuine > 0 && r.Impostor > 0 {
		r.ErrorRates = &ErrorRates{percent(t.EER()), percent(t.FRRAt(1e-3)), percent(t.FRRAt(1e-4)), percent(t.FRRAt(1e-5))}
	}
	if e.calibrated() {
		r.Decisions = &Decisions{t.FalseAccepts(0), t.FalseRejects(0), percent(float64(t.FalseRejects(0)) / float64(max(r.Genuine, 1)))}
	}
	for _, answer := range e.answers {
		if answer.Scores == nil {
			r.FailedToAcquire++
		}
	}
	return r
}

func (e *Evaluation) identification() (id Identification) {
	known := map[string]bool{}
	for _, clip := range e.Protocol.Enrolments {
		known[clip.Person] = true
	}
	for i, probe := range e.Protocol.Probes {
		total, wrong := &id.Strangers, &id.StrangersNamed
		if known[probe.Person] {
			total, wrong = &id.Probes, &id.Misnamed
		}
		*total++
		if named := e.answers[i].Named; named == probe.Person {
			id.Correct++
		} else if named != "" {
			*wrong++
		}
	}
	id.RecognitionRate = percent(float64(id.Correct) / float64(max(id.Probes, 1)))
	return id
}

// String lays the report out for reading.
func (r Report) String() string {
	var text strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&text, "%-22s%s\n", label, fmt.Sprintf(format, args...))
	}
	line("system", "%s", r.System)
	line("trials", "%d true, %d false", r.Genuine, r.Impostor)
	if r.ErrorRates != nil {
		line("EER", "%.2f%%", r.EER)
		line("FRR at FAR 1e-3", "%.2f%%", r.FRR1e3)
		line("FRR at FAR 1e-4", "%.2f%%", r.FRR1e4)
		line("FRR at FAR 1e-5", "%.2f%%", r.FRR1e5)
	}
	if r.Decisions != nil {
		line("at shipped threshold", "%d false accepts, %d false rejects (%.2f%%)", r.FalseAccepts, r.FalseRejects, r.FRR)
	}
	line("failures to acquire", "%d probes, %d enrolments", r.FailedToAcquire, r.FailedToEnroll)
	id := r.Identification
	line("recognition rate", "%.2f%% (%d of %d; %d misnamed)", id.RecognitionRate, id.Correct, id.Probes, id.Misnamed)
	if id.Strangers > 0 {
		line("strangers named", "%d of %d", id.StrangersNamed, id.Strangers)
	}
	return text.String()
}

// WriteScores writes every trial as TSV.
func (e *Evaluation) WriteScores(w io.Writer) error {
	rows := csv.NewWriter(w)
	rows.Comma = '\t'
	_ = rows.Write([]string{"claim", "person", "sample", "score"}) // errors are kept for the end
	e.eachTrial(func(claim string, probe *Clip, score float64) {
		_ = rows.Write([]string{claim, probe.Person, probe.Sample, strings.ToLower(strconv.FormatFloat(score, 'g', -1, 64))})
	})
	rows.Flush()
	return rows.Error()
}
