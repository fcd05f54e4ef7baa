// Package cluster runs three real nats-server processes on loopback, for tests and benchmarks.
package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Cluster tells no client of its other servers, so a client reaches only those that it is given.
type Cluster struct {
	// Addresses are those for clients.
	Addresses [3]string

	program, dir string
	monitors     [3]string
	servers      [3]*exec.Cmd
}

// Start returns once JetStream is ready. Each server's config ends with extra.
func Start(program, dir, extra string) (*Cluster, error) {
	c := &Cluster{program: program, dir: dir}
	free, err := freeAddresses(9)
	if err != nil {
		return nil, err
	}
	routes := free[6:]
	copy(c.Addresses[:], free)
	copy(c.monitors[:], free[3:])
	for i := range c.servers {
		config := fmt.Sprintf("server_name: n%d\nlisten: %q\nhttp: %q\njetstream {store_dir: %q}\n"+
			"cluster {name: site, listen: %q, no_advertise: true, routes: [\"nats://%s\"]}\n%s\n",
			i, c.Addresses[i], c.monitors[i], c.path(i, "store"), routes[i], strings.Join(routes, `", "nats://`), extra)
		err = errors.Join(err, os.WriteFile(c.path(i, "conf"), []byte(config), 0o600), c.Revive(i))
	}
	if err = cmp.Or(err, c.await()); err != nil {
		c.Stop()
	}
	return c, err
}

func freeAddresses(count int) (addresses []string, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses, nil
}

func (c *Cluster) path(server int, name string) string {
	return filepath.Join(c.dir, fmt.Sprint(name, server))
}

func (c *Cluster) await() error {
	deadline := time.Now().Add(time.Minute)
	for i := 0; i < len(c.servers); time.Sleep(50 * time.Millisecond) {
		response, err := http.Get("http://" + c.monitors[i] + "/healthz")
		if err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK {
			i++
		} else if time.Now().After(deadline) {
			log, _ := os.ReadFile(c.path(i, "log"))
			return fmt.Errorf("nats-server did not get ready: %s", log)
		}
	}
	return nil
}

// URL lists all servers.
func (c *Cluster) URL() string { return "nats://" + strings.Join(c.Addresses[:], ",nats://") }

// Revive starts a server that is not running.
func (c *Cluster) Revive(server int) error {
	c.servers[server] = exec.Command(c.program, "--config", c.path(server, "conf"), "--log", c.path(server, "log"))
	return c.servers[server].Start()
}

// Kill ends a server at once.
func (c *Cluster) Kill(server int) {
	if s := c.servers[server]; s != nil && s.Process != nil {
		_, _ = s.Process.Kill(), s.Wait()
	}
}

// Stop ends all servers.
func (c *Cluster) Stop() {
	for i := range c.servers {
		c.Kill(i)
	}
}
