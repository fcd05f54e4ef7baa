package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"mien/internal/dev/fixture"
	"mien/internal/lab"
	"mien/solver/vec"
)

func protocol(t *testing.T) string {
	return fixture.Write(filepath.Join(t.TempDir(), "p.tsv"), fmt.Sprintf("role\tperson\tsample\tpath\n"+
		"enroll\tman\t1\t%s\nenroll\twoman\t1\t%s\nprobe\tman\t2\t%s\nprobe\twoman\t2\t%[2]s\nprobe\tstranger\t2\t%[4]s\nprobe\tdog\t2\t%[5]s\n",
		quiet, astronaut, talking, portrait, dog))
}

func TestEvalScoresEveryTrialAsTheDaemonWould(t *testing.T) {
	t.Parallel()
	scores, plot := filepath.Join(t.TempDir(), "scores.tsv"), filepath.Join(t.TempDir(), "det.svg")
	report := decoded[lab.Report](run(t, program("mien-lab"), "eval", protocol(t), "--json", "--scores", scores, "--det", plot).exits(0))
	fixture.Equal(t, "the report", report, lab.Report{
		System: "fused", Genuine: 2, Impostor: 6, ErrorRates: &lab.ErrorRates{}, Decisions: &lab.Decisions{}, FailedToAcquire: 1,
		Identification: lab.Identification{Probes: 2, Correct: 2, RecognitionRate: 100, Strangers: 2},
	})
	fixture.Says(t, string(fixture.Read(scores)), "claim\tperson\tsample\tscore\n", "man\tman\t2\t0.", "man\tstranger\t2\t-0.", "man\tdog\t2\t-inf\n")
	fixture.Says(t, string(fixture.Read(plot)), "False accepts")
}

func TestEverySystemOfThePapersTellsTwoPeopleApart(t *testing.T) {
	t.Parallel()
	p := run(t, program("mien-lab"), "eval", protocol(t), "--json", "--system", lab.Systems, "--ratio", "l1,l2", "--eigenfaces", "20").exits(0)
	reports := strings.Split(strings.TrimSpace(p.stdout.String()), "\n")
	fixture.Equal(t, "reports", len(reports), 14)
	for _, report := range reports {
		fixture.Says(t, report, `"probes":2,"correct":2,"misnamed":0`)
	}
}

func TestSolveWritesSolutionsAndRefusesWhatDoesNotFit(t *testing.T) {
	t.Parallel()
	file := func(name string, m vec.Matrix) string {
		path := filepath.Join(t.TempDir(), name)
		fixture.Check(lab.WriteMatrix(path, m))
		return path
	}
	atoms := vec.Gaussian(40, 20, fixture.Rand(1))
	a, y, out := file("A.npy", atoms), file("Y.npy", atoms.Slice(7, 9)), filepath.Join(t.TempDir(), "out.npy")
	run(t, program("mien-lab"), "solve", "l1", a, y, "--epsilon", "0.01", "--out", out).exits(0, `{"ms":[`)
	z := fixture.Must(lab.ReadMatrix(out))
	fixture.Equal(t, "the shape of [x e]", [2]int{z.Rows, z.Cols}, [2]int{2, 60})
	fixture.Near(t, "the weight of the atom itself", z.Row(1)[8], 1, 0.02)
	run(t, program("mien-lab"), "solve", "mmv", a, y, "--lambda", "0.05", "--out", out).exits(0, `{"ms":[`)
	fixture.Near(t, "the same, jointly", fixture.Must(lab.ReadMatrix(out)).Row(8)[1], 1, 0.001)
	run(t, program("mien-lab"), "solve", "l1", a, out, "--epsilon", "0.5", "--out", out).exits(1, "have 20 values")
}
