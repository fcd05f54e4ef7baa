package enroll

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"mien/internal/support/files"
	"mien/internal/support/parallel"
)

// An index saves the roster, so that a start need not read every record. It is
// only a cache: an entry counts while its file's stamp is unchanged. It comes in
// shards, so that a change rewrites little.
type index struct {
	dir   string
	vault *Vault
}

const (
	shards       = 64
	maxShardSize = 64 << 20
	indexLabel   = "index"
)

func shardOf(name string) int { return int(crc32.ChecksumIEEE([]byte(name)) % shards) }

func (x index) path(shard int) string { return filepath.Join(x.dir, fmt.Sprintf("%02d", shard)) }

// load returns what can be read, and deletes the rest.
func (x index) load() Roster {
	saved := slices.Concat(parallel.Map(make([]struct{}, shards), func(shard int, _ struct{}) (entries []*Entry) {
		sealed, err := files.Read(x.path(shard), maxShardSize)
		if err != nil || x.vault.Open(indexLabel, sealed, &entries) != nil {
			_ = os.Remove(x.path(shard))
			return nil
		}
		return entries
	})...)
	byName := make(map[string]*Entry, len(saved))
	for _, entry := range saved {
		byName[entry.Name] = entry
	}
	return Roster{}.with(byName)
}

// save rewrites the shards of the names that changed.
func (x index) save(roster Roster, changes map[string]*Entry) (err error) {
	stale := map[int][]*Entry{}
	for name := range changes {
		stale[shardOf(name)] = nil
	}
	for _, entry := range roster {
		shard := shardOf(entry.Name)
		if entries, ok := stale[shard]; ok && entry.Fault == nil {
			stale[shard] = append(entries, entry)
		}
	}
	for shard, entries := range stale {
		err = errors.Join(err, x.saveShard(shard, entries))
	}
	return err
}

// saveShard removes first, so that even on a full disk nothing stays of a removed person.
func (x index) saveShard(shard int, entries []*Entry) error {
	if err := os.Remove(x.path(shard)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(entries) == 0 {
		return nil
	}
	sealed, err := x.vault.Seal(indexLabel, entries)
	if err != nil {
		return err
	}
	return os.WriteFile(x.path(shard), sealed, 0o600) // a torn one fails to open, and is rebuilt
}
