package fleet

import (
	"context"
	"strings"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// window is how many updates may be on their way at once. Every other answer on the connection waits behind them.
const window = 4

// An update is one revision of a key. A deletion has no value.
type update struct {
	key      string
	value    []byte
	revision uint64
}

// watch passes on every update after a revision, in order. It pulls them, since a server
// pushes more than a slow line can take. It closes the channel if one is lost, or when the context ends.
//
// A gap in the revisions is normal up to the last one that there was beforehand, where entries have been replaced.
// Beyond that it counts as a loss: at the purge of one key, nats-server 2.9 skips the updates of all others.
func (b *bucket) watch(ctx context.Context, after, last uint64) (<-chan update, error) {
	creating, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	consumer, err := b.link.CreateConsumer(creating, bucketStream, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1,
		AckPolicy: jetstream.AckNonePolicy, Replicas: 1, MemoryStorage: true, InactiveThreshold: time.Minute,
	})
	if err != nil {
		return nil, err
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(window))
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, messages.Stop)
	updates := make(chan update, batchSize)
	go func() {
		defer close(updates)
		for count := uint64(1); ; count++ {
			message, err := messages.Next()
			if err != nil {
				return
			}
			meta, err := message.Metadata()
			if err != nil || meta.Sequence.Consumer != count || meta.Sequence.Stream > max(after+1, last) {
				return
			}
			after = meta.Sequence.Stream
			select {
			case updates <- update{strings.TrimPrefix(message.Subject(), keyPrefix), message.Data(), meta.Sequence.Stream}:
			case <-ctx.Done():
				return
			}
		}
	}()
	return updates, nil
}
