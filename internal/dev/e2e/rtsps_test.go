package e2e

import (
	"crypto/md5"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"mien/api"
	"mien/internal/dev/fixture"
)

// A cameraCertificate signs itself. Its fingerprint is as OpenSSL prints it.
type cameraCertificate struct{ file, key, fingerprint string }

// selfSigned makes one that lasts for some days; -1 has expired.
func selfSigned(t *testing.T, name, days string) cameraCertificate {
	dir := t.TempDir()
	c := cameraCertificate{file: filepath.Join(dir, "cert.pem"), key: filepath.Join(dir, "key.pem")}
	request := filepath.Join(dir, "request.pem")
	run(t, "openssl", "req", "-new", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN="+filepath.Base(dir), "-keyout", c.key, "-out", request).exits(0)
	run(t, "openssl", "x509", "-req", "-in", request, "-key", c.key, "-days", days, "-extfile", fixture.Write(filepath.Join(dir, "names"), "subjectAltName="+name), "-out", c.file).exits(0)
	_, c.fingerprint, _ = strings.Cut(strings.TrimSpace(run(t, "openssl", "x509", "-in", c.file, "-noout", "-sha256", "-fingerprint").exits(0).String()), "=")
	return c
}

func pin(fingerprint string) string { return fmt.Sprintf("tls_fingerprint = %q\n", fingerprint) }

// An rtspsServer plays a clip over TLS to whoever passes digest authentication.
type rtspsServer struct {
	url                   string
	connections, requests atomic.Int64
}

// serveRTSPS asks before, if there is one, about each request first: see negotiate.
func serveRTSPS(t *testing.T, c cameraCertificate, before func(line string) (refusal string)) *rtspsServer {
	pair := fixture.Must(tls.LoadX509KeyPair(c.file, c.key))
	listener := fixture.Must(tls.Listen("tcp", "127.0.0.1:0", &tls.Config{Certificates: []tls.Certificate{pair}}))
	t.Cleanup(func() { _ = listener.Close() })
	s := &rtspsServer{url: "rtsps://admin:secret@" + listener.Addr().String() + "/stream?channel=1"}
	refuse := func(line string, header textproto.MIMEHeader) string {
		if s.requests.Add(1); before != nil {
			return before(line)
		}
		return digest(line, header)
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			s.connections.Add(1)
			go func() {
				defer conn.Close()
				if negotiate(conn, refuse) {
					play(t.Context(), conn, talking)
				}
			}()
		}
	}()
	return s
}

// digest checks the signature over the URL of the request line, as strict servers do.
func digest(line string, header textproto.MIMEHeader) (refusal string) {
	hash := func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) }
	request := strings.Fields(line)
	if strings.Contains(header.Get("Authorization"), hash(hash("admin:camera:secret")+":once:"+hash(request[0]+":"+request[1]))) {
		return ""
	}
	return "401 Unauthorized\r\n" + `WWW-Authenticate: Digest realm="camera", nonce="once"`
}

func TestRTSPSChecksSignerNameAndDate(t *testing.T) {
	good, misnamed, expired := selfSigned(t, "IP:127.0.0.1", "1"), selfSigned(t, "DNS:camera.example", "1"), selfSigned(t, "IP:127.0.0.1", "-1")
	t.Setenv("SSL_CERT_FILE", fixture.Write(filepath.Join(t.TempDir(), "trusted.pem"), string(fixture.Read(good.file))+string(fixture.Read(misnamed.file))+string(fixture.Read(expired.file))))
	refused := map[string]cameraCertificate{"not signed by an authority": selfSigned(t, "IP:127.0.0.1", "1"), "another host name": misnamed, "expired": expired}
	config, servers := camera("good", serveRTSPS(t, good, nil).url), map[string]*rtspsServer{}
	for cause, c := range refused {
		servers[cause] = serveRTSPS(t, c, nil)
		config += camera(cause, servers[cause].url)
	}
	d := startDaemon(t, config)
	d.enroll("owner", quiet)
	d.decides(api.Match, "verify", "owner")
	for cause, c := range refused {
		_, detail, _ := strings.Cut(d.decides(api.NoCamera, "verify", "owner", "--camera", cause).Detail, "the server's certificate")
		fixture.Says(t, detail, cause, strings.TrimSpace(pin(c.fingerprint)))
		fixture.Equal(t, "requests", servers[cause].requests.Load(), 0)
	}
	d.mien("status").awaitsEnd().saysNot("secret")
	d.saysNot("secret")
}

