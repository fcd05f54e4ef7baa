package door

import (
	"context"
	"sync"

	"mien/config"
	"mien/internal/service/settings"
	"mien/internal/support/parallel"
)

// runWiring keeps the lines to panels and readers. They outlast other changes of the config, since a panel may wait minutes before it connects again.
func (ds *Doors) runWiring(ctx context.Context) {
	settings.Follow(ctx, ds.Settings, func(c config.Config) map[string]config.Wiring {
		byDoor := map[string]config.Wiring{}
		for _, d := range c.Doors {
			if d.HasPanel() || d.WiegandIn != nil || d.USBReader != "" {
				byDoor[d.Name] = d.Wiring
			}
		}
		return byDoor
	}, func(ctx context.Context, byDoor map[string]config.Wiring) {
		var work sync.WaitGroup
		defer ds.panels.Clear()
		defer work.Wait()
		for door, wiring := range byDoor {
			for part, d := range ds.devices(door, wiring) {
				work.Go(func() { keep(ctx, d, func(err error) { ds.Events.SetFault(subject(door, part), err) }) })
			}
		}
	})
}

// A device works until it fails or the context ends, and meanwhile reports what is wrong with it, or nil.
type device func(ctx context.Context, report func(error)) error

// devices returns those of one door, by their names in a fault.
func (ds *Doors) devices(door string, w config.Wiring) map[string]device {
	devices := map[string]device{}
	if w.OSDP != nil {
		panel := newOSDPPanel(w.OSDP, keyFile{ds.Settings.Config().StateDir, w.OSDP.Device, ds.Vault})
		ds.panels.Store(door, panel)
		devices["osdp"] = panel.run
	} else if w.WiegandOut != nil {
		panel := &wiegandPanel{settings: w.WiegandOut, request: ds.controller().request}
		ds.panels.Store(door, panel)
		devices["wiegand"] = panel.run
	}
	r := reader{ds, door, w}
	if w.WiegandIn != nil {
		devices["wiegand reader"] = r.readWiegand
	}
	if w.USBReader != "" {
		devices["usb reader"] = r.readUSB
	}
	return devices
}

// keep opens a device again after each failure.
func keep(ctx context.Context, d device, report func(error)) {
	defer report(nil)
	for ; ctx.Err() == nil; parallel.Pause(ctx) {
		if err := d(ctx, report); ctx.Err() == nil {
			report(err)
		}
	}
}
