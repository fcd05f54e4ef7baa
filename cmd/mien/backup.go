package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"github.com/google/renameio/v2"
	"golang.org/x/term"

	"mien/api"
	"mien/internal/support/files"
)

type archiveFlags struct {
	File           string `arg:"" type:"path" help:"The backup."`
	PassphraseFile string `type:"path" placeholder:"FILE" help:"Read the passphrase from this file instead of asking."`
}

// passphrase asks each of the questions, whose answers must agree.
func (f archiveFlags) passphrase(questions ...string) (passphrase string, err error) {
	if f.PassphraseFile != "" {
		return files.ReadSecret(f.PassphraseFile)
	}
	for i, question := range questions {
		fmt.Fprint(os.Stderr, question)
		typed, err := term.ReadPassword(int(os.Stdin.Fd()))
		if fmt.Fprintln(os.Stderr); err != nil {
			return "", errors.New("there is no terminal to ask at: give --passphrase-file")
		} else if i > 0 && string(typed) != passphrase {
			return "", errors.New("the passphrases differ")
		}
		passphrase = string(typed)
	}
	return strings.TrimSpace(passphrase), nil
}

type backupCommand struct {
	archiveFlags `embed:""`
}

func (c *backupCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	file, err := renameio.NewPendingFile(c.File, renameio.WithTempDir(filepath.Dir(c.File)), renameio.WithStaticPermissions(0o600))
	if err != nil {
		return api.Invalid(err)
	}
	defer func() { _ = file.Cleanup() }()
	encrypted, err := c.encrypt(file)
	if err != nil {
		return api.Invalid(err)
	}
	var saved struct {
		People int `json:"people"`
	}
	var unreadable error
	err = client.Backup(ctx, func(line api.BackupLine) error {
		if line.Fault != "" {
			unreadable = errors.Join(unreadable, fmt.Errorf("the backup lacks %s: %s", line.Name, line.Fault))
		} else if line.Record != nil {
			saved.People++
		}
		return json.NewEncoder(encrypted).Encode(line)
	})
	if err = errors.Join(err, encrypted.Close()); err != nil {
		return err
	}
	// The file that is there may hold the last good copy of them.
	if _, err := os.Stat(c.File); err == nil && unreadable != nil {
		return fmt.Errorf("%s was left as it is, since %w", c.File, unreadable)
	} else if err == nil && saved.People == 0 {
		return api.Conflict("%s was left as it is, since nobody is enrolled", c.File)
	}
	if err := errors.Join(file.CloseAtomicallyReplace(), unreadable); err != nil {
		return err
	}
	return out.print(saved, func(w io.Writer) { fmt.Fprintf(w, "backed up to %s (people: %d)\n", c.File, saved.People) })
}

func (c *backupCommand) encrypt(file io.Writer) (io.WriteCloser, error) {
	passphrase, err := c.passphrase("Passphrase for the backup: ", "Once more: ")
	if err != nil {
		return nil, err
	}
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	return age.Encrypt(file, recipient)
}
