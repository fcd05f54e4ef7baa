package fleet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/parallel"
)

// reconcile settles some people, and gives the bucket what it lacks of them.
func (r *replica) reconcile(ctx context.Context, b *bucket, remotes []remote) error {
	var news []*step
	for _, s := range r.apply(remotes) {
		if s.theirs.legible == whole {
			if s.damage == nil || s.Record != nil {
				r.setLocal(s.Name, detailsOf(s.Record))
			}
			r.setIllegible(b.key(s.Name), s.Name, false)
		}
		switch {
		case s.isNews():
			news = append(news, s)
		case s.theirs.revision == 0: // nothing to say, on either side
			r.setLocal(s.Name, enroll.Details{})
			delete(r.People, s.Name)
		default:
			r.setAgreed(s.Name, s.theirs.revision)
		}
	}
	revisions, err := parallel.Try(news, func(_ int, s *step) (uint64, error) { return b.put(ctx, b.key(s.Name), s.person, s.theirs.revision) })
	for i, revision := range revisions {
		if r.setAgreed(news[i].Name, revision); revision != 0 {
			r.setIllegible(b.key(news[i].Name), news[i].Name, false)
		}
	}
	return err
}

// isNews reports whether the bucket's entry has to be replaced. A record that cannot be read
// yields only to a removal, and only if no tombstone is lost by that.
func (s *step) isNews() bool {
	switch s.theirs.legible {
	case opaque:
		return false
	case tombstonesOnly:
		return s.Record == nil && !s.outdated && len(s.Revoked) > len(s.theirs.Revoked)
	}
	return !s.same(s.theirs.person)
}

// sendable lists the unsent who can be settled now, revocations first.
func (r *replica) sendable() []string {
	names := r.unsent()
	if r.folderFault != nil { // no record could be stored
		names = slices.DeleteFunc(names, func(name string) bool { return r.People[name].ID != "" })
	}
	slices.SortFunc(names, func(a, b string) int { return len(r.People[a].ID) - len(r.People[b].ID) })
	return names
}

// send compares one batch of people with the bucket: it gets what it lacks, and gives back what this door has lost.
func (r *replica) send(ctx context.Context, b *bucket) error {
	names := r.sendable()
	names = names[:min(len(names), batchSize)]
	updates, err := parallel.Try(names, func(_ int, name string) (update, error) { return b.get(ctx, b.key(name)) })
	if err != nil {
		return err
	}
	remotes := make([]remote, len(names))
	for i, u := range updates {
		remotes[i], _ = b.open(u)
		if remotes[i].Name = names[i]; remotes[i].legible != whole {
			r.setIllegible(u.key, names[i], true)
		}
	}
	return r.reconcile(ctx, b, remotes)
}

// receive takes in updates of the bucket. Whoever cannot be settled counts as unsent, and is fetched again.
// An update from before this door's own counts too: a cluster of nats-server 2.9 lets two writers replace the same revision.
func (r *replica) receive(ctx context.Context, b *bucket, updates []update) error {
	latest := map[string]remote{}
	for _, u := range updates {
		if u.key == idKey || u.key == ordersKey {
			continue
		}
		theirs, forged := b.open(u)
		if forged {
			r.publish(api.Event{Kind: api.Faulted, Text: "fleet: " + u.key + " in the bucket is ignored: it is damaged, or no door has sealed it"})
		}
		if theirs.Name == "" {
			theirs.Name = r.nameOf(b.site, u.key)
		}
		_, wasIllegible := r.Illegible[u.key]
		if theirs.Name == "" {
			r.setIllegible(u.key, "", theirs.legible != whole)
		} else if wasIllegible || r.of(theirs.Name).Agreed != theirs.revision {
			if latest[theirs.Name] = theirs; theirs.legible != whole {
				r.setIllegible(u.key, theirs.Name, true)
			}
		}
	}
	return r.reconcile(ctx, b, slices.Collect(maps.Values(latest)))
}

// reread tries the illegible entries again, since mien may have been upgraded.
func (r *replica) reread(ctx context.Context, b *bucket) error {
	for keys := range slices.Chunk(slices.Collect(maps.Keys(r.Illegible)), batchSize) {
		updates, err := parallel.Try(keys, func(_ int, key string) (update, error) { return b.get(ctx, key) })
		if err == nil {
			err = r.receive(ctx, b, updates)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *replica) formatFault() error {
	if len(r.Illegible) == 0 {
		return nil
	}
	var names []string
	for key, name := range r.Illegible {
		names = append(names, cmp.Or(name, key))
	}
	slices.Sort(names)
	return fmt.Errorf("this mien cannot read %d of the bucket's entries, such as %s; it denies those people, and everybody after max_stale: upgrade it",
		len(names), strings.Join(names[:min(len(names), 3)], ", "))
}

func (r *replica) nameOf(s site, key string) string {
	for name := range r.People {
		if s.key(name) == key {
			return name
		}
	}
	return ""
}
