package people

import (
	"errors"
	"fmt"
	"io"

	"mien/api"
	"mien/enroll"
	"mien/internal/support/files"
)

// Backup passes on every record, unencrypted. The right to log in stays here.
func (s *Service) Backup(by string, send func(api.BackupLine) error) error {
	s.Events.Publish(api.Event{Kind: api.BackedUp, By: by})
	err := send(api.BackupLine{Format: api.BackupFormat})
	for _, entry := range s.Gallery.Roster() {
		if err != nil {
			return err
		}
		line := api.BackupLine{Name: entry.Name}
		record, _, fault := s.Gallery.Record(entry.Name)
		if fault == nil {
			line.Record, fault = record.Marshal()
		}
		if line.Fault = text(fault); !errors.Is(fault, enroll.ErrNotEnrolled) {
			err = send(line)
		}
	}
	return errors.Join(err, send(api.BackupLine{End: true}))
}

// Restore adds those people of a backup who have no record here.
func (s *Service) Restore(by string, receive func(*api.BackupLine) error) (done api.RestoreResult, err error) {
	var head api.BackupLine
	if err := receive(&head); err != nil {
		return done, api.Invalid(fmt.Errorf("the backup cannot be read: %w", err))
	} else if head.Format != api.BackupFormat {
		return done, api.Invalid(fmt.Errorf("the backup has format %d, and this mien reads format %d", head.Format, api.BackupFormat))
	}
	for end := false; !end; {
		var batch []enroll.Swap
		if batch, end, err = receiveBatch(receive); err != nil {
			return done, api.Invalid(fmt.Errorf("the backup is damaged; %d people were restored: %w", done.Restored, err))
		}
		for i, fault := range s.Gallery.Swap(batch) {
			switch {
			case fault == nil:
				done.Restored++
				s.Events.Publish(api.Event{Kind: api.Enrolled, By: by, Person: batch[i].Name, Text: "from a backup"})
			case errors.Is(fault, files.ErrChanged):
				done.Kept++
			default:
				return done, fault
			}
		}
	}
	return done, nil
}

func receiveBatch(receive func(*api.BackupLine) error) (batch []enroll.Swap, end bool, err error) {
	const size = 64
	for len(batch) < size {
		var line api.BackupLine
		switch err := receive(&line); {
		case errors.Is(err, io.EOF):
			return nil, false, errors.New("it is cut short")
		case err != nil || line.End:
			return batch, true, err
		case line.Fault != "":
			continue
		}
		name, nameErr := api.CleanName(line.Name)
		record, err := enroll.UnmarshalRecord(line.Record)
		if err = errors.Join(nameErr, err); err != nil {
			return nil, false, err
		}
		batch = append(batch, enroll.Swap{Name: name, Record: record})
	}
	return batch, false, nil
}
