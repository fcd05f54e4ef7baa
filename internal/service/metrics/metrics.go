// Package metrics offers the daemon's counts to Prometheus. No label names a person.
package metrics

import (
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"mien/api"
	"mien/internal/service/events"
)

// Handler counts from now on.
func Handler(bus *events.Bus, status func() api.Status) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(state(status), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	attempts := with.NewCounterVec(prometheus.CounterOpts{Name: "mien_attempts_total", Help: "Attempts at a camera."}, []string{"camera", "door", "result", "reason"})
	openings := with.NewCounterVec(prometheus.CounterOpts{Name: "mien_door_openings_total", Help: "Grants that reached an output, or whose door has none."}, []string{"door"})
	deliveries := with.NewCounterVec(prometheus.CounterOpts{Name: "mien_door_deliveries_total", Help: "Grants sent to each output."}, []string{"door", "output", "delivered"})
	latency := with.NewHistogramVec(prometheus.HistogramOpts{
		Name: "mien_attempt_duration_seconds", Help: "From an attempt's start to its verdict.", Buckets: []float64{0.25, 0.5, 1, 2, 3, 5, 8, 15, 30},
	}, []string{"camera", "result"})
	bus.OnEvent(func(e api.Event) {
		for _, d := range e.Outputs {
			deliveries.WithLabelValues(e.Door, d.Output, strconv.FormatBool(d.Delivered)).Inc()
		}
		if e.Kind == api.Opened {
			openings.WithLabelValues(e.Door).Inc()
		} else if v := e.Verdict; v != nil && !e.DryRun {
			attempts.WithLabelValues(e.Camera, e.Door, string(v.Result), string(v.Reason)).Inc()
			latency.WithLabelValues(e.Camera, string(v.Result)).Observe(float64(v.ElapsedMS) / 1000)
		}
	})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// state reads the status at each scrape.
type state func() api.Status

func (state) Describe(chan<- *prometheus.Desc) {}

func (s state) Collect(metrics chan<- prometheus.Metric) {
	gauge := func(name, help string, value float64, labels prometheus.Labels) {
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc(name, help, nil, labels), prometheus.GaugeValue, value)
	}
	status, one := s(), map[bool]float64{true: 1}
	gauge("mien_people", "People who are enrolled.", float64(status.People), nil)
	gauge("mien_faults", "Faults that mien status lists.", float64(len(status.Faults)), nil)
	gauge("mien_locks", "Locks that failed attempts have set.", float64(len(status.Locks)), nil)
	if status.Fleet != nil {
		gauge("mien_fleet_caught_up_timestamp_seconds", "When the door last knew all that the bucket did.", float64(max(status.Fleet.CaughtUp.Unix(), 0)), nil)
	}
	for _, camera := range status.Cameras {
		gauge("mien_camera_up", "Whether the camera has no fault.", one[camera.Fault == ""], prometheus.Labels{"camera": camera.Name})
		frames := prometheus.NewDesc("mien_camera_frames_total", "Frames that have been looked at.", nil, prometheus.Labels{"camera": camera.Name})
		metrics <- prometheus.MustNewConstMetric(frames, prometheus.CounterValue, float64(camera.Frames))
		gauge("mien_camera_open", "Whether the camera is being read.", one[camera.Open], prometheus.Labels{"camera": camera.Name})
	}
}
