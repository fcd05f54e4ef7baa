package health

import (
	"context"
	"sync"

	"mien/api"
	"mien/capture"
	"mien/capture/v4l2"
	"mien/config"
	"mien/internal/service/doctor"
	"mien/internal/support/parallel"
)

// An inspection is one camera's part of the doctor's round.
type inspection struct {
	camera config.Camera
	sample *doctor.Sample
	node   v4l2.Node
	fault  error
}

// examineCameras watches those that are open anyway all at once. It opens the others one by one,
// since together they could exceed a USB port's bandwidth, and each would seem slow to start.
func (m *Monitor) examineCameras(ctx context.Context, report *doctor.Report, c config.Config) {
	cameras := c.CamerasOrAuto()
	inspections := make([]inspection, len(cameras))
	var watching sync.WaitGroup
	for i, camera := range cameras {
		if inspect := func() { inspections[i] = m.inspect(ctx, camera) }; m.Cameras.Status(camera).Open {
			watching.Go(inspect)
		} else {
			inspect()
		}
	}
	watching.Wait()
	// This comes after all the watching, whose frame rates it would lower.
	for _, done := range parallel.Map(inspections, m.tryRotations) {
		if report.Source(done.camera, done.node, done.fault); done.fault == nil {
			report.Sample(done.camera, done.sample, c.Timeout.Duration)
		}
	}
}

// inspect shares the camera with any attempt that is under way.
func (m *Monitor) inspect(ctx context.Context, camera config.Camera) inspection {
	ctx, cancel := context.WithTimeout(ctx, api.MaxTimeout)
	defer cancel()
	sample := doctor.NewSample()
	node, err := m.Cameras.Inspect(ctx, camera, sample.Frame, sample.Observe)
	return inspection{camera, sample, node, err}
}

func (m *Monitor) tryRotations(_ int, i inspection) inspection {
	if i.fault == nil {
		i.fault = m.Cameras.Vision.WithTracker(func(tracker capture.Tracker) error {
			i.sample.TryRotations(tracker)
			return nil
		})
	}
	return i
}
