package web

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"time"

	"mien/api"
)

// AddToken returns the new token with its secret, of which only a hash is kept.
func (s *Site) AddToken(name string, rights []api.Right, by string) (api.Token, error) {
	token := api.Token{Name: name, Rights: slices.Compact(slices.Sorted(slices.Values(rights))), CreatedAt: time.Now(), CreatedBy: by}
	if len(rights) == 0 || slices.ContainsFunc(rights, func(r api.Right) bool { return !slices.Contains(api.Rights, r) }) {
		return api.Token{}, api.Invalid(fmt.Errorf("a token needs one or more of the rights %q", api.Rights))
	}
	secret := rand.Text()
	if err := s.sessions.addToken(secret, token); err != nil {
		return api.Token{}, err
	}
	s.events.Publish(api.Event{Kind: api.Invited, By: by, Text: fmt.Sprintf("token %s, for %s", name, token.Rights)})
	token.Secret = secret
	return token, nil
}

// Tokens lists them, by name.
func (s *Site) Tokens() []api.Token {
	s.sessions.mu.Lock()
	defer s.sessions.mu.Unlock()
	tokens := []api.Token{}
	for _, session := range s.sessions.valid {
		if session.Token != nil {
			tokens = append(tokens, *session.Token)
		}
	}
	slices.SortFunc(tokens, func(a, b api.Token) int { return cmp.Compare(a.Name, b.Name) })
	return tokens
}

// RevokeToken ends one, even if it returns an error in saving.
func (s *Site) RevokeToken(name, by string) (api.Token, error) {
	token, err := s.sessions.removeToken(name)
	if token.Name != "" {
		s.events.Publish(api.Event{Kind: api.Revoked, By: by, Text: "token " + name})
	}
	return token, err
}

func (s *sessions) addToken(secret string, token api.Token) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.keyOfToken(token.Name) != "" {
		return api.Conflict("there is a token called %q already; revoke it first", token.Name)
	}
	add(s.valid, secret, Session{Role: api.Program, Token: &token, By: token.CreatedBy})
	err := s.save()
	if err != nil {
		delete(s.valid, hash(secret))
	}
	return err
}

func (s *sessions) removeToken(name string) (api.Token, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := s.keyOfToken(name)
	if key == "" {
		return api.Token{}, &api.Error{Message: fmt.Sprintf("there is no token called %q", name), Status: http.StatusNotFound}
	}
	token := *s.valid[key].Token
	delete(s.valid, key)
	return token, s.saveRevocation()
}

func (s *sessions) keyOfToken(name string) string {
	for key, session := range s.valid {
		if session.Token != nil && session.Token.Name == name {
			return key
		}
	}
	return ""
}
