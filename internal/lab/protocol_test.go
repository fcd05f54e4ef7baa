package lab

import (
	"path/filepath"
	"strings"
	"testing"

	"mien/internal/dev/fixture"
	"mien/solver/vec"
)

const clean = "role\tperson\tsample\tpath\nenroll\tZoë\ta\tz/1.jpg\nenroll\tZoë\tb\tz/2.jpg\nprobe\tZoë\tc\tz/3.jpg\nprobe\tZoë\tc\t/4.jpg\nprobe\tx\tc\tx.mp4\n"

func TestAProtocolReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := &Protocol{
		Enrolments: []*Clip{{"Zoë", "", []string{"/d/z/1.jpg", "/d/z/2.jpg"}}},
		Probes:     []*Clip{{"Zoë", "c", []string{"/d/z/3.jpg", "/4.jpg"}}, {"x", "c", []string{"/d/x.mp4"}}},
	}
	for _, change := range [][2]string{
		{"", ""}, {"\n", "\r\n"}, {"\n", "\r"}, {"\n", "\t\t\n\t\t\t\n\n"}, {"role", "Role"}, {"enroll", "ENROLL"}, {"\t", " \t "},
		{"Zoë\tc", "\"Zoë\"\tc"}, {"Zoë\tc", "Zoe\u0308\tc"}, {"z/", `z\`},
	} {
		got, err := parseProtocol([]byte(strings.ReplaceAll(clean, change[0], change[1])), "/d")
		fixture.Equal(t, "the error", err, nil)
		fixture.Equal(t, change[1], got, want)
	}
}

func TestAWrongProtocolNamesTheLine(t *testing.T) {
	for text, want := range map[string]string{
		strings.ReplaceAll(clean, "\t", ","): "line 1: the header must name",
		clean + "test\ta\tb\tc\n":            `line 7: the role "test"`,
		clean + "probe\ta\tb\n":              "line 7: the path is missing",
		"role\tperson\tsample\tpath\n":       "at least one enroll row",
	} {
		_, err := parseProtocol([]byte(text), "/d")
		fixture.Says(t, err, want)
	}
	_, err := ReadProtocol(fixture.Write(filepath.Join(t.TempDir(), "p.tsv"), "\ufeff"+clean))
	fixture.Says(t, err, "z/1.jpg: no such file")
}

func TestMatricesComeBackFromTheirFilesOrAreRefused(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "m.npy"), vec.Gaussian(3, 5, fixture.Rand(1))
	fixture.Check(WriteMatrix(path, want))
	fixture.Equal(t, "the matrix", fixture.Must(ReadMatrix(path)), want)
	whole := fixture.Read(path)
	for end := range whole {
		if _, err := parseMatrix(whole[:end]); err == nil {
			t.Fatalf("%d of %d bytes were taken", end, len(whole))
		}
	}
}

func FuzzProtocol(f *testing.F) {
	for _, end := range []string{"", "\t", "\r", `"`, "probe", "\xff"} {
		f.Add([]byte(clean + end))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if p, err := parseProtocol(text, "/d"); err == nil && (len(p.Enrolments) == 0 || len(p.Probes[0].Paths) == 0) {
			t.Fatalf("got %+v", p)
		}
	})
}

func FuzzMatrix(f *testing.F) {
	path := filepath.Join(f.TempDir(), "m.npy")
	fixture.Check(WriteMatrix(path, vec.Gaussian(2, 3, fixture.Rand(1))))
	f.Add(fixture.Read(path))
	f.Fuzz(func(t *testing.T, file []byte) {
		if m, err := parseMatrix(file); err == nil && !m.Is(m.Rows, m.Cols) {
			t.Fatalf("got %+v", m)
		}
	})
}
