package fleet

import (
	"errors"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	// lease is the time between a leader's heartbeats. Its followers wait longer than that before they elect another.
	lease = time.Second
	// maxSilence is how long a leader may go without its followers before that is a fault.
	maxSilence = 5 * time.Second
)

var errNoQuorum = errors.New("the server that answers is cut off from the majority of the bucket's replicas")

// ageOf returns how long ago a stream's state was surely the latest. A replica that
// is cut off still answers, so only a leader counts, as of when a majority last answered it.
func ageOf(info *jetstream.StreamInfo) (time.Duration, error) {
	followers := info.Config.Replicas / 2 // which make a majority with the leader
	if followers == 0 {
		return 0, nil
	}
	if info.Cluster == nil || info.Cluster.Leader == "" {
		return 0, errNoQuorum
	}
	var silences []time.Duration
	for _, peer := range info.Cluster.Replicas {
		if peer.Name == info.Cluster.Leader { // a server lists only the others, so a follower has answered
			return 0, errNoQuorum
		}
		if peer.Active > 0 && peer.Active <= maxSilence { // zero is never
			silences = append(silences, peer.Active)
		}
	}
	if len(silences) < followers {
		return 0, errNoQuorum
	}
	slices.Sort(silences)
	return max(silences[followers-1]-lease, 0), nil
}
