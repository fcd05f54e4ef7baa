package health

import (
	"io/fs"
	"slices"
	"strings"

	"mien/internal/service/doctor"
	"mien/internal/service/pam"
)

// Logins are the rights to log in.
type Logins interface {
	Holders() []string
	Lockers(name string) bool
}

// examineLogin says which of a machine's programs will not take a face. It has nothing to say where nobody logs in.
func (m *Monitor) examineLogin(report *doctor.Report, root fs.FS) {
	holders := slices.Sorted(slices.Values(m.Logins.Holders()))
	if len(holders) == 0 {
		return
	}
	if pam.Enabled(root) {
		report.OK("login", "PAM asks for a face")
	} else {
		report.Note("login", "PAM does not ask for a face", "Run: sudo pam-auth-update --enable mien")
	}
	lockers, others := pam.Blind(root)
	noChallenge := func(services []string) string { return strings.Join(services, ", ") + " cannot show a challenge" }
	switch without := slices.DeleteFunc(holders, m.Logins.Lockers); {
	case lockers == nil:
	case m.Fallback:
		report.Note("login", noChallenge(lockers)+", and the fallback models have no passive liveness", "Use the password there, or install the standard models")
	case len(without) > 0:
		report.Note("login", noChallenge(lockers)+", so only the password works there for "+strings.Join(without, ", "), "To unlock with passive liveness, run: sudo mien lockers on")
	default:
		report.OK("login", "passive liveness unlocks "+strings.Join(lockers, ", "))
	}
	if others != nil {
		report.Note("login", noChallenge(others), "Use the password there")
	}
}
