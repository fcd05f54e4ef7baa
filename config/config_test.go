package config_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"mien/config"
	"mien/internal/dev/fixture"
)

func parse(text string) (config.Config, error) { return config.Parse("mien.toml", []byte(text)) }

const front = "[[camera]]\nname = 'front'\nsource = '/dev/video0'\n"

const secure = "[[camera]]\nname = 'front'\nsource = 'rtsps://cam.example'\n"

var pin = "tls_fingerprint = '" + strings.Repeat("ab", 32) + "'\n"

const door, rule = "[[door]]\nname = 'front'\n", "[[door.rule]]\nallow = []\n"

const relay, holiday = "gpio = { chip = 'gpiochip0', line = 0 }\n", "[[holiday]]\nname = 'New Year'\n"

func TestEmptyFileGivesTheDefaults(t *testing.T) {
	fixture.Equal(t, "config", fixture.Must(parse("# nothing\n")), config.Default())
}

// Each mistake's error starts with its line and this text.
var mistakes = []struct {
	text string
	line int
	want string
}{
	{"metod = 'fused'", 1, "metod: there is no such key"},
	{"method = 'best'", 1, `method: "best" is neither`},
	{"Method = 'best'", 1, `method: "best" is neither`},
	{"method = fused", 1, "toml: "},
	{"method = 1", 1, "toml: cannot decode TOML integer into struct field config.Config.Method"},
	{"method = 'fused'\nmethod = 'classic'", 2, "toml: key method is already defined"},
	{"state_dir = 'state'", 1, `state_dir: "state" is not an absolute path`},
	{"socket = ''", 1, "socket: "},
	{"false_accept_rate = 0", 1, "false_accept_rate: 0 is not between"},
	{"false_accept_rate = nan", 1, "false_accept_rate: NaN is not between"},
	{"false_accept_rate = '1e-5'", 1, "toml: cannot decode TOML string into struct field config.Config.FalseAcceptRate"},
	{"timeout = 5", 1, `timeout: "5" is not a duration`},
	{"timeout = 'soon'", 1, `timeout: "soon" is not a duration`},
	{"timeout = '31s'", 1, "timeout: 31s is more than 30s"},
	{"camera = '/dev/video0'", 1, "toml: cannot decode TOML string into struct field config.Config.Cameras"},
	{front + "timeout = '2s'", 4, "camera.timeout: there is no such key"},
	{front + "rotate = 45", 4, "camera[1].rotate: 45 is not 0, 90"},
	{front + "rotate = '90'", 4, "toml: cannot decode TOML string into struct field config.Camera.Rotate"},
	{front + "[[camera]]\nname = 'back'\nsource = '/dev/video0'\nrotate = 90", 7, "camera[2].rotate: another camera has this source"},
	{front + "aspect = '16/9'", 4, `camera[1].aspect: "16/9" is not a width and a height such as "16:9"`},
	{front + "aspect = '16:0'", 4, `camera[1].aspect: "16:0" is not`},
	{front + "aspect = '-4:-3'", 4, `camera[1].aspect: "-4:-3" is not`},
	{front + "aspect = 'nan:1'", 4, `camera[1].aspect: "nan:1" is not`},
	{front + "aspect = '169:1'", 4, `camera[1].aspect: "169:1" is not`},
	{front + "aspect = '4:3'\n" + strings.Replace(front, "front", "back", 1), 5, "camera[2].aspect: another camera has this source"},
	{front + pin, 4, "camera[1].tls_fingerprint: only an rtsps:// source"},
	{secure + "tls_fingerprint = 'AB:CD'", 4, "camera[1].tls_fingerprint: it must be the certificate's SHA-256"},
	{secure + "tls_fingerprint = ':'", 4, "camera[1].tls_fingerprint: it must be the certificate's SHA-256"},
	{secure + pin + strings.Replace(secure, "front", "back", 1), 5, "camera[2].tls_fingerprint: another camera has this source"},
	{front + front, 5, `camera[2].name: another camera is called "front"`},
	{front + "[[camera]]\nsource = '/dev/video1'", 4, "camera[2].name: a camera needs a name"},
	{door + "camera = 'back'", 3, "door[1].camera: there is no camera"},
	{door + door, 4, "door[2].name: another door"},
	{door + "allow = 'alice'", 3, "toml: cannot decode TOML string into struct field config.Door.Allow"},
	{door + "allow = ['a/b']", 3, "door[1].allow: the name"},
	{door + "gpio = { chip = 'gpiochip0' }", 3, "door[1].gpio.line: a relay needs"},
	{door + "gpio = { chip = 'gpiochip0', line = 0, pulse = '1h' }", 3, "door[1].gpio.pulse: "},
	{door + "[door.webhook]\nsecret_file = '/s'\nurl = 'ftp://x'", 5, "door[1].webhook.url: "},
	{door + "webhook = { url = 'http://x' }", 3, "door[1].webhook.secret_file: "},
	{door + rule + rule + "hours = []", 7, "door[1].rule[2].hours: the list is empty"},
	{door + rule + "hours = ['mon-fry 08:00-18:00']", 5, `door[1].rule[1].hours: "mon-fry 08:00-18:00" is not hours`},
	{door + rule + "hours = ['08:00-08:00']", 5, `door[1].rule[1].hours: "08:00-08:00" is not hours`},
	{door + rule + "hours = [8]", 5, `door[1].rule[1].hours: "8" is not hours`},
	{door + rule + "hours = 'mon 08:00-18:00'", 5, "toml: cannot decode TOML string into struct field config.Rule.Hours"},
	{door + rule + "from = 2030-02-01\nuntil = 2030-01-31", 6, "door[1].rule[1].until: it is before from"},
	{door + "unlocked_hours = ['08:00-18:00']", 3, "door[1].unlocked_hours: only a relay can keep a door unlocked"},
	{door + relay + "unlocked_hours = ['9-5']", 4, `door[1].unlocked_hours: "9-5" is not hours`},
	{door + "exit_button = { chip = 'gpiochip0', line = 1 }", 3, "door[1].exit_button: the button works a relay"},
	{door + relay + "exit_button = { line = 1 }", 4, "door[1].exit_button.chip: a button needs a chip"},
	{door + relay + "exit_button = { chip = '/dev/gpiochip0', line = 0 }", 4, "door[1].exit_button.line: door[1].gpio.line has line 0 of /dev/gpiochip0 already"},
	{door + relay + "[[door]]\nname = 'back'\ncontact = { chip = 'gpiochip0', line = 0 }", 6, "door[2].contact.line: door[1].gpio.line has line 0 of /dev/gpiochip0 already"},
	{door + relay + "[[door]]\nname = 'back'\n" + relay, 6, "door[2].gpio.line: door[1].gpio.line has line 0 of /dev/gpiochip0 already"},
	{door + "contact = { chip = 'gpiochip0', line = -1 }", 3, "door[1].contact.line: a contact needs the number"},
	{door + "contact = { chip = 'gpiochip0', line = 1, held_open_after = 30 }", 3, `door[1].contact.held_open_after: "30" is not a duration`},
	{door + relay + "osdp = { device = '/dev/ttyUSB0' }", 3, "door[1].gpio: a relay would open this door whatever its panel decides"},
	{door + "osdp = { device = '/dev/ttyUSB0', address = 127 }", 3, "door[1].osdp.address: "},
	{door + "osdp = { device = '/dev/ttyUSB0', baud = 960 }", 3, "door[1].osdp.baud: "},
	{door + "osdp = { device = '/dev/ttyS0' }\n[[door]]\nname = 'back'\nosdp = { device = '/dev/ttyS0' }", 6, "door[2].osdp.device: door[1].osdp.device has /dev/ttyS0 already"},
	{door + "wiegand_in = { chip = 'gpiochip0', d0 = 1, d1 = 1 }", 3, "door[1].wiegand_in.d1: door[1].wiegand_in.d0 has line 1"},
	{door + "wiegand_out = { chip = 'gpiochip0', d0 = 1 }", 3, "door[1].wiegand_out.d1: Wiegand needs the number"},
	{door + "facility = 256", 3, "door[1].facility: 256 is not between 0 and 255"},
	{door + "badge_bits = 37", 3, "door[1].badge_bits: "},
	{"[[holiday]]\ndate = 2030-01-01", 1, "holiday[1].name: a holiday needs a name"},
	{holiday, 1, "holiday[1].date: a holiday needs either a date, or both"},
	{holiday + "from = 2030-01-01", 1, "holiday[1].date: a holiday needs either"},
	{holiday + "date = 2030-01-01\nuntil = 2030-01-02", 3, "holiday[1].date: a holiday needs either"},
	{holiday + "from = 2030-12-24\nuntil = 2030-01-02", 4, "holiday[1].until: it is before from"},
	{holiday + "date = 2030-02-30", 3, "toml: impossible date"},
	{"[web]\nlisten = '0.0.0.0:8465'", 2, "web.listen: off loopback"},
	{"[web]\nlisten = ':8465'", 2, "web.listen: off loopback"},
	{"[web]", 1, "web.listen: "},
	{"[mqtt]\nurl = 'mqtt://a:1/b@host'", 2, "mqtt.url: it must be a URL"},
	{"[mqtt]\nurl = 'mqtt://host'\ntls_ca = '/ca.pem'", 2, "mqtt.url: with TLS files"},
	{front + "[[camera]]\nname = 'back'\nsource = 'clip.mp4'", 6, "camera[2].source: it must be"},
}

