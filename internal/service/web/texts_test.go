package web

import (
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"mien/api"
	"mien/internal/dev/fixture"
)

func textsFile(t *testing.T, text string) string {
	return fixture.Write(filepath.Join(t.TempDir(), "texts.toml"), text)
}

// The server's tests hold these lists to package api's constants.
func TestEachMessageAndActionHasAText(t *testing.T) {
	var described struct {
		Components struct {
			Schemas map[string]struct{ Enum []string }
		}
	}
	fixture.Check(yaml.Unmarshal(api.OpenAPI, &described))
	texts := fixture.Must(loadWording("")).Texts
	for _, list := range []string{"Message", "Action"} {
		keys := described.Components.Schemas[list].Enum
		fixture.Equal(t, list+" is listed", len(keys) > 0, true)
		for _, key := range keys {
			fixture.Equal(t, key+" has a text", texts[key] != "", true)
		}
	}
}

func TestATranslationIsLaidOverTheEnglish(t *testing.T) {
	const german = "language = 'de_ch'\r\nwelcome = '''\r\nGrüezi\r\n{person}\r\n'''\r\n"
	want := fixture.Must(loadWording(""))
	fixture.Equal(t, "a copy of the English file", fixture.Must(loadWording(textsFile(t, string(englishFile)))), want)
	want.Lang, want.Texts["language"], want.Texts["welcome"] = "de-CH", "de_ch", "Grüezi\n{person}"
	utf16 := fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(german))
	for name, text := range map[string]string{"plain": german, "with a mark": "\ufeff" + german, "UTF-16": utf16} {
		fixture.Equal(t, name, fixture.Must(loadWording(textsFile(t, text))), want)
	}
	for code, dir := range map[string]string{"ar": "rtl", "he": "rtl", "fa-IR": "rtl", "az-Arab": "rtl", "az": "ltr", "ja": "ltr"} {
		fixture.Equal(t, code, fixture.Must(loadWording(textsFile(t, "language = '"+code+"'"))).Dir, dir)
	}
}

func TestABrokenTranslationLeavesEnglish(t *testing.T) {
	for line, fault := range map[string]string{
		"wellcome = 'Hallo'":       "texts.toml: wellcome: there is no such key",
		"[texts]":                  "texts: there is no such key",
		"welcome = Hallo":          "texts.toml:2:",
		"welcome = 'Gr\xfcezi'":    "texts.toml:2:",
		"idle = 'Zweimal'":         "idle",
		"welcome = 3":              "welcome: it must be a text",
		"welcome = ' '":            "not empty",
		"welcome = 'Hallo {Name}'": "welcome: it cannot hold {Name}",
		"language = 'Deutsch'":     `"Deutsch" is not a code`,
	} {
		got, err := loadWording(textsFile(t, "idle = 'Bitte vortreten'\n"+line))
		fixture.Says(t, err, fault)
		fixture.Equal(t, line, got, fixture.Must(loadWording("")))
	}
	_, err := loadWording(filepath.Join(t.TempDir(), "missing.toml"))
	fixture.Says(t, err, "missing.toml: no such file")
}
