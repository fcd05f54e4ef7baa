package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"sort"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"mien/internal/support/files"
)

const maxFileSize = 1 << 20

// Load reads a config file. An error names the line and the key.
func Load(path string) (Config, error) {
	text, err := files.ReadText(path, maxFileSize)
	if err != nil {
		return Config{}, err
	}
	return Parse(path, text)
}

// LoadOrDefault is Load, but takes no path to mean DefaultPath, which need not exist.
func LoadOrDefault(path string) (Config, error) {
	c, err := Load(cmp.Or(path, DefaultPath))
	if path == "" && errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	return c, err
}

// Parse is Load for text that came from the named file.
func Parse(path string, text []byte) (Config, error) {
	c, err := decode(text)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return Config{}, fmt.Errorf("%s:%d: %s: there is no such key", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if err != nil {
		line := lineOfError(text, err)
		return Config{}, fmt.Errorf("%s:%d: %s%s", path, line, keyOn(text, line), plainly(err))
	}
	for i := range c.Doors {
		c.Doors[i].settle(&c)
	}
	if c.Fleet != nil {
		c.Fleet.MaxStale.Duration = cmp.Or(c.Fleet.MaxStale.Duration, 24*time.Hour)
	}
	for _, p := range c.problems() {
		err = errors.Join(err, fmt.Errorf("%s:%d: %s: %s", path, lineOf(text, p.key), p.key, p.text))
	}
	if err != nil {
		return Config{}, err
	}
	return c, nil
}

func decode(text []byte) (Config, error) {
	c := Default()
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&c)
	return c, err
}

// lineOfError falls back on the fewest lines that give the same error, since
// the decoder does not place them all: not a bare number for a duration, say.
func lineOfError(text []byte, err error) int {
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return line
	}
	lines := bytes.SplitAfter(text, []byte("\n"))
	return sort.Search(len(lines), func(count int) bool {
		_, again := decode(bytes.Join(lines[:count], nil))
		return again != nil && again.Error() == err.Error()
	})
}

// plainly keeps Go's types out of a message.
func plainly(err error) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if strings.HasPrefix(message, "cannot decode TOML") {
		switch goType := message[strings.LastIndexByte(message, ' ')+1:]; goType {
		case "string", "config.Method", "api.Liveness", "config.Hours", "config.Duration":
			return "it must be text in quotes"
		case "float64":
			return "it must be a number, without quotes"
		case "int":
			return "it must be a whole number, without quotes"
		case "[]config.Camera", "config.Camera":
			return "it must be a table under [[camera]]"
		case "[]config.Door", "config.Door":
			return "it must be a table under [[door]]"
		case "[]config.Rule", "config.Rule":
			return "it must be a table under [[door.rule]]"
		case "[]string", "[]config.Hours":
			return "it must be a list of texts, in [ ]"
		case "bool":
			return "it must be true or false, without quotes"
		case "toml.LocalDate":
			return "it must be a date such as 2030-12-31"
		default:
			return "it must be a table"
		}
	}
	return message
}

// keyOn returns the key that a line assigns to, ready to stand before a message.
// The value is left out: it may be a password.
func keyOn(text []byte, line int) string {
	lines := strings.Split(string(text), "\n")
	if key, _, assigns := strings.Cut(lines[min(max(line, 1), len(lines))-1], "="); assigns && !strings.ContainsAny(key, `:"'#`) {
		return strings.TrimSpace(key) + ": "
	}
	return ""
}

// lineOf finds a key such as camera[2].source, or else the table that lacks it.
func lineOf(text []byte, key string) int {
	var parser unstable.Parser
	parser.Reset(text)
	line, table, tables := 1, "", map[string]int{}
	for parser.NextExpression() {
		node := parser.Expression()
		var path string
		var at unstable.Range
		if node.Kind == unstable.KeyValue {
			path = table
		}
		for keys := node.Key(); keys.Next(); {
			at = keys.Node().Raw
			path = strings.TrimPrefix(path+"."+strings.ToLower(string(keys.Node().Data)), ".") // as the decoder matches keys
			if node.Kind == unstable.ArrayTable && keys.IsLast() {
				tables[path]++
			}
			if tables[path] > 0 {
				path = fmt.Sprintf("%s[%d]", path, tables[path])
			}
		}
		if node.Kind != unstable.KeyValue {
			table = path
		}
		if key == path || strings.HasPrefix(key, path+".") || strings.HasPrefix(key, path+"[") {
			line = parser.Shape(at).Start.Line
		}
	}
	return line
}
