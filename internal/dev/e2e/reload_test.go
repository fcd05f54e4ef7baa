package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

func TestPeopleFollowTheirFiles(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.enroll("alice", astronaut)
	d.enroll("bob", portrait)
	record := fixture.Read(d.record("alice"))

	fixture.Check(os.Remove(d.record("alice")))
	d.decides(api.NotEnrolled, "verify", "alice", "--from", astronaut)
	d.awaitPeople("bob")

	fixture.Write(d.record("alice"), record[:len(record)/2])
	d.awaitFault("alice.mien cannot be read")
	d.mien("list").exits(0, "unreadable")
	d.decides(api.BadRecord, "verify", "alice", "--from", astronaut)
	d.decides(api.NoMatch, "identify", "--from", astronaut)
	d.decides(api.Match, "identify", "--from", portrait)

	fixture.Write(d.record("alice"), record)
	d.awaitPeople("alice", "bob")
	d.decides(api.Match, "identify", "--from", astronaut)

	backup := filepath.Dir(fixture.Write(d.state("backup/alice.mien"), record))
	fixture.Check(os.Rename(d.state("people"), d.state("old")))
	d.awaitPeople()
	run(t, "mv", backup, d.state("people")).exits(0) // had the daemon made the folder anew, this would land inside it
	d.awaitPeople("alice")
	fixture.Write(d.record("bob"), fixture.Read(d.state("old/bob.mien")))
	d.awaitPeople("alice", "bob")
}

func TestEverybodyOutlivesANewBackgroundModel(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	builtIn, corpus := d.status().Background, t.TempDir()
	for name, file := range map[string]string{"owner": quiet, "alice": astronaut, "bob": portrait} {
		d.enroll(name, file)
		fixture.Write(filepath.Join(corpus, name, filepath.Base(file)), fixture.Read(file))
	}
	everybodyVerifies := func() {
		for _, method := range []string{"classic", "fused"} {
			d.configure("method = '" + method + "'")
			d.awaitStatus("the method is "+method, func(s api.Status) bool { return s.Method == method })
			for name, file := range map[string]string{"owner": quiet, "alice": astronaut, "bob": portrait} {
				d.decides(api.Match, "verify", name, "--from", file)
			}
			d.decides(api.NoMatch, "verify", "alice", "--from", portrait)
		}
		d.decides(api.Match, "verify", "owner", "--from", talking)
	}

	model := d.state("background.model")
	training := run(t, program("mien-lab"), "train", corpus, "--out", model)
	<-training.ended
	training.exits(0, "3 people")
	d.awaitStatus("the records follow the model", func(s api.Status) bool { return s.BackgroundFile == model && s.Rebuilding == 0 })
	trained := d.status().Background
	fixture.Equal(t, "the model is another", trained != builtIn, true)
	everybodyVerifies()

	fixture.Check(os.Truncate(model, 1000))
	d.awaitFault("the background model is damaged")
	fixture.Equal(t, "model in use", d.status().Background, trained)
	d.decides(api.Match, "verify", "alice", "--from", astronaut)

	fixture.Check(os.Remove(model))
	d.awaitStatus("the built-in model is back", func(s api.Status) bool { return s.Background == builtIn && len(s.Faults) == 0 })
	everybodyVerifies()
}

func TestConfigReloads(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "", "--method", "classic")
	awaitRate := func(rate float64) {
		d.awaitStatus("the new rate holds", func(s api.Status) bool { return s.FalseAcceptRate == rate && len(s.Faults) == 0 })
	}
	d.configure("false_accept_rate = 1e-3\nmethod = 'fused'\n" + camera("front", talking))
	awaitRate(1e-3)
	good := d.status()
	fixture.Equal(t, "method, which a flag sets, and cameras", []any{good.Method, len(good.Cameras)}, []any{"classic", 1})

	d.configure("false_accept_rate = 1e-2\ntimeout = 'soon'")
	d.awaitFault("mien.toml:2: timeout")
	d.mien("status").exits(0, "FAULT", "0.001", "front")

	d.configure("false_accept_rate = 1e-4")
	d.configure("false_accept_rate = 1e-6")
	awaitRate(1e-6)

	fixture.Check(os.Remove(d.configFile()))
	d.awaitFault("no such file")
	fixture.Check(os.Rename(fixture.Write(d.configFile()+".new", "false_accept_rate = 1e-7"), d.configFile()))
	awaitRate(1e-7)
}

func TestSocketChangesOnlyAtARestart(t *testing.T) {
	t.Parallel()
	d := startDaemon(t, "")
	d.stop()
	d.configure("socket = '" + d.socket() + "'")
	d.process = run(t, program("miend"), "--config", d.configFile(), "--state-dir", d.state(""))
	d.awaits("Ready")
	d.configure("method = 'classic'\nsocket = '" + d.socket() + "2'")
	d.awaitFault("only at a restart")
	fixture.Equal(t, "method", d.status().Method, "classic")
}
