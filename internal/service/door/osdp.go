package door

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"sync"

	"go.bug.st/serial"

	"mien/api"
	"mien/config"
	"mien/enroll"
	"mien/internal/service/osdp"
	"mien/internal/service/wiegand"
	"mien/internal/support/files"
)

// An osdpPanel is an accessPanel on a serial line.
type osdpPanel struct {
	*osdp.Peripheral
	device string
}

func newOSDPPanel(line *config.OSDP, keys osdp.KeyStore) *osdpPanel {
	return &osdpPanel{&osdp.Peripheral{Address: byte(line.Address), Baud: line.Baud, Insecure: line.Insecure, Keys: keys}, line.Device}
}

func (p *osdpPanel) send(ctx context.Context, frame wiegand.Frame) (api.PanelAnswer, error) {
	return p.Send(ctx, frame.Length, frame.Packed())
}

func (p *osdpPanel) run(ctx context.Context, report func(error)) error {
	port, err := serial.Open(p.device, &serial.Mode{BaudRate: p.Baud})
	if err == nil {
		defer port.Close()
		defer context.AfterFunc(ctx, func() { _ = port.Close() })()
		err = errors.Join(port.SetReadTimeout(osdp.PacketGap), port.ResetInputBuffer())
	}
	if err == nil {
		err = p.Serve(port, report)
	}
	return fmt.Errorf("%s: %w", p.device, err)
}

// Pair is the deliberate step in which a door's OSDP panel may use the default key, to set its own.
func (ds *Doors) Pair(by, name string) error {
	if c := ds.Settings.Config(); c.Door(name) == nil {
		return errNoDoor(name)
	}
	running, _ := ds.panels.Load(name)
	panel, isOSDP := running.(*osdpPanel)
	if !isOSDP || panel.Insecure {
		return api.Invalid(fmt.Errorf("the door %s has no osdp line with Secure Channel", name))
	}
	ds.Events.Publish(api.Event{Kind: api.Commanded, Door: name, By: by, Text: "pair"})
	panel.Pair()
	return nil
}

// A keyFile is one line's place in the file of keys. It goes by the device, so that a door may be renamed.
type keyFile struct {
	stateDir, device string
	vault            *enroll.Vault
}

const keysFormat = 1

type storedKeys struct {
	Format int `json:"format"`
	// Sealed has a key for each device.
	Sealed map[string][]byte `json:"keys"`
}

// savingKeys keeps one line's key from displacing another's.
var savingKeys sync.Mutex

func (f keyFile) path() string  { return filepath.Join(f.stateDir, "osdp.json") }
func (f keyFile) label() string { return "osdp " + f.device }

func (f keyFile) read() (storedKeys, error) {
	var keys storedKeys
	if err := files.ReadJSON(f.path(), keysFormat, &keys); !errors.Is(err, fs.ErrNotExist) {
		return keys, err
	}
	return keys, nil
}

func (f keyFile) Load() (key *osdp.Key, err error) {
	keys, err := f.read()
	if sealed := keys.Sealed[f.device]; err == nil && sealed != nil {
		err = f.vault.Open(f.label(), sealed, &key)
	}
	return key, err
}

func (f keyFile) Save(key osdp.Key) error {
	savingKeys.Lock()
	defer savingKeys.Unlock()
	keys, err := f.read()
	if err != nil {
		return err
	}
	sealed, err := f.vault.Seal(f.label(), key)
	if err != nil {
		return err
	}
	all := map[string][]byte{}
	maps.Copy(all, keys.Sealed)
	all[f.device] = sealed
	return files.WriteJSON(f.path(), storedKeys{keysFormat, all})
}
