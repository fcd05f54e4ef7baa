package fleet

import (
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"mien/internal/dev/fixture"
)

func TestOnlyALeaderWithAMajorityVouchesForTheBucket(t *testing.T) {
	const refused = -1
	for what, c := range map[string]struct {
		leader   string
		silences []int // in seconds, of the servers 1, 2 and so on
		age      time.Duration
	}{
		"alone":               {"0", nil, 0},
		"one follower down":   {"0", []int{900, 1}, 0},
		"just cut off":        {"0", []int{4, 3}, 2},
		"cut off":             {"0", []int{9, 9}, refused},
		"never heard":         {"0", []int{0, 0}, refused},
		"a minority of five":  {"0", []int{1, 9, 9, 9}, refused},
		"without a leader":    {"", []int{1, 1}, refused},
		"a follower's answer": {"1", []int{1, 1}, refused},
	} {
		info := &jetstream.StreamInfo{Config: jetstream.StreamConfig{Replicas: 1 + len(c.silences)}, Cluster: &jetstream.ClusterInfo{Leader: c.leader}}
		for i, silence := range c.silences {
			info.Cluster.Replicas = append(info.Cluster.Replicas, &jetstream.PeerInfo{Name: fmt.Sprint(i + 1), Active: time.Duration(silence) * time.Second})
		}
		age, err := ageOf(info)
		fixture.Equal(t, what, []any{age / time.Second, err != nil}, []any{max(c.age, 0), c.age == refused})
	}
}
