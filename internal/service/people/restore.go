package people

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
)

// A restoration is one backup on its way in.
type restoration struct {
	*Service
	api.RestoreResult
	by       string
	removals *enroll.Removals
	// wanted are those to bring back though they were removed, until the backup has shown them.
	wanted []string
}

// Restore adds those people of a backup who have no readable record here. Of
// those who were removed, it brings back only the named ones.
func (s *Service) Restore(ctx context.Context, by string, removed []string, receive func(*api.BackupLine) error) (_ api.RestoreResult, err error) {
	r := &restoration{Service: s, by: by, wanted: removed}
	var head api.BackupLine
	if err := receive(&head); err != nil {
		return r.RestoreResult, api.Invalid(fmt.Errorf("the backup cannot be read: %w", err))
	} else if head.Format < 1 || head.Format > api.BackupFormat {
		return r.RestoreResult, api.Invalid(fmt.Errorf("the backup has format %d, and this mien reads up to format %d", head.Format, api.BackupFormat))
	}
	if r.removals, err = s.Gallery.Removals(); err != nil {
		return r.RestoreResult, fmt.Errorf("who was removed is not known: %w", err)
	}
	defer s.Faces.CatchUp(ctx)
	for end := false; !end && err == nil; {
		var batch []enroll.Swap
		if batch, end, err = r.receiveBatch(receive); err != nil {
			return r.RestoreResult, api.Invalid(fmt.Errorf("the backup is damaged; %d people were restored: %w", r.Restored, err))
		}
		err = r.store(batch)
	}
	if err == nil && len(r.wanted) > 0 {
		err = api.Invalid(fmt.Errorf("%q is not in the backup; %d people were restored", r.wanted[0], r.Restored))
	}
	return r.RestoreResult, err
}

func (r *restoration) receiveBatch(receive func(*api.BackupLine) error) (batch []enroll.Swap, end bool, err error) {
	const size = 64
	for len(batch) < size {
		var line api.BackupLine
		switch err := receive(&line); {
		case errors.Is(err, io.EOF):
			return nil, false, errors.New("it is cut short")
		case err != nil || line.End:
			return batch, true, err
		case line.Fault != "":
			r.Lacking = append(r.Lacking, line.Name)
			continue
		}
		name, nameErr := api.CleanName(line.Name)
		record, err := enroll.UnmarshalRecord(line.Record)
		if err = errors.Join(nameErr, err); err != nil {
			return nil, false, err
		}
		if swap, due := r.plan(name, record); due {
			batch = append(batch, swap)
		}
	}
	return batch, false, nil
}

func (r *restoration) plan(name string, record *enroll.Record) (swap enroll.Swap, due bool) {
	wanted := slices.Contains(r.wanted, name)
	r.wanted = slices.DeleteFunc(r.wanted, func(other string) bool { return other == name })
	here, stamp, err := r.Gallery.Record(name)
	switch removed := r.removals.Include(name, record) || r.Fleet.Revoked(name, record.ID); {
	case err == nil && !r.Fleet.Revoked(name, here.ID):
		r.Kept++
		return swap, false
	case removed && !wanted:
		r.Removed = append(r.Removed, name)
		return swap, false
	case removed: // as a new enrolment, since a revocation of the old one is for ever
		record.ID, record.CreatedAt, record.CreatedBy = rand.Text(), time.Now(), r.by
	}
	return enroll.Swap{Name: name, Record: record, Was: stamp}, true
}

func (r *restoration) store(batch []enroll.Swap) (err error) {
	for i, fault := range r.Gallery.Swap(batch) {
		switch names := &r.Added; {
		case errors.Is(fault, files.ErrChanged):
			r.Kept++
		case fault != nil:
			err = fault
		default:
			if batch[i].Was != (files.Stamp{}) {
				names = &r.Repaired
			}
			*names, r.Restored = append(*names, batch[i].Name), r.Restored+1
			r.Events.Publish(api.Event{Kind: api.Enrolled, By: r.by, Person: batch[i].Name, Text: "from a backup"})
		}
	}
	return err
}
