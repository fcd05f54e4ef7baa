package members

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// photos has the paths of pictures by their names, each with and without its extension.
type photos map[string][]string

// photoKey is the same however a file system or a person spells a name.
func photoKey(name string) string {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	return strings.NewReplacer("_", " ", "-", " ").Replace(norm.NFC.String(cases.Fold().String(name)))
}

func newPhotos(pathsByName map[string]string) photos {
	p := photos{}
	for name, file := range pathsByName {
		key := photoKey(name)
		for _, key := range slices.Compact([]string{key, strings.TrimSuffix(key, path.Ext(key))}) {
			p[key] = append(p[key], file)
		}
	}
	return p
}

// find returns "" if there is none. A cell only ever picks among the pictures that were given, whatever path it holds.
func (p photos) find(name string) (string, error) {
	switch files := p[photoKey(name)]; len(files) {
	case 0:
		return "", nil
	case 1:
		return files[0], nil
	}
	return "", fmt.Errorf("several pictures are called %q; keep one, or name it in the column photo", name)
}
