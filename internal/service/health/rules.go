package health

import (
	"fmt"
	"strings"

	"mien/config"
	"mien/enroll"
)

// idleRules describes each name and group in the doors' rules that means nobody, as a typing mistake would.
func idleRules(doors []config.Door, roster enroll.Roster) (notes []string) {
	if len(doors) == 0 {
		return nil
	}
	known := map[string]bool{}
	for _, person := range roster {
		known[person.Name] = true
		for _, group := range person.Groups {
			known["@"+group] = true
		}
	}
	for _, door := range doors {
		for _, entry := range door.Listed() {
			if !known[entry] {
				notes = append(notes, fmt.Sprintf("door %s allows %q, which means nobody who is enrolled%s", door.Name, entry, otherCase(entry, known)))
			}
		}
	}
	return notes
}

func otherCase(entry string, known map[string]bool) string {
	for other := range known {
		if strings.EqualFold(other, entry) {
			return fmt.Sprintf("; case matters, and there is %q", other)
		}
	}
	return ""
}
