package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	c := Default()
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return Config{}, fmt.Errorf("%s:%d: %s: there is no such key", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		return Config{}, fmt.Errorf("%s:%d: %w", path, line, err)
	} else if err != nil {
		return Config{}, fmt.Errorf("%s: %w", path, err)
	}
	for i := range c.Doors {
		c.Doors[i].fillDefaults(&c)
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