func TestErrorsNameLineAndKey(t *testing.T) {
	for _, mistake := range mistakes {
		for above, filler := range []string{"", "# a = comment\n", "\r\n\r\n"} {
			_, err := parse(filler + mistake.text)
			fixture.Says(t, err, fmt.Sprintf("mien.toml:%d: %s", above+mistake.line, mistake.want))
		}
	}
}

func TestOneAspectMayBeWrittenInTwoWays(t *testing.T) {
	c := fixture.Must(parse(front + "aspect = '16:9'\n" + strings.Replace(front, "front", "back", 1) + "aspect = '1920:1080'"))
	fixture.Equal(t, "ratio", c.Cameras[1].Aspect.Ratio(), 16./9)
}

func TestAllWrongValuesAreReportedAtOnce(t *testing.T) {
	_, err := parse("method = 'x'\ntimeout = '10ms'")
	fixture.Says(t, err, ":1: method", ":2: timeout")
}

func TestFilesFromWindowsAreRead(t *testing.T) {
	text := strings.ReplaceAll(front, "\n", "\r\n")
	for _, saved := range []string{"\ufeff" + text, fixture.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))} {
		path := fixture.Write(filepath.Join(t.TempDir(), "mien.toml"), saved)
		fixture.Equal(t, "config", fixture.Must(config.Load(path)), fixture.Must(parse(front)))
	}
}

