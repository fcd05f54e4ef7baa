package config

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strings"

	"mien/internal/support/files"
)

// TLS names the PEM files of one end of a connection.
type TLS struct {
	// CA replaces the system's authorities.
	CA   string `toml:"tls_ca"`
	Cert string `toml:"tls_cert"`
	Key  string `toml:"tls_key"`
}

// Load reads the files.
func (t TLS) Load() (*tls.Config, error) {
	c := new(tls.Config)
	if t.CA != "" {
		authorities, err := os.ReadFile(t.CA)
		if err != nil {
			return nil, err
		}
		if c.RootCAs = x509.NewCertPool(); !c.RootCAs.AppendCertsFromPEM(authorities) {
			return nil, fmt.Errorf("%s holds no certificate", t.CA)
		}
	}
	if t.Cert != "" {
		pair, err := tls.LoadX509KeyPair(t.Cert, t.Key)
		if err != nil {
			return nil, fmt.Errorf("%s and its key: %w", t.Cert, err)
		}
		c.Certificates = []tls.Certificate{pair}
	}
	return c, nil
}

// An Account signs in to a server, unless its URL holds a user.
type Account struct {
	Username     string `toml:"username"`
	PasswordFile string `toml:"password_file"`
}

// Password is empty if there is no file.
func (a Account) Password() (string, error) {
	if a.PasswordFile == "" {
		return "", nil
	}
	return files.ReadSecret(a.PasswordFile)
}

// MQTT is the broker that doors report to.
type MQTT struct {
	URL string `toml:"url"`
	Account
	// Topic is what all of this daemon's topics start with.
	Topic string `toml:"topic"`
	// Commands lets whoever may publish to the broker open and hold the doors.
	Commands bool `toml:"commands"`
	TLS
}

// Web is where the kiosk and admin pages are served.
type Web struct {
	Listen string `toml:"listen"`
	// URL is how browsers reach it, if that is not plain from Listen.
	URL string `toml:"url"`
	// KioskTexts is a file that replaces the kiosk's English.
	KioskTexts string `toml:"kiosk_texts"`
	TLS
}

// NeedsNetwork reports whether anything in the config goes beyond the socket.
func (c *Config) NeedsNetwork() bool {
	return c.MQTT != nil || c.Web != nil || c.Fleet != nil || slices.ContainsFunc(c.Cameras, Camera.IsStream) ||
		slices.ContainsFunc(c.Doors, func(d Door) bool { return d.Webhook != nil })
}

// HoldsSecrets reports whether a URL in the config seems to hold a password.
func (c *Config) HoldsSecrets() bool {
	return c.MQTT != nil && strings.Contains(c.MQTT.URL, "@") || c.Fleet != nil && strings.Contains(c.Fleet.URL, "@") ||
		slices.ContainsFunc(c.Cameras, func(c Camera) bool {
			return c.IsStream() && strings.ContainsAny(c.Source, "@=") || strings.Contains(c.Pipeline(), "@")
		})
}

// server does not repeat the URL, which may hold a password.
func (check *checker) server(key, text string, schemes ...string) {
	u, err := url.Parse(text)
	check.require(err == nil && slices.Contains(schemes, u.Scheme) && u.Hostname() != "" && !strings.Contains(u.Path+u.RawQuery+u.Fragment, "@"),
		key, "it must be a URL that starts with %s://", strings.Join(schemes, ":// or "))
}

func (check *checker) tls(table string, t TLS) {
	check.optionalFile(table+"tls_ca", t.CA)
	if t.Cert != "" || t.Key != "" {
		check.file(table+"tls_cert", t.Cert)
		check.file(table+"tls_key", t.Key)
	}
}

func (check *checker) mqtt(m *MQTT) {
	check.server("mqtt.url", m.URL, "mqtt", "mqtts")
	check.require(m.TLS == TLS{} || strings.HasPrefix(m.URL, "mqtts:"), "mqtt.url", "with TLS files it must start with mqtts://")
	check.require(!strings.ContainsAny(m.Topic, "#+$\x00"), "mqtt.topic", "it must hold none of # + $")
	check.optionalFile("mqtt.password_file", m.PasswordFile)
	check.tls("mqtt.", m.TLS)
}

func (check *checker) web(w *Web) {
	host, _, err := net.SplitHostPort(w.Listen)
	address, _ := netip.ParseAddr(host)
	check.require(err == nil, "web.listen", `%q is not an address such as "127.0.0.1:8465"`, w.Listen)
	check.require(err != nil || address.IsLoopback() || host == "localhost" || w.Cert != "", "web.listen", "off loopback, the page needs tls_cert and tls_key")
	check.require(w.CA == "", "web.tls_ca", "the page does not check its clients' certificates")
	check.tls("web.", w.TLS)
	check.optionalFile("web.kiosk_texts", w.KioskTexts)
	if w.URL != "" {
		check.server("web.url", w.URL, "https")
	}
}
