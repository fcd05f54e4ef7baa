package web

import (
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/language"

	"mien/internal/support/files"
)

//go:embed page/kiosk.toml
var englishFile []byte

const maxTextsSize = 64 << 10

var (
	placeholder = regexp.MustCompile(`\{[^{}]*\}`)
	// rightToLeft has the scripts in present use, by their ISO 15924 codes.
	rightToLeft = []string{"Adlm", "Arab", "Aran", "Hebr", "Mand", "Nkoo", "Rohg", "Syrc", "Thaa"}
)

// A wording is all that a kiosk can say, in one language.
type wording struct {
	Lang  string            `json:"lang"`
	Dir   string            `json:"dir"`
	Texts map[string]string `json:"texts"`
}

// loadWording lays a site's file over the English one. Without a path, and after an error, it returns English.
func loadWording(path string) (wording, error) {
	english := wording{Lang: "en", Dir: "ltr"}
	if err := toml.Unmarshal(englishFile, &english.Texts); err != nil || path == "" {
		return english, err
	}
	text, err := files.ReadText(path, maxTextsSize)
	if err != nil {
		return english, err
	}
	translated, err := translate(english.Texts, text)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return english, fmt.Errorf("%s:%d: %w", path, line, err)
	} else if err != nil {
		return english, fmt.Errorf("%s: %w", path, err)
	}
	return translated, nil
}

func translate(english map[string]string, file []byte) (wording, error) {
	var own map[string]any
	if err := toml.Unmarshal(file, &own); err != nil {
		return wording{}, err
	}
	w := wording{Dir: "ltr", Texts: maps.Clone(english)}
	for _, key := range slices.Sorted(maps.Keys(own)) { // so that the fault is the same at each reading
		text, _ := own[key].(string)
		w.Texts[key] = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
		if err := checkText(w.Texts[key], english[key]); err != nil {
			return wording{}, fmt.Errorf("%s: %w", key, err)
		}
	}
	tag, err := language.Parse(w.Texts["language"])
	if err != nil {
		return wording{}, fmt.Errorf(`language: %q is not a code such as "de" or "pt-BR"`, w.Texts["language"])
	}
	if script, _ := tag.Script(); slices.Contains(rightToLeft, script.String()) {
		w.Dir = "rtl"
	}
	w.Lang = tag.String()
	return w, nil
}

func checkText(text, english string) error {
	switch {
	case english == "":
		return errors.New("there is no such key")
	case text == "":
		return errors.New("it must be a text in quotes, and not empty")
	}
	for _, name := range placeholder.FindAllString(text, -1) {
		if !strings.Contains(english, name) {
			return fmt.Errorf("it cannot hold %s; the English is %q", name, english)
		}
	}
	return nil
}
