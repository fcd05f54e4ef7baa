package web

import (
	"context"
	"embed"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"mien/api"
)

//go:embed page
var page embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// handler takes a credential only from a header. A cookie would also go to
// every other server on this host, and with requests that other sites cause.
func (s *Site) handler(calls http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", http.RedirectHandler("/admin", http.StatusFound))
	mux.Handle("GET /page/{file}", http.FileServerFS(page))
	for _, view := range []string{"admin", "kiosk", "join"} {
		mux.HandleFunc("GET /"+view, func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, page, "page/"+view+".html") })
	}
	mux.HandleFunc("GET /kiosk/texts", func(w http.ResponseWriter, _ *http.Request) { reply(w, http.StatusOK, s.wording.Load()) })
	mux.HandleFunc("POST /session", s.signIn)
	mux.Handle("DELETE /session", s.SignedIn(http.HandlerFunc(s.signOut)))
	mux.Handle("/v1/", s.SignedIn(calls))
	guarded := http.NewCrossOriginProtection().Handler(mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": policy, "Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin",
			"X-Content-Type-Options": "nosniff", "Referrer-Policy": "no-referrer", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		if r.ContentLength != 0 { // whoever may send much gets longer later
			_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(5 * time.Second))
		}
		guarded.ServeHTTP(w, r)
	})
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

func refuse(w http.ResponseWriter, status int, why string) {
	reply(w, status, api.Error{Message: why, Status: status})
}

func (s *Site) signIn(w http.ResponseWriter, r *http.Request) {
	if token, session, err := s.sessions.redeem(bearer(r), r.Header.Get("Mien-Nonce")); token == "" {
		refuse(w, http.StatusUnauthorized, err.Error())
	} else {
		s.events.SetFault(sessionsFault, err)
		reply(w, http.StatusOK, map[string]string{"token": token, "door": session.Door})
	}
}

func (s *Site) signOut(w http.ResponseWriter, r *http.Request) {
	reply(w, http.StatusOK, struct{}{})
	s.End(r)
}

// End ends the session behind a call.
func (s *Site) End(r *http.Request) { s.events.SetFault(sessionsFault, s.sessions.end(bearer(r))) }

type sessionKey struct{}

// SessionOf returns the session behind a call that the site has let through.
func SessionOf(r *http.Request) Session { return r.Context().Value(sessionKey{}).(Session) }

// SignedIn lets only the calls through that have a valid bearer token.
func (s *Site) SignedIn(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session, lasts, valid := s.sessions.find(bearer(r))
		if !valid {
			refuse(w, http.StatusUnauthorized, "sign in with a link from mien web, or with a token from mien token add")
			return
		}
		ctx, cancel := context.WithCancel(context.WithValue(r.Context(), sessionKey{}, session))
		defer cancel()
		defer context.AfterFunc(lasts, cancel)()
		if !session.Expires.IsZero() {
			defer time.AfterFunc(time.Until(session.Expires), cancel).Stop()
		}
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}
