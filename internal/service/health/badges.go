package health

import (
	"fmt"
	"strings"

	"mien/config"
	"mien/enroll"
	"mien/internal/service/wiegand"
)

// unfitBadges describes whom a door allows but its Wiegand frames cannot name: their badge is missing, does not fit, or is another's too.
func unfitBadges(door config.Door, roster enroll.Roster) string {
	if !door.HasPanel() {
		return ""
	}
	const named = 5
	listed, holders := door.Listed(), map[wiegand.Frame]string{}
	var unfit []string
	for _, person := range roster {
		frame, err := wiegand.Encode(person.Badge, door.BadgeBits, door.Facility)
		switch {
		case config.EntryFor(listed, person.Name, person.Groups) == "":
		case err != nil:
			unfit = append(unfit, person.Name)
		case holders[frame] != "":
			unfit = append(unfit, person.Name+" (the same as "+holders[frame]+")")
		default:
			holders[frame] = person.Name
		}
	}
	if unfit == nil {
		return ""
	}
	return fmt.Sprintf("door %s allows %d without a badge of their own that fits into %d bits, such as %s",
		door.Name, len(unfit), door.BadgeBits, strings.Join(unfit[:min(len(unfit), named)], ", "))
}
