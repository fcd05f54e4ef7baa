package config

import (
	"math"
	"strings"
	"time"
)

// Fleet is the NATS cluster through which doors share one gallery.
type Fleet struct {
	// URL may list several servers, parted by commas.
	URL string `toml:"url"`
	// KeyFile holds the site key.
	KeyFile string `toml:"key_file"`
	// Name is this machine's, in the audit stream.
	Name string `toml:"name"`
	// MaxStale is how long the door may go without having caught up.
	MaxStale Duration `toml:"max_stale"`
	// Replicas is for a bucket and a stream that have yet to be made.
	Replicas int `toml:"replicas"`
	// CredentialsFile is a NATS .creds file.
	CredentialsFile string `toml:"credentials_file"`
	Account
	TLS
}

func (check *checker) fleet(f *Fleet) {
	for server := range strings.SplitSeq(f.URL, ",") {
		check.server("fleet.url", strings.TrimSpace(server), "nats", "tls")
	}
	check.file("fleet.key_file", f.KeyFile)
	check.duration("fleet.max_stale", f.MaxStale, time.Second, math.MaxInt64)
	check.require(f.Replicas >= 0 && f.Replicas <= 5, "fleet.replicas", "%d is not between 1 and 5", f.Replicas)
	check.optionalFile("fleet.credentials_file", f.CredentialsFile)
	check.optionalFile("fleet.password_file", f.PasswordFile)
	check.tls("fleet.", f.TLS)
}
