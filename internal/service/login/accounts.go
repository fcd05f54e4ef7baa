package login

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"mien/internal/support/watch"
)

// accounts are those of the machine's own file, and of any directory such as LDAP.
type accounts struct {
	file   string
	lookup func(name string) (*user.User, error)
}

func (a accounts) uid(name string) (string, error) {
	account, err := a.lookup(name)
	if _, unknown := errors.AsType[user.UnknownUserError](err); err != nil && !unknown {
		return "", fmt.Errorf("the account %s cannot be looked up: %w", name, err)
	} else if unknown || account.Username != name {
		return "", fmt.Errorf("there is no account called %s on this machine", name)
	}
	return account.Uid, nil
}

// local returns the names in the machine's own file.
func (a accounts) local() (map[string]bool, error) {
	text, err := os.ReadFile(a.file)
	names := map[string]bool{}
	for line := range strings.Lines(string(text)) {
		name, _, _ := strings.Cut(line, ":")
		names[name] = true
	}
	if err == nil && !names["root"] {
		err = fmt.Errorf("%s is not whole", a.file)
	}
	return names, err
}

// WatchAccounts prunes the rights now, and then whenever the accounts change, until the context ends.
func (r *Rights) WatchAccounts(ctx context.Context, report func(error)) error {
	folders, err := watch.New()
	if err != nil {
		return err
	}
	if err := folders.Add(filepath.Dir(r.accounts.file)); err != nil {
		return errors.Join(fmt.Errorf("accounts cannot be watched: %w", err), folders.Close())
	}
	report(r.Prune())
	go func() {
		defer folders.Close()
		folders.Each(ctx, func(changes watch.Changes) {
			if changes.Has(r.accounts.file) {
				report(r.Prune())
			}
		})
	}()
	return nil
}
