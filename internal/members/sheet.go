// Package members reads a membership tool's export, and brings the gallery into line with it.
package members

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Columns are those that a list may have. Only the first is needed.
var Columns = []string{"name", "id", "groups", "badge", "starts", "expires", "photo"}

// A row has a cell for each known column of its sheet.
type row struct {
	line  int
	cells map[string]string
	fault error
}

type sheet struct {
	rows []row
	// ignored lists the columns that are none of Columns.
	ignored []string
}

// Excel for the Mac ends lines with a lone carriage return.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Tools write ="0042" to keep its zeros, though CSV allows no such quotes.
var bareFormula = regexp.MustCompile(`(?m)(^|[,;\t|])="([^",;\t|\n]*)"`)

// readSheet takes the separator with which the header has most known columns.
func readSheet(text []byte) (best sheet, err error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return best, errors.New(`it is not text in UTF-8; in a spreadsheet, save it as "CSV UTF-8"`)
	}
	lines := bareFormula.ReplaceAllString(lineEnds.Replace(string(text)), "$1$2")
	most, err := 0, errors.New(`no row has the column "name"`)
	for _, separator := range ",;\t|" {
		records := csv.NewReader(strings.NewReader(lines))
		records.Comma, records.FieldsPerRecord, records.TrimLeadingSpace = separator, -1, separator != '\t'
		if header := findHeader(records); known(header) > most {
			most = known(header)
			best, err = readRows(records, header)
		}
	}
	return best, err
}

// findHeader passes over titles.
func findHeader(records *csv.Reader) []string {
	for {
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		for i := range record {
			record[i] = strings.ToLower(clean(record[i]))
		}
		if slices.Contains(record, Columns[0]) {
			return record
		}
	}
}

func known(header []string) int {
	return len(slices.DeleteFunc(slices.Clone(header), func(name string) bool { return !slices.Contains(Columns, name) }))
}

func readRows(records *csv.Reader, header []string) (s sheet, err error) {
	for i, name := range header {
		if !slices.Contains(Columns, name) && name != "" {
			s.ignored = append(s.ignored, name)
		} else if name != "" && slices.Contains(header[:i], name) {
			return s, fmt.Errorf("the column %q is there twice", name)
		}
	}
	for {
		record, err := records.Read()
		if errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil { // after a stray quote, no later row can be trusted
			return s, err
		}
		line, _ := records.FieldPos(0)
		if fence := len(record) == 1 && record[0] == "```"; !blank(record) && !fence { // a list may come pasted from a chat
			s.rows = append(s.rows, newRow(line, header, record))
		}
	}
}

func blank(cells []string) bool { return clean(strings.Join(cells, "")) == "" }

func newRow(line int, header, record []string) row {
	r := row{line: line, cells: map[string]string{}}
	if len(record) > len(header) && !blank(record[len(header):]) {
		r.fault = errors.New("it has more cells than the header; put quotes around a cell that holds the separator")
	}
	for i, name := range header {
		if i < len(record) {
			r.cells[name] = clean(record[i])
		} else {
			r.cells[name] = ""
		}
	}
	for _, name := range []string{"id", "badge"} {
		if whole := withPoint.FindStringSubmatch(r.cells[name]); whole != nil {
			r.cells[name] = whole[1]
		}
	}
	return r
}

var (
	// Spreadsheets keep a cell as text in these ways.
	keptAsText  = regexp.MustCompile(`^(?:="(.*)"|'([-=+@\d].*))$`)
	withPoint   = regexp.MustCompile(`^(\d+)\.0$`) // as some tools write every number
	likeFormula = regexp.MustCompile(`^[-=+@\t\r]`)
)

// clean also makes one space of any kind and number of them.
func clean(cell string) string {
	return keptAsText.ReplaceAllString(norm.NFC.String(strings.Join(strings.Fields(cell), " ")), "$1$2")
}

// WriteCSV writes rows so that a spreadsheet takes no cell for a formula.
func WriteCSV(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i := range row {
			row[i] = likeFormula.ReplaceAllString(row[i], "'$0")
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
