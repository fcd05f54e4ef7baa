package bench

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"

	"mien/capture/bundle"
	"mien/enroll"
	"mien/realtime"
)

// AddCrowd adds synthetic people to a state folder. Each has the crops and templates of one record, a drawn embedding and a badge.
func AddCrowd(state string, people int, record *enroll.Record, calibration *bundle.Calibration) error {
	vault, err := enroll.OpenVault(filepath.Join(state, "key"), state)
	if err = errors.Join(err, os.MkdirAll(filepath.Join(state, enroll.PeopleDir), 0o700)); err != nil {
		return err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for i := range people {
		embedding := realtime.DrawStranger(calibration, rng)
		for j := range record.Samples {
			record.Samples[j].Embedding = embedding
		}
		name := fmt.Sprint("synthetic", i)
		record.ID, record.Badge = name, fmt.Sprint(1+i)
		sealed, err := vault.SealRecord(name, record)
		if err = errors.Join(err, os.WriteFile(recordFile(state, name), sealed, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bench) crowd(people int) (state string, err error) { return b.crowdOf(b.Other, people) }

// crowdOf returns a new state folder, whose people have the face in some footage.
func (b *Bench) crowdOf(footage string, people int) (state string, err error) {
	record, err := b.record(footage)
	if err != nil {
		return "", err
	}
	if state, err = os.MkdirTemp(b.scratch, ""); err != nil {
		return "", err
	}
	return state, AddCrowd(state, people, record, &b.Lab.Models.Recogniser.Bundle().Calibration)
}

func recordFile(state, name string) string {
	return filepath.Join(state, enroll.PeopleDir, name+".mien")
}
