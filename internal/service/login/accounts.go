package login

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"mien/internal/support/watch"
)

// accountsFile changes when an account is deleted.
const accountsFile = "/etc/passwd"

// WatchAccounts prunes the rights now, and then whenever the accounts change, until the context ends.
func (r *Rights) WatchAccounts(ctx context.Context, report func(error)) error {
	folders, err := watch.New()
	if err != nil {
		return err
	}
	if err := folders.Add(filepath.Dir(accountsFile)); err != nil {
		return errors.Join(fmt.Errorf("accounts cannot be watched: %w", err), folders.Close())
	}
	report(r.Prune())
	go func() {
		defer folders.Close()
		folders.Each(ctx, func(changes watch.Changes) {
			if changes.Has(accountsFile) {
				report(r.Prune())
			}
		})
	}()
	return nil
}
