package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mien/api"
	"mien/capture/bundle"
	"mien/config"
)

// Config judges a config file by what came of loading it.
func (r *Report) Config(path string, c config.Config, fault error) {
	if fault != nil {
		for line := range strings.Lines(fault.Error()) {
			r.Fault("config", strings.TrimSpace(line), "Correct the file; a running daemon reads it again by itself")
		}
		return
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		r.OK("config", "there is no "+path+", so the defaults apply")
	} else if c.HoldsSecrets() {
		r.private("config", path, 0o026, "read its passwords or change it")
	} else {
		r.private("config", path, 0o022, "change it")
	}
}

// State checks that only its owner can change the state folder.
func (r *Report) State(dir string) {
	r.private("state", dir, 0o022, "replace the key and the records")
	r.private("state", filepath.Join(dir, "people"), 0o022, "add and remove records")
}

// Key checks the key in the state folder, or else the service's.
func (r *Report) Key(dir string) {
	const credential = "/etc/credstore.encrypted/mien.key"
	key := filepath.Join(dir, "key")
	if _, err := os.Stat(key); err != nil && dir == config.Default().StateDir {
		if _, err := os.Stat(credential); err == nil {
			key = credential
		}
	}
	records, _ := fs.Glob(os.DirFS(dir), "people/*.mien")
	if _, err := os.Stat(key); errors.Is(err, fs.ErrNotExist) && len(records) > 0 {
		r.Fault("key", key+" is missing, and the records need it", "Put it back. If it is lost, move the records away and start miend: a fleet sends them again, and mien restore takes them from a backup")
		return
	}
	r.private("key", key, 0o077, "read the faces or forge a record")
}

// private checks that a file or folder has none of some permissions.
func (r *Report) private(subject, path string, forbidden fs.FileMode, danger string) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		r.Note(subject, path+" does not exist", "The daemon makes it when it starts")
	case errors.Is(err, fs.ErrPermission):
		r.add(api.Skipped, subject, err.Error(), useSudo)
	case err != nil:
		r.Fault(subject, err.Error(), "Check the path")
	case info.Mode()&forbidden != 0:
		r.Fault(subject, fmt.Sprintf("%s has mode %o, so others can %s", path, info.Mode().Perm(), danger),
			fmt.Sprintf("Run: sudo chmod %o %q", info.Mode().Perm()&^forbidden, path))
	default:
		r.OK(subject, fmt.Sprintf("%s, mode %o", path, info.Mode().Perm()))
	}
}

// models checks the files that a daemon beside this program would load.
func (r *Report) models() {
	dir := bundle.Installed()
	if err := bundle.Check(dir); err != nil {
		r.Fault("models", strings.ReplaceAll(err.Error(), "\n", "; "), "Install mien again, or in a checkout run: make models")
	} else {
		r.Models(dir, bundle.HoldsFallback(dir))
	}
}

// Models reports models that are whole.
func (r *Report) Models(text string, fallback bool) {
	if fallback {
		r.Note("models", text+": the fallback ones, Viola-Jones and dlib", bundle.FallbackAdvice)
	} else {
		r.OK("models", text)
	}
}
