package lab

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"mien/internal/support/files"
)

// A Protocol says who is enrolled from what, and what they are compared with.
type Protocol struct {
	// Enrolments has one clip for each person.
	Enrolments, Probes []*Clip
}

// A Clip is pictures or videos of one person.
type Clip struct {
	Person, Sample string
	Paths          []string
}

var columns = []string{"role", "person", "sample", "path"}

// Excel for the Mac ends lines with a lone carriage return.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadProtocol reads a TSV of role, person, sample and path. Paths are relative to it.
func ReadProtocol(path string) (*Protocol, error) {
	text, err := files.ReadText(path, 64<<20)
	if err != nil {
		return nil, err
	}
	p, err := parseProtocol(text, filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, clip := range slices.Concat(p.Enrolments, p.Probes) {
		for _, file := range clip.Paths {
			if _, err := os.Stat(file); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return p, nil
}

func parseProtocol(text []byte, dir string) (*Protocol, error) {
	rows := csv.NewReader(strings.NewReader(lineEnds.Replace(string(text))))
	rows.Comma, rows.LazyQuotes, rows.FieldsPerRecord = '\t', true, -1
	var header []string
	p, clips := new(Protocol), map[[3]string]*Clip{}
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		switch line, _ := rows.FieldPos(0); {
		case strings.TrimSpace(strings.Join(row, "")) == "":
		case header == nil:
			if header, err = parseHeader(row); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
		default:
			if err := p.add(clips, header, row, dir); err != nil {
				return nil, fmt.Errorf("line %d: %w", line, err)
			}
		}
	}
	if len(p.Enrolments) == 0 || len(p.Probes) == 0 {
		return nil, errors.New("a protocol needs at least one enroll row and one probe row")
	}
	return p, nil
}

func parseHeader(row []string) (header []string, err error) {
	for _, name := range row {
		header = append(header, strings.ToLower(strings.TrimSpace(name)))
	}
	for _, column := range columns {
		if at := slices.Index(header, column); at < 0 || slices.Contains(header[at+1:], column) {
			return nil, fmt.Errorf("the header must name the columns %s, each once, with tabs between them", strings.Join(columns, ", "))
		}
	}
	return header, nil
}

func (p *Protocol) add(clips map[[3]string]*Clip, header, row []string, dir string) error {
	cell := map[string]string{}
	for _, column := range columns {
		if at := slices.Index(header, column); at < len(row) {
			cell[column] = norm.NFC.String(strings.TrimSpace(row[at]))
			if column == "path" {
				cell[column] = strings.ReplaceAll(strings.TrimSpace(row[at]), `\`, "/")
			}
		}
		if cell[column] == "" {
			return fmt.Errorf("the %s is missing", column)
		}
	}
	key, list := [3]string{strings.ToLower(cell["role"]), cell["person"], cell["sample"]}, &p.Probes
	switch key[0] {
	case "enroll":
		key[2], list = "", &p.Enrolments
	case "probe":
	default:
		return fmt.Errorf("the role %q is neither enroll nor probe", cell["role"])
	}
	if clips[key] == nil {
		clips[key] = &Clip{Person: key[1], Sample: key[2]}
		*list = append(*list, clips[key])
	}
	if !filepath.IsAbs(cell["path"]) {
		cell["path"] = filepath.Join(dir, cell["path"])
	}
	clips[key].Paths = append(clips[key].Paths, cell["path"])
	return nil
}
