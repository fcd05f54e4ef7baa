package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"
	"time"

	"mien/api"
	"mien/internal/support/files"
)

const (
	linkLife  = 10 * time.Minute
	adminLife = 12 * time.Hour // the other roles are for machines, and last until they are revoked

	sessionsFormat = 1
)

// A Session is what a credential stands for.
type Session struct {
	Role api.Role `json:"role"`
	// By is the account that asked for it.
	By      string    `json:"by"`
	Expires time.Time `json:"expires,omitzero"`
}

func (s Session) expired() bool { return !s.Expires.IsZero() && time.Now().After(s.Expires) }

// sessions keeps only the hashes of tokens. It is safe for concurrent use.
type sessions struct {
	path string

	mu           sync.Mutex
	links, valid map[string]Session
	// era ends when all are revoked.
	era    context.Context
	endEra context.CancelFunc
}

type savedSessions struct {
	Format   int                `json:"format"`
	Sessions map[string]Session `json:"sessions"`
}

// openSessions is usable after an error too, with nobody signed in.
func openSessions(path string) (*sessions, error) {
	s := &sessions{path: path, links: map[string]Session{}, valid: map[string]Session{}}
	s.era, s.endEra = context.WithCancel(context.Background())
	var saved savedSessions
	if err := files.ReadJSON(path, sessionsFormat, &saved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	maps.Copy(s.valid, saved.Sessions)
	return s, nil
}

func hash(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

func add(to map[string]Session, session Session) (token string) {
	maps.DeleteFunc(to, func(_ string, s Session) bool { return s.expired() })
	token = rand.Text()
	to[hash(token)] = session
	return token
}

func (s *sessions) save() error {
	return files.WriteJSON(s.path, savedSessions{sessionsFormat, s.valid})
}

// invite returns a token that is good for one session.
func (s *sessions) invite(role api.Role, by string) (link string, expires time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	expires = time.Now().Add(linkLife)
	return add(s.links, Session{role, by, expires}), expires
}

var errNoLink = errors.New("this link has been used, or has expired; get another with: mien web")

func (s *sessions) redeem(link string) (token string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	session, known := s.links[hash(link)]
	if delete(s.links, hash(link)); !known || session.expired() {
		return "", errNoLink
	}
	if session.Expires = (time.Time{}); session.Role == api.Admin {
		session.Expires = time.Now().Add(adminLife)
	}
	return add(s.valid, session), s.save()
}

// find returns a token's session, and the era that it belongs to.
func (s *sessions) find(token string) (session Session, era context.Context, valid bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	session, valid = s.valid[hash(token)]
	return session, s.era, valid && !session.expired()
}

func (s *sessions) end(token string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.valid, hash(token))
	return s.save()
}

func (s *sessions) revokeAll() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.links)
	clear(s.valid)
	s.endEra()
	s.era, s.endEra = context.WithCancel(context.Background())
	return s.save()
}
