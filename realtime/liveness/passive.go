package liveness

import "mien/capture"

type Passive struct{}

func (*Passive) Observe(capture.Observation, *Claim) Status { return Waiting }
