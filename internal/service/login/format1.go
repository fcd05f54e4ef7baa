package login

import (
	"crypto/sha256"
	"fmt"

	"mien/enroll"
)

// migrated names one by one the faces that a right of format 1 was for. It has
// to run before the record's embeddings are rebuilt, since that format's digest covers them.
func (r *Rights) migrated(name string, held right) right {
	if held.Format1 == "" {
		return held
	}
	if record, _, err := r.records.Record(name); err == nil && format1Digest(record) == held.Format1 {
		for _, sample := range record.Samples {
			held.Samples = append(held.Samples, sample.Digest(record.ID))
		}
		held.Format1 = ""
	}
	return held
}

func format1Digest(record *enroll.Record) string {
	hash := sha256.New()
	hash.Write([]byte(record.ID))
	for _, sample := range record.Samples {
		hash.Write(sample.Crop)
		hash.Write(sample.Format1Embedding)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}
