package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"filippo.io/age"

	"mien/api"
)

type restoreCommand struct {
	archiveFlags `embed:""`
	Removed      []string `sep:"none" placeholder:"NAME" help:"Bring this person back, though they were removed. May be repeated."`
}

func (*restoreCommand) Help() string {
	return "Whoever has a readable record here keeps it, and whoever was removed is left out. The right to log in is not in a backup: run sudo mien enroll once more."
}

func (c *restoreCommand) Run(ctx context.Context, client *api.Client, out *console) error {
	file, err := os.Open(c.File)
	if err != nil {
		return api.Invalid(err)
	}
	defer file.Close()
	plain, err := c.decrypt(file)
	if err != nil {
		return api.Invalid(fmt.Errorf("%s cannot be opened as a backup: %w", c.File, err))
	}
	done, err := client.Restore(ctx, plain, c.Removed...)
	if err != nil {
		return err
	}
	return out.print(done, func(w io.Writer) {
		fmt.Fprintf(w, "restored %d; kept %d who were here already\n", done.Restored, done.Kept)
		list := func(title string, names []string) {
			if len(names) > 0 {
				fmt.Fprintf(w, "%s: %s\n", title, strings.Join(names, ", "))
			}
		}
		list("added", done.Added)
		list("repaired", done.Repaired)
		list("left out, since they were removed (--removed NAME brings one back)", done.Removed)
		list("not in the backup, since their records were unreadable then", done.Lacking)
	})
}

// decrypt reads the file through first, so that a damaged one changes nothing.
func (c *restoreCommand) decrypt(file *os.File) (io.Reader, error) {
	passphrase, err := c.passphrase("Passphrase of the backup: ")
	if err != nil {
		return nil, err
	}
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	plain, size, err := age.DecryptReaderAt(file, info.Size(), identity)
	if err == nil {
		_, err = io.Copy(io.Discard, io.NewSectionReader(plain, 0, size))
	}
	return bufio.NewReaderSize(io.NewSectionReader(plain, 0, size), 1<<16), err
}
