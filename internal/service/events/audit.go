package events

import (
	"log/slog"
	"strings"

	"mien/api"
)

// Outputs is how the log says what became of an opening.
func Outputs(deliveries ...api.Delivery) string {
	var parts []string
	for _, d := range deliveries {
		if d.Delivered {
			parts = append(parts, strings.TrimSuffix(d.Output+" delivered, "+string(d.Answer), ", "))
		} else {
			parts = append(parts, d.Output+" failed: "+d.Fault)
		}
	}
	return strings.Join(parts, "; ")
}

// audit logs an event, without scores.
func audit(event api.Event) {
	fields := []any{"event", event.Kind}
	add := func(key, value string) {
		if value != "" {
			fields = append(fields, key, value)
		}
	}
	add("person", event.Person)
	add("by", event.By)
	add("service", event.Service)
	add("door", event.Door)
	add("camera", event.Camera)
	add("id", event.ID)
	add("mode", string(event.Mode))
	add("alarm", string(event.Alarm))
	add("text", event.Text)
	add("outputs", Outputs(event.Outputs...))
	switch event.Kind {
	case api.Prompted:
	case api.Faulted:
		slog.Error("Fault", fields...)
	case api.Decided:
		v := event.Verdict
		add("detail", v.Detail)
		slog.Info("Verdict", append(fields, "result", v.Result, "reason", v.Reason, "frames", v.Frames, "elapsed_ms", v.ElapsedMS, "dry_run", event.DryRun)...)
	default:
		slog.Info(strings.ToUpper(string(event.Kind[:1]))+string(event.Kind[1:]), fields...)
	}
}
