package lab

import (
	"fmt"
	"io"
	"slices"

	"mien/realtime/liveness"
)

// LeaveOut presents each of the tried clips to a table that was fitted on all clips but those of its camera, and
// then to one without its person. It writes a report for each camera.
func (l *Lab) LeaveOut(clips, tried []LabelledClip, attacks Attacks, out io.Writer) error {
	takes, folds, err := l.takes(clips, attacks)
	if err != nil {
		return err
	}
	for _, by := range []struct {
		name string
		unit func(LabelledClip) string
	}{{"The camera", func(c LabelledClip) string { return c.Camera }}, {"Each person", func(c LabelledClip) string { return c.Person }}} {
		tables := map[string]*liveness.Table{}
		for _, clip := range tried {
			if unit := by.unit(clip); tables[unit] == nil {
				if tables[unit], err = fitTable(slices.DeleteFunc(slices.Clone(takes), func(t *take) bool { return by.unit(t.LabelledClip) == unit }), folds); err != nil {
					return fmt.Errorf("without %s: %w", unit, err)
				}
			}
		}
		all, err := l.presentAll(tried, true, func(clip LabelledClip) *liveness.Table { return tables[by.unit(clip)] })
		if err != nil {
			return err
		}
		for len(all) > 0 {
			camera := all[0].Camera
			elsewhere := func(p *presentation) bool { return p.Camera != camera }
			fmt.Fprintf(out, "%s left out, at %s\n", by.name, camera)
			for _, report := range reportPresentations(slices.DeleteFunc(slices.Clone(all), elsewhere)) {
				fmt.Fprintln(out, report)
			}
			all = slices.DeleteFunc(all, func(p *presentation) bool { return !elsewhere(p) })
		}
	}
	return nil
}
