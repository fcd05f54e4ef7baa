package people

import (
	"errors"

	"mien/api"
	"mien/enroll"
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
