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
	linkLife       = 10 * time.Minute
	invitationLife = 7 * 24 * time.Hour
	adminLife      = 12 * time.Hour // the other roles are for machines, and last until they are revoked

	// A mien that knows only format 1 would let a bound kiosk see every door.
	sessionsFormat = 2
	// A nonce must be as hard to guess as a token.
	shortestNonce = 26
)

// A Session is what a credential stands for.
type Session struct {
	Role api.Role `json:"role"`
	// Door is the name of the only one that a kiosk sees, if it is bound to one.
	Door string `json:"door,omitempty"`
	// Person is whom an invitation is for.
	Person string `json:"person,omitempty"`
	// Token is set for the role Program, without its secret.
	Token *api.Token `json:"token,omitempty"`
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
	// lives has a context for each session that has been used, which ends with it.
	lives map[string]life
	// unsaved is the first error since the file was last up to date.
	unsaved error
}

type life struct {
	context.Context
	end context.CancelFunc
}

type savedSessions struct {
	Format   int                `json:"format"`
	Sessions map[string]Session `json:"sessions"`
	Links    map[string]Session `json:"links,omitempty"`
}

// openSessions is usable after an error too, with nobody signed in.
func openSessions(path string) (*sessions, error) {
	s := &sessions{path: path, links: map[string]Session{}, valid: map[string]Session{}, lives: map[string]life{}}
	var saved savedSessions
	if err := files.ReadJSON(path, sessionsFormat, &saved); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	maps.Copy(s.valid, saved.Sessions)
	maps.Copy(s.links, saved.Links)
	return s, nil
}

func hash(token string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(token))) }

func add(to map[string]Session, token string, session Session) {
	maps.DeleteFunc(to, func(_ string, s Session) bool { return s.expired() })
	to[hash(token)] = session
}

// save also ends the calls of each session that has gone.
func (s *sessions) save() error {
	for key, life := range s.lives {
		if _, valid := s.valid[key]; !valid {
			life.end()
			delete(s.lives, key)
		}
	}
	if err := files.WriteJSON(s.path, savedSessions{sessionsFormat, s.valid, s.links}); err == nil || s.unsaved == nil {
		s.unsaved = err
	}
	return s.unsaved
}

// retrySave keeps a restart from bringing back a credential that was revoked while the disk was full.
func (s *sessions) retrySave() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unsaved == nil {
		return nil
	}
	return s.save()
}

// saveRevocation says in its error that the credential has ended all the same.
func (s *sessions) saveRevocation() error {
	if err := s.save(); err != nil {
		return fmt.Errorf("it is revoked, but until the disk takes the change a restart would undo that: %w", err)
	}
	return nil
}

// invite returns a token that is good for one session. It is good after an error in saving too.
func (s *sessions) invite(request api.LinkRequest, by string) (link string, expires time.Time, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	link, expires = rand.Text(), time.Now().Add(linkLife)
	if request.Role == api.Joiner {
		expires = time.Now().Add(invitationLife)
	}
	add(s.links, link, Session{Role: request.Role, Door: request.Door, Person: request.Person, By: by, Expires: expires})
	return link, expires, s.save()
}

var errNoLink = errors.New("this link has been used, or has expired; get another with: mien web")

// redeem makes the token from the link and the browser's secret nonce. So a browser
// whose reply was lost gets the same token again, and nobody else gets any.
func (s *sessions) redeem(link, nonce string) (token string, session Session, err error) {
	if len(nonce) < shortestNonce {
		nonce = rand.Text()
	}
	token = hash(link + " " + nonce)
	s.mu.Lock()
	defer s.mu.Unlock()
	if session, redeemed := s.valid[hash(token)]; redeemed && !session.expired() {
		return token, session, s.save()
	}
	session, known := s.links[hash(link)]
	if delete(s.links, hash(link)); !known || session.expired() {
		return "", Session{}, errNoLink
	}
	switch session.Role {
	case api.Admin:
		session.Expires = time.Now().Add(adminLife)
	case api.Joiner: // which ends when its link would have
	default:
		session.Expires = time.Time{}
	}
	add(s.valid, token, session)
	return token, session, s.save()
}

// find returns a token's session, and a context that ends when that does.
func (s *sessions) find(token string) (session Session, lasts context.Context, valid bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := hash(token)
	if session, valid = s.valid[key]; !valid || session.expired() {
		return session, nil, false
	}
	if _, used := s.lives[key]; !used {
		ctx, end := context.WithCancel(context.Background())
		s.lives[key] = life{ctx, end}
	}
	return session, s.lives[key], true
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
	return s.saveRevocation()
}
