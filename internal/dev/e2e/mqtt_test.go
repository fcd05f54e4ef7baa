package e2e

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"mien/internal/dev/fixture"
)

func freePort() int {
	listener := fixture.Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

func awaitPort(t *testing.T, port int) {
	t.Helper()
	fixture.Eventually(t, fmt.Sprint("port ", port, " is open"), func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
		return err == nil && conn.Close() == nil
	})
}

// certificate returns the files of one that is its own authority, for 127.0.0.1.
func certificate(t *testing.T) (cert, key string) {
	t.Helper()
	dir := t.TempDir()
	cert, key = filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")
	run(t, "openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=test",
		"-addext", "subjectAltName=IP:127.0.0.1", "-out", cert, "-keyout", key).exits(0)
	return cert, key
}

// A broker is a mosquitto that wants TLS and a password, and keeps all that it can over a restart.
type broker struct {
	*process
	dir, cert string
	port      int
}

// startBroker takes the lines of the ACL for mien's account, or none to allow everything.
func startBroker(t *testing.T, acl ...string) *broker {
	t.Helper()
	cert, key := certificate(t)
	b := &broker{dir: t.TempDir(), cert: cert, port: freePort()}
	run(t, "mosquitto_passwd", "-c", "-b", b.file("passwords"), "door", "hunter2").exits(0)
	run(t, "mosquitto_passwd", "-b", b.file("passwords"), "assistant", "hunter2").exits(0)
	if acl == nil {
		acl = []string{"topic #"}
	}
	b.allow(acl...)
	fixture.Write(b.file("password"), "hunter2\r\n")
	fixture.Write(b.file("conf"), fmt.Sprintf("user root\npersistence true\npersistence_location %s/\npassword_file %s\nacl_file %s\nlistener %d 127.0.0.1\ncertfile %s\nkeyfile %s\n",
		b.dir, b.file("passwords"), b.file("acl"), b.port, cert, key))
	b.start(t)
	return b
}

func (b *broker) file(name string) string { return filepath.Join(b.dir, name) }

// allow applies from the next start.
func (b *broker) allow(acl ...string) {
	fixture.Write(b.file("acl"), "user assistant\ntopic #\nuser door\n"+strings.Join(acl, "\n")+"\n")
}

func (b *broker) start(t *testing.T) {
	t.Helper()
	b.process = run(t, "/usr/sbin/mosquitto", "-c", b.file("conf"))
	awaitPort(t, b.port)
}

func (b *broker) config() string {
	return fmt.Sprintf("[mqtt]\nurl = 'mqtts://127.0.0.1:%d'\nusername = 'door'\npassword_file = %q\ntls_ca = %q\ntopic = 'house'\n", b.port, b.file("password"), b.cert)
}

func (b *broker) client(name string, args ...string) *process {
	return run(b.t, name, append(args, "-h", "127.0.0.1", "-p", fmt.Sprint(b.port), "--cafile", b.cert, "-u", "assistant", "-P", "hunter2")...)
}

// subscribe has a lasting session, for which the broker queues whatever it may.
func (b *broker) subscribe() *process {
	b.t.Helper()
	b.client("mosquitto_pub", "-r", "-t", "test", "-m", "subscribed").exits(0)
	subscriber := b.client("mosquitto_sub", "-v", "-t", "#", "-q", "1", "-c", "-i", "assistant")
	subscriber.awaits("subscribed")
	return subscriber
}

const grantedEvent = `"event_type":"granted"`

func TestNoGrantIsReplayedOrQueuedForTheBroker(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	subscriber := b.subscribe()
	d := startDaemon(t, camera("front", talking)+b.config()+"[[door]]\nname = 'a/#'\nallow = ['owner']\nliveness = 'passive'\n")
	d.enroll("owner", quiet)
	subscriber.awaits(grantedEvent)
	fixture.Says(t, subscriber, "house/a_2f_23/event {", "house/availability online", "homeassistant/event/house_a_2f_23/config")
	b.client("mosquitto_pub", "-t", "homeassistant/status", "-m", "online").exits(0)
	subscriber.awaitsTimes("homeassistant/event/", 2)

	subscriber.signal(syscall.SIGTERM)
	d.mien("verify", "owner", "--door", "a/#").exits(0)
	b.signal(syscall.SIGTERM)
	d.awaitFault("mqtt: ")
	d.mien("verify", "owner", "--door", "a/#").exits(0)
	b.start(t)
	subscriber = b.subscribe()
	d.awaitStatus("the broker is back", faultless)
	d.stop()
	fixture.Eventually(t, "it is offline", func() bool { return strings.HasSuffix(subscriber.String(), "house/availability offline\n") })
	subscriber.saysNot(grantedEvent)
	d.saysNot("hunter2")
}

func TestAWrongPasswordOrAuthorityIsAFault(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	other, _ := certificate(t)
	d := startDaemon(t, strings.Replace(b.config(), b.cert, other, 1))
	d.awaitFault("certificate")
	fixture.Check(os.WriteFile(b.file("password"), []byte("guess"), 0o600))
	d.configure(b.config())
	d.awaitFault("denied connect")
}
