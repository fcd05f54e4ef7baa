package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"mien/api"
	"mien/capture/bundle"
	"mien/internal/dev/fixture"
)

func TestStatusAndDoctorSayWhichModelsRun(t *testing.T) {
	t.Parallel()
	d, b := startDaemon(t, camera("front", talking)), bundle.BuiltIn(fixture.Models())
	s := d.status()
	fixture.Says(t, s.Recogniser, b.Name, b.Fingerprint)
	fixture.Equal(t, "fallback and largest gallery", []any{s.Fallback, s.LargestGallery}, []any{fixture.Fallback(), b.LargestGallery(s.FalseAcceptRate)})
	for _, p := range []*process{d.mien("status").exits(0, b.Name, fmt.Sprintf("up to %d people", s.LargestGallery)), d.mien("doctor").awaitsEnd()} {
		if fixture.Fallback() {
			fixture.Says(t, p, "fallback", "make MODELS=FOLDER")
		} else {
			p.saysNot("fallback")
		}
	}
}

func TestStandardModelsThatAreDamagedOrMissingNeverLeadToTheFallback(t *testing.T) {
	t.Parallel()
	d, prefix := startDaemon(t, camera("front", talking)), t.TempDir()
	d.stop()
	run(t, "cp", "-r", "--preserve=mode", filepath.Dir(program("miend")), filepath.Dir(fixture.Models()), prefix).exits(0)
	d.program = filepath.Join(prefix, "bin/miend")
	// Where the fallback is built, its files now lie within reach, without the mark that asks for them.
	fixture.Check(os.RemoveAll(filepath.Join(prefix, "share/mien/fallback")))
	for _, file := range []bundle.File{bundle.SFace().Network.File, bundle.YuNet} {
		path := filepath.Join(prefix, "share/mien", file.Name)
		for _, complaint := range []string{"no such file", "damaged"} {
			if fixture.Check(os.RemoveAll(path)); complaint == "damaged" {
				fixture.Write(path, "cut short")
			}
			refusal := d.launch(t).exits(1, "the pretrained models cannot be used")
			if !fixture.Fallback() || file == bundle.YuNet {
				fixture.Says(t, refusal, path, complaint)
			}
			d.client(filepath.Join(prefix, "bin/mien"), "--socket", d.socket(), "doctor", "--config", d.configFile()).exits(1, path, complaint).saysNot("fallback")
		}
	}
}

func TestTheConfigCanNameAnotherRecogniser(t *testing.T) {
	t.Parallel()
	d, own := startDaemon(t, ""), *bundle.BuiltIn(fixture.Models())
	d.enroll("owner", quiet)
	d.stop()
	network := fixture.Must(own.Network.Read(fixture.Models()))
	configure := func(b bundle.Bundle, network []byte) {
		fixture.Write(filepath.Join(d.dir, b.Network.Name), network)
		d.configure(fmt.Sprintf("recogniser = %q", fixture.Write(filepath.Join(d.dir, "own.json"), fixture.Must(json.Marshal(b)))))
	}
	own.Name, own.Network.Name = "Own", "own.onnx"
	own.Network.Input.Mean++
	configure(own, network)
	d.launch(t).exits(1, "own.json", "not fitted for this network")

	own.Fingerprint = own.Network.Fingerprint()
	configure(own, slices.Concat(network[:1000], []byte{^network[1000]}, network[1001:]))
	d.launch(t).exits(1, "own.onnx is damaged")

	configure(own, network)
	d.restart()
	d.awaitsRebuild()
	fixture.Says(t, d.status().Recogniser, "Own", own.Fingerprint)
	fixture.Equal(t, "the saved record's recogniser", d.stored("owner").Embedder, own.Fingerprint)
	fixture.Equal(t, "the one named", d.decides(api.Match, "identify", "--from", talking).Person, "owner")
	d.decides(api.NoMatch, "verify", "owner", "--from", portrait)
	d.configure("")
	d.awaitFault("only at a restart")
}
