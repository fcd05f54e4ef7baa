package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	bucketName = "mien-people"
	// The stream behind the bucket, and what its subjects start with.
	bucketStream, keyPrefix = "KV_" + bucketName, "$KV." + bucketName + "."
	// idKey holds a random id. It shows that a door has the site's key, and that the bucket is still the same.
	idKey = "site"
)

// A bucket is the shared gallery.
type bucket struct {
	site
	link   *link
	values jetstream.KeyValue
}

func openBucket(ctx context.Context, link *link, s site) (*bucket, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	values, err := link.KeyValue(ctx, bucketName)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		// With no history, a tombstone takes the place of the faces.
		values, err = link.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: bucketName, History: 1, Replicas: link.replicas()})
	}
	return &bucket{s, link, values}, err
}

// A head says how far a bucket had come at some time.
type head struct {
	id   string
	last uint64
	at   time.Time
}

func (b *bucket) head(ctx context.Context) (h head, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	asked := time.Now()
	entry, err := b.values.Get(ctx, idKey)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		h.id = rand.Text()
		_, err = b.values.Create(ctx, idKey, b.sealID(h.id))
	} else if err == nil && b.vault.Open(label(idKey), entry.Value(), &h.id) != nil {
		err = errors.New("the bucket is under another site key than key_file")
	}
	if err != nil {
		return head{}, err
	}
	status, err := b.values.Status(ctx)
	if err != nil {
		return head{}, err
	}
	info := status.(*jetstream.KeyValueBucketStatus).StreamInfo()
	age, err := ageOf(info)
	h.last, h.at = info.State.LastSeq, asked.Add(-age)
	return h, err
}

func (b *bucket) sealID(id string) []byte {
	sealed, _ := b.vault.Seal(label(idKey), id) // text always encodes
	return sealed
}

// renew has every door read the bucket from its start.
func (b *bucket) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, err := b.values.Put(ctx, idKey, b.sealID(rand.Text()))
	return err
}

// get returns an update without a value if the key has none.
func (b *bucket) get(ctx context.Context, key string) (update, error) {
	ctx, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	value, revision, err := b.askLeader(ctx, map[string]any{"last_by_subj": keyPrefix + key})
	return update{key, value, revision}, err
}

// endsAt reports whether all revisions after one have been purged.
func (b *bucket) endsAt(ctx context.Context, revision uint64) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, next, err := b.askLeader(ctx, map[string]any{"seq": revision + 1, "next_by_subj": keyPrefix + ">"})
	return err == nil && next == 0
}

// askLeader gets a message, or revision 0 if there is none. The client's own Get may be answered by a replica that lags.
func (b *bucket) askLeader(ctx context.Context, query map[string]any) (value []byte, revision uint64, err error) {
	request, _ := json.Marshal(query) // text and numbers always encode
	reply, err := b.link.Conn().RequestWithContext(ctx, jetstream.DefaultAPIPrefix+"STREAM.MSG.GET."+bucketStream, request)
	var answer struct {
		Error   *jetstream.APIError
		Message struct {
			Data []byte
			Seq  uint64
		}
	}
	if err == nil {
		err = json.Unmarshal(reply.Data, &answer)
	}
	if answer.Error != nil && answer.Error.ErrorCode != jetstream.JSErrCodeMessageNotFound {
		err = answer.Error
	}
	return answer.Message.Data, answer.Message.Seq, err
}

// put replaces one revision. It returns 0 if another door was quicker.
func (b *bucket) put(ctx context.Context, key string, value any, over uint64) (revision uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, transferPatience)
	defer cancel()
	sealed, err := b.vault.Seal(label(key), value)
	if err == nil && over == 0 {
		revision, err = b.values.Create(ctx, key, sealed)
	} else if err == nil {
		revision, err = b.values.Update(ctx, key, sealed, over)
	}
	if isConflict(err) {
		return 0, nil
	}
	return revision, err
}

// isConflict goes by the server's codes: the client wraps them in one error for
// Update and in another for Create, but not for a Create over a deleted key.
func isConflict(err error) bool {
	refusal, ok := errors.AsType[*jetstream.APIError](err)
	return ok && (refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || refusal.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant)
}
