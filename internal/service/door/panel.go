package door

import (
	"context"
	"errors"
	"fmt"

	"mien/api"
	"mien/internal/service/wiegand"
)

// An accessPanel is the site's own controller, to which a door is a badge reader.
type accessPanel interface {
	// send gives it a badge once, unless the context ends first.
	send(context.Context, wiegand.Frame) (api.PanelAnswer, error)
}

var errNoPanel = errors.New("the line to the panel is not open")

func (d *door) sendToPanel(ctx context.Context, grant api.Event) (api.PanelAnswer, error) {
	person := d.doors.Roster().Find(grant.Person)
	panel, connected := d.doors.panels.Load(d.Name)
	switch {
	case grant.Person == "":
		return "", errors.New("an access panel takes only badges, so open the door there")
	case person == nil || person.Badge == "":
		return "", errors.New("the person has no badge: give them one with mien set --badge")
	case !connected:
		return "", errNoPanel
	}
	frame, err := wiegand.Encode(person.Badge, d.BadgeBits, d.Facility)
	if err != nil {
		return "", fmt.Errorf("the person's badge %w", err)
	}
	return panel.(accessPanel).send(ctx, frame)
}
