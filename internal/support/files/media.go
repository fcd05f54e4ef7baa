package files

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

var mediaExtensions = strings.Fields(`.jpg .jpeg .jpe .jfif .heic .heif .hif .avif .png .webp .bmp .tif .tiff
	.mp4 .m4v .mov .3gp .mkv .webm .avi .mpg .mpeg .ts .mts .ogv .ogg .flv .wmv .y4m`)

// Media returns each path itself if it is a file, and else the pictures and
// videos anywhere below it, 2.jpg before 10.jpg. Hidden and other files are passed over.
func Media(paths ...string) (all []string, err error) {
	for _, path := range paths {
		found, err := mediaAt(path)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("%s holds no pictures or videos", path)
		}
		all = append(all, found...)
	}
	return all, nil
}

func mediaAt(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, err
	}
	var found []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(filepath.Base(name), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains(mediaExtensions, strings.ToLower(filepath.Ext(name))):
			found = append(found, filepath.Join(path, name))
		}
		return nil
	})
	collate.New(language.Und, collate.Numeric).SortStrings(found)
	return found, err
}
