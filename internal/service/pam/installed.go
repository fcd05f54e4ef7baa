package pam

import (
	"io/fs"
	"maps"
	"regexp"
	"slices"
)

// pamFolders are where libpam looks, from the root.
var pamFolders = []string{"etc/pam.d", "usr/lib/pam.d"}

var usesTheModule = regexp.MustCompile(`(?m)^[^#\n]*pam_mien\.so`)

// Enabled reports whether any of a machine's PAM files has the module.
func Enabled(root fs.FS) bool {
	paths, _ := fs.Glob(root, pamFolders[0]+"/*") // the pattern is valid
	return slices.ContainsFunc(paths, func(path string) bool {
		text, _ := fs.ReadFile(root, path)
		return usesTheModule.Match(text)
	})
}

// Blind lists a machine's PAM services whose programs show no challenge: the screen lockers, and the others.
func Blind(root fs.FS) (lockers, others []string) {
	for _, service := range slices.Sorted(maps.Keys(clients)) {
		installed := slices.ContainsFunc(pamFolders, func(folder string) bool {
			_, err := fs.Stat(root, folder+"/"+service)
			return err == nil
		})
		if c := clients[service]; installed && c.Messages == Unseen && c.Locker {
			lockers = append(lockers, service)
		} else if installed && c.Messages == Unseen {
			others = append(others, service)
		}
	}
	return lockers, others
}
