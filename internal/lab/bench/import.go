package bench

import (
	"fmt"
	"os"
	"path/filepath"

	"mien/internal/support/files"
)

// imports times the last rows of a large import, which are the slowest. Faces must differ, so the others are synthetic.
func (b *Bench) imports() error {
	const members = 10_000
	if b.Train == "" {
		return nil
	}
	pictures, err := files.Media(b.Train)
	if err != nil {
		return err
	}
	list, taken := "name,photo\n", map[string]bool{}
	for _, path := range pictures {
		if folder := filepath.Dir(path); !taken[folder] && filepath.Ext(path) == ".jpg" {
			taken[folder] = true
			list += fmt.Sprintf("member %d,%s\n", len(taken), filepath.Base(path))
		}
	}
	path := filepath.Join(b.scratch, "members.csv")
	state, err := b.crowd(members - len(taken))
	if err != nil {
		return err
	} else if err := os.WriteFile(path, []byte(list), 0o600); err != nil {
		return err
	}
	return b.withDaemon(state, "", func(d *daemon) error {
		spent, err := d.mien("import", path, "--photos", b.Train)
		each := spent / float64(len(taken))
		b.row(fmt.Sprintf("`mien import`, each of the last %d rows of %d", len(taken), members), ms(each), "", "30 ms")
		return err
	})
}
