package camera

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"mien/config"
)

// handshake secures a connection, and checks the server's certificate: against
// the pin if there is one, and else by the system's authorities and the host's name.
func handshake(conn net.Conn, host string, pin config.Fingerprint) (*tls.Conn, error) {
	settings := &tls.Config{ServerName: host, CipherSuites: cipherSuites()}
	if pin != "" {
		settings.InsecureSkipVerify = true // VerifyConnection stands in
		settings.VerifyConnection = func(state tls.ConnectionState) error {
			if fingerprint(state.PeerCertificates[0]).Digits() != pin.Digits() {
				return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: errNotPinned}
			}
			return nil
		}
	}
	secured := tls.Client(conn, settings)
	_ = conn.SetDeadline(time.Now().Add(streamPatience))
	err := secured.Handshake()
	if refusal, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("%w %s. If it is the camera's own, pin it: set tls_fingerprint = %q under this [[camera]] in the config",
			config.ErrCertificate, distrust(refusal.Err), fingerprint(refusal.UnverifiedCertificates[0]))
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok {
		err = failure.Err // without the address
	}
	if err != nil {
		return nil, fmt.Errorf("the TLS handshake failed; the port must be that of RTSP over TLS 1.2 or later: %w", err)
	}
	return secured, conn.SetDeadline(time.Time{})
}

// cipherSuites adds RSA key exchange to Go's choice, since older cameras know no other.
func cipherSuites() []uint16 {
	suites := []uint16{tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA}
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return suites
}

var errNotPinned = errors.New("is not the pinned one")

func fingerprint(certificate *x509.Certificate) config.Fingerprint {
	return config.Fingerprint(strings.ReplaceAll(fmt.Sprintf("% X", sha256.Sum256(certificate.Raw)), " ", ":"))
}

// distrust says what is wrong with a certificate. It leaves the host out, as unreachable does.
func distrust(err error) string {
	if errors.Is(err, errNotPinned) {
		return err.Error()
	}
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "is for another host name"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "has expired, or is not valid yet"
	}
	return "is not signed by an authority that this machine trusts"
}
