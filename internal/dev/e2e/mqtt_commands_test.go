package e2e

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"syscall"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// wallDoor is a door whose camera sees a bare wall, which costs little.
func wallDoor(t *testing.T, name string) string {
	wall := ffmpeg(t, "wall.mp4", "-f", "lavfi", "-i", "color=gray:s=160x120:r=5:d=2,noise=alls=30:allf=t")
	return camera(name, wall) + "[[door]]\nname = '" + name + "'\ncamera = '" + name + "'\n"
}

const (
	allowCommands = "commands = true\n"
	missingRelay  = "gpio = { chip = 'gpiochip99', line = 1 }\n"
)

func (d *daemon) doorStates() []api.DoorState {
	d.t.Helper()
	return decoded[[]api.DoorState](d.curl("doors/states").exits(0))
}

func (b *broker) tellFront(payload string, flags ...string) {
	b.t.Helper()
	b.client("mosquitto_pub", append(flags, "-q", "1", "-t", "house/front/command", "-m", payload)...).exits(0)
}

func (b *broker) awaitRetained(topic, phrase string) {
	b.t.Helper()
	fixture.Eventually(b.t, topic+" retains "+phrase, func() bool { return strings.Contains(b.retainedAt(topic)[topic], phrase) })
}

// commandsOverMQTT returns the first word of each, as the log has it.
func (d *daemon) commandsOverMQTT() (all []string) {
	for _, e := range d.events(api.Commanded) {
		if e.By == "MQTT" && e.Door == "front" {
			all = append(all, strings.TrimRight(strings.Fields(e.Text)[0], ":;,"))
		}
	}
	return all
}

func TestHomeAssistantIsOfferedControlsOnlyIfTheyWork(t *testing.T) {
	t.Parallel()
	b, doors := startBroker(t), wallDoor(t, "front")+missingRelay+wallDoor(t, "side")
	awaitControls := func(want ...string) {
		t.Helper()
		fixture.Eventually(t, "the controls are "+strings.Join(want, ", "), func() bool {
			retained := b.retained()
			maps.DeleteFunc(retained, func(topic, payload string) bool {
				return !strings.Contains(payload, "command_topic") && !strings.Contains(topic, "/lock/")
			})
			return slices.Equal(slices.Sorted(maps.Keys(retained)), want)
		})
	}
	d := startDaemon(t, b.config()+allowCommands+doors)
	awaitControls("homeassistant/button/house_front/config", "homeassistant/button/house_side/config", "homeassistant/lock/house_front/config")
	var lock map[string]any
	fixture.Check(json.Unmarshal([]byte(b.retained()["homeassistant/lock/house_front/config"]), &lock))
	fixture.Equal(t, "the lock's topics, and whether it retains", []any{lock["command_topic"], lock["state_topic"], lock["retain"]}, []any{"house/front/command", "house/front/state", nil})
	b.awaitRetained("house/front/state", "relay: line 1 of /dev/gpiochip99")
	b.awaitRetained("house/side/state", `{"mode":"locked","problems":[]}`)

	d.configure(b.config() + doors)
	awaitControls("homeassistant/binary_sensor/house_front/lock/config")
	b.awaitRetained("house/availability", "online")
	b.tellFront("OPEN")
	b.tellFront("junk")
	// The broker keeps the order, so mien has had both by the time that it answers this.
	subscriber := b.subscribe()
	b.client("mosquitto_pub", "-t", "homeassistant/status", "-m", "online").exits(0)
	subscriber.awaits("homeassistant/event/house_front/config (null)")
	d.saysNot("MQTT")
}

func TestOnlyAFreshCommandOverMQTTIsObeyed(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	b.tellFront("OPEN", "-r")
	subscriber := b.subscribe()
	d := startDaemon(t, b.config()+allowCommands+wallDoor(t, "front"))
	subscriber.awaits("house/availability online")
	b.tellFront("OPEN", "-r")
	d.awaits("it is retained")
	for _, junk := range []string{"", "open", "OPEN\nlevel=INFO msg=Opened", "\xff\xfe", strings.Repeat("x", 100_000)} {
		b.tellFront(junk)
	}
	d.awaitsTimes("it is none of", 5)
	d.saysNot("\nlevel=INFO msg=Opened", strings.Repeat("x", 25))
	fixture.Equal(t, "commands", d.commandsOverMQTT(), nil)

	d.stop()
	subscriber.awaits("house/availability offline")
	b.tellFront("OPEN")
	d.restart()
	subscriber.awaitsTimes("house/availability online", 2)
	b.tellFront("OPEN")
	d.awaits("mqtt delivered")
	subscriber.awaits(grantedEvent)
	fixture.Equal(t, "commands", d.commandsOverMQTT(), []string{"open"})
	fixture.Equal(t, "openings", subscriber.count(grantedEvent), 1)
}

func TestACommandThatLayInAFrozenDaemonsSocketIsNotObeyed(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	subscriber := b.subscribe()
	d := startDaemon(t, b.config()+allowCommands+wallDoor(t, "front"))
	subscriber.awaits("house/availability online")
	fixture.Check(d.command.Process.Signal(syscall.SIGSTOP))
	b.tellFront("OPEN")
	subscriber.awaits("house/availability offline")
	fixture.Check(d.command.Process.Signal(syscall.SIGCONT))
	subscriber.awaitsTimes("house/availability online", 2)
	b.tellFront("LOCK")
	fixture.Eventually(t, "the next command is logged", func() bool { return len(d.commandsOverMQTT()) > 0 })
	fixture.Equal(t, "an opening is among the commands", slices.Contains(d.commandsOverMQTT(), "open"), false)
}

func TestNoCommandOverMQTTGetsPastALockdown(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	subscriber := b.subscribe()
	d := startDaemon(t, b.config()+allowCommands+wallDoor(t, "front")+missingRelay)
	subscriber.awaits("house/availability online")
	d.mien("door", "lockdown", "front").exits(0)
	b.awaitRetained("house/front/state", `"mode":"lockdown"`)
	for _, payload := range []string{"LOCK", "UNLOCK", "OPEN"} {
		b.tellFront(payload)
	}
	fixture.Eventually(t, "all three are logged", func() bool { return len(d.commandsOverMQTT()) == 3 })
	fixture.Equal(t, "the mode", d.doorStates()[0].Mode, api.DoorLockdown)
	subscriber.saysNot(grantedEvent)
}

func TestTheBrokerKeepsTheLastPersonForAnHourAtMost(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	d := startDaemon(t, camera("front", talking)+b.config()+passiveDoor+"allow = ['owner']")
	d.enroll("owner", quiet)
	b.awaitRetained("house/front/person", `"person":"owner"`)
	life := decoded[int](b.client("mosquitto_sub", "-V", "5", "-t", "house/front/person", "-C", "1", "-F", "%E").exits(0))
	fixture.Equal(t, "it expires within an hour", life > 0 && life <= 3600, true)
	d.stop()
	d.configure(b.config() + wallDoor(t, "front"))
	d.restart()
	fixture.Eventually(t, "no topic retains the name", func() bool {
		return !strings.Contains(strings.Join(slices.Collect(maps.Values(b.retainedAt("house/#"))), ""), "owner")
	})
}
