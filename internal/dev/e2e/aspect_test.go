package e2e

import (
	"fmt"
	"testing"

	"mien/api"
)

// squeeze leaves a face too thin to be recognised. FFmpeg states the pixels' new shape.
const squeeze = "scale=248:552"

func TestSqueezedFootageThatStatesItsAspectMatches(t *testing.T) {
	clip := filtered(t, "setsar=1,"+squeeze)
	d := startDaemon(t, camera("file", clip)+camera("stream", serveRTSP(t, clip, func() {}).url()))
	d.enroll("owner", quiet)
	d.decides(api.Match, "verify", "owner", "--from", clip)
	d.decides(api.Match, "verify", "owner", "--camera", "file")
	d.decides(api.Match, "verify", "owner", "--camera", "stream")
}

func TestAspectMendsACameraThatStatesNoneOrAWrongOne(t *testing.T) {
	const aspect = "aspect = '4:3'\n"
	silent := filtered(t, squeeze+",setsar=0")
	d := startDaemon(t, camera("silent", serveRTSP(t, silent, func() {}).url())+aspect+
		camera("wrong", filtered(t, "setsar=3"))+aspect+
		camera("sideways", filtered(t, squeeze+",transpose=cclock,setsar=0"))+"aspect = '3:4'\nrotate = 90\n")
	d.enroll("owner", quiet)
	d.attempt("verify", "owner", "--from", silent).exits(1, "denied")
	for _, name := range []string{"silent", "wrong", "sideways"} {
		d.decides(api.Match, "verify", "owner", "--camera", name)
	}
}

func TestAspectAppliesToACameraThatIsOpen(t *testing.T) {
	clip := filtered(t, squeeze+",setsar=0")
	config := func(name, aspect string) string {
		return camera(name, clip) + fmt.Sprintf("aspect = %q\n[[door]]\nname = 'front'\nbadge_only = true\n", aspect)
	}
	d := startDaemon(t, config("before", ""))
	d.enroll("owner", quiet)
	d.awaitStatus("the door has opened the camera", func(s api.Status) bool { return s.Cameras[0].Frames > 0 })
	d.configure(config("after", "4:3"))
	d.awaitStatus("the config applies", func(s api.Status) bool { return s.Cameras[0].Name == "after" })
	d.decides(api.Match, "verify", "owner")
	d.configure(config("after", "wide"))
	d.awaitFault("is not a width and a height")
}
