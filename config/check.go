package config

import (
	"fmt"
	"path/filepath"
	"time"
)

// A problem is a value that parses but will not do.
type problem struct{ key, text string }

type checker struct{ problems []problem }

func (check *checker) file(key, path string) {
	check.require(filepath.IsAbs(path), key, "%q is not an absolute path", path)
}

func (check *checker) optionalFile(key, path string) {
	if path != "" {
		check.file(key, path)
	}
}

func (check *checker) require(ok bool, key, format string, args ...any) {
	if !ok {
		check.problems = append(check.problems, problem{key, fmt.Sprintf(format, args...)})
	}
}

func (check *checker) duration(key string, d Duration, least, most time.Duration) {
	if d.wrong != nil {
		check.require(false, key, `%q is not a duration such as "5s"`, *d.wrong)
		return
	}
	check.require(d.Duration >= least, key, "%v is less than %v", d, least)
	check.require(d.Duration <= most, key, "%v is more than %v", d, most)
}