func TestRTSPSPinAppliesAtOnce(t *testing.T) {
	own := selfSigned(t, "DNS:camera.example", "-1")
	server := serveRTSPS(t, own, nil)
	d := startDaemon(t, camera("front", server.url))
	d.enroll("owner", quiet)
	d.mien("doctor").exits(1, strings.TrimSpace(pin(own.fingerprint)), "Compare the fingerprint").saysNot("secret")

	// The door keeps the stream open.
	const door = "[[door]]\nname = 'front'\n"
	before := server.connections.Load()
	d.configure(camera("front", server.url) + pin(strings.ToLower(strings.ReplaceAll(own.fingerprint, ":", ""))) + door)
	d.awaitStatus("frames arrive", func(s api.Status) bool { return s.Cameras[0].Frames > 0 })
	fixture.Equal(t, "connections, the checked one included", server.connections.Load()-before, 1)
	d.decides(api.Match, "verify", "owner")

	d.configure(camera("front", server.url) + pin(strings.Repeat("0", 64)) + door)
	d.awaitFault("is not the pinned one")
	d.decides(api.NoCamera, "verify", "owner")
	d.saysNot("secret")
}

func TestRTSPSFollowsNoRedirect(t *testing.T) {
	own, plain := selfSigned(t, "IP:127.0.0.1", "1"), serveRTSP(t, talking, func() {})
	server := serveRTSPS(t, own, func(line string) string {
		if strings.HasPrefix(line, "DESCRIBE") {
			return "302 Moved\r\nLocation: " + plain.url()
		}
		return ""
	})
	d := startDaemon(t, camera("front", server.url)+pin(own.fingerprint))
	d.mien("enroll", "owner").exits(3, "redirects").saysNot("secret")
	fixture.Equal(t, "packets of the plain server", plain.packets.Load(), 0)
}

// One camera holds FFmpeg up, so that the other's tunnel stands open before FFmpeg enters it.
func TestRTSPSTunnelAdmitsOnlyTheDaemon(t *testing.T) {
	own, asked, resume := selfSigned(t, "IP:127.0.0.1", "1"), make(chan struct{}, 1), make(chan struct{})
	defer close(resume)
	slow := serveRTSPS(t, own, func(string) string {
		asked <- struct{}{}
		<-resume
		return "404 Not Found"
	})
	server := serveRTSPS(t, own, func(line string) string {
		if strings.Contains(line, "intruder") {
			t.Error("another process has reached the camera")
		}
		return ""
	})
	d := startDaemon(t, camera("slow", slow.url)+pin(own.fingerprint)+camera("front", server.url)+pin(own.fingerprint))
	d.mien("enroll", "owner")
	<-asked
	d.mien("enroll", "owner", "--camera", "front")
	var ports []string
	fixture.Eventually(t, "the tunnel listens", func() bool { ports = d.listens(); return len(ports) > 0 || server.requests.Load() > 0 })
	for _, port := range ports {
		if conn, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			fmt.Fprint(conn, "OPTIONS intruder RTSP/1.0\r\nCSeq: 1\r\n\r\n")
			reply, _ := io.ReadAll(io.LimitReader(conn, 1))
			fixture.Equal(t, "reply", string(reply), "")
			fixture.Check(conn.Close())
		}
	}
	resume <- struct{}{}
	fixture.Eventually(t, "FFmpeg gets through", func() bool { return server.requests.Load() > 0 })
	fixture.Eventually(t, "no port stays open", func() bool { return len(d.listens()) == 0 })
}

var listening = regexp.MustCompile(`0100007F:(\w+) 0+:0+ 0A(?: +\S+){5} +(\d+)`)

// listens returns the daemon's own ports on loopback.
func (d *daemon) listens() (ports []string) {
	process, own := fmt.Sprint("/proc/", d.command.Process.Pid), map[string]bool{}
	for _, descriptor := range fixture.Must(filepath.Glob(process + "/fd/*")) {
		target, _ := os.Readlink(descriptor)
		own[target] = true
	}
	for _, socket := range listening.FindAllStringSubmatch(string(fixture.Read(process+"/net/tcp")), -1) {
		if own["socket:["+socket[2]+"]"] {
			ports = append(ports, fmt.Sprint(fixture.Must(strconv.ParseUint(socket[1], 16, 16))))
		}
	}
	return ports
}