func TestPasswordsAreNeverShown(t *testing.T) {
	for _, source := range []string{"rtsp://admin:secret@cam.example/a", "rtsp://cam.example/a?pw=secret", "rtsp://secret:1/2@cam.example", "http://a:secret%@cam.example", "rtsp:/a:secret@cam.example", "admin:secret@cam.example/a"} {
		_, unquoted := parse("[[camera]]\nname = 'front'\nsource = " + source)
		_, nameless := parse("[[camera]]\nsource = '" + source + "'")
		if said := fmt.Sprint(config.Camera{Source: source}.Shown(), unquoted, nameless); strings.Contains(said, "secret") {
			t.Error(said)
		}
	}
}

func TestEveryValidConfigIsReadAsWritten(t *testing.T) {
	path := rapid.StringMatching(`/[a-zé "\\#=]{1,12}`)
	camera := rapid.Custom(func(t *rapid.T) config.Camera {
		return config.Camera{Name: rapid.StringN(1, 8, -1).Draw(t, "name"), Source: path.Draw(t, "source")}
	})
	rapid.Check(t, func(t *rapid.T) {
		want := config.Default()
		want.StateDir = path.Draw(t, "state")
		want.Method = rapid.SampledFrom([]config.Method{config.Fused, config.Classic}).Draw(t, "method")
		want.FalseAcceptRate = rapid.Float64Range(1e-8, 1e-2).Draw(t, "rate")
		want.Timeout.Duration = time.Duration(rapid.IntRange(1000, 30000).Draw(t, "timeout")) * time.Millisecond
		want.Cameras = rapid.SliceOfNDistinct(camera, 1, 4, func(c config.Camera) string { return c.Name }).Draw(t, "cameras")
		text := fixture.Must(toml.Marshal(map[string]any{
			"state_dir": want.StateDir, "method": want.Method, "false_accept_rate": want.FalseAcceptRate,
			"timeout": want.Timeout.String(), "camera": want.Cameras,
		}))
		if got, err := parse(string(text)); err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%s gave %+v, %v", text, got, err)
		}
	})
}

var located = regexp.MustCompile(`^mien\.toml:[1-9]\d*: `)

func TestAnyErrorNamesALine(t *testing.T) {
	key := rapid.SampledFrom([]string{"method", "timeout", "timeout.Duration", "false_accept_rate", "camera", "camera.name", "name", "source", "x"})
	value := rapid.SampledFrom([]string{"", "1", "1.5", "true", "'5s'", `"/a"`, `"`, "[]", "[1]", "{}", "[{name = 'a'}]", "2020-01-01", "'''\n'''"})
	line := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{"[[camera]]", "[camera]", "[timeout]", "[[method]]", "[camera.x]"}),
		rapid.Custom(func(t *rapid.T) string { return key.Draw(t, "key") + " = " + value.Draw(t, "value") }))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(line, 1, 4).Draw(t, "lines"), "\n")
		if _, err := parse(text); err != nil && !located.MatchString(err.Error()) {
			t.Fatalf("%q gave %v", text, err)
		}
	})
}

func FuzzConfig(f *testing.F) {
	for _, mistake := range mistakes {
		f.Add(mistake.text)
	}
	f.Add(front + door + rule + "hours = ['mon-fri 22:00-02:00']\n[fleet]\nurl = 'nats://a,tls://b'\nkey_file = '/k'\n[web]\nlisten = '[::1]:1'")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !located.MatchString(err.Error()) {
			t.Fatal(err)
		}
	})
}
