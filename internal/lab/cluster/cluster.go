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
	// cables holds the one by which each server dials each other, if the cluster can be partitioned.
	cables map[[2]int]*Cable
}

// Start returns once JetStream is ready. Each server's config ends with extra.
func Start(program, dir, extra string) (*Cluster, error) {
	return (&Cluster{program: program, dir: dir}).start(extra)
}

// StartPartitionable is Start with cables between the servers, for Isolate.
func StartPartitionable(program, dir, extra string) (*Cluster, error) {
	return (&Cluster{program: program, dir: dir, cables: map[[2]int]*Cable{}}).start(extra)
}

func (c *Cluster) start(extra string) (*Cluster, error) {
	free, release, err := reserve(9)
	if err != nil {
		return nil, err
	}
	routes := free[6:]
	copy(c.Addresses[:], free)
	copy(c.monitors[:], free[3:])
	for i := range c.servers {
		peers, fault := c.routing(i, routes)
		config := fmt.Sprintf("server_name: n%d\nlisten: %q\nhttp: %q\njetstream {store_dir: %q}\n"+
			"cluster {name: site, listen: %q, no_advertise: true, %s}\n%s\n",
			i, c.Addresses[i], c.monitors[i], c.path(i, "store"), routes[i], peers, extra)
		err = errors.Join(err, fault, os.WriteFile(c.path(i, "conf"), []byte(config), 0o600))
	}
	release() // only now, or a cable could take one of the ports
	for i := range c.servers {
		err = errors.Join(err, c.Revive(i))
	}
	if err = cmp.Or(err, c.await()); err != nil {
		c.Stop()
	}
	return c, err
}

// routing returns the settings by which a server reaches the others.
func (c *Cluster) routing(server int, routes []string) (string, error) {
	if c.cables == nil {
		return fmt.Sprintf(`routes: ["nats://%s"]`, strings.Join(routes, `", "nats://`)), nil
	}
	var others []string
	for other, route := range routes {
		cable, err := NewCable(route)
		if err != nil {
			return "", err
		}
		if c.cables[[2]int{server, other}] = cable; other != server {
			others = append(others, cable.URL())
		}
	}
	// Servers tell each other of further routes. The one that is advertised is cut, so none gets round the cables.
	deadEnd := c.cables[[2]int{server, server}]
	deadEnd.Cut.Store(true)
	return fmt.Sprintf(`advertise: %q, routes: ["%s"]`, deadEnd.listener.Addr(), strings.Join(others, `", "`)), nil
}

// Isolate cuts one server off from the others, or joins it to them again. Clients still reach it.
func (c *Cluster) Isolate(server int, isolated bool) {
	for ends, cable := range c.cables {
		if (ends[0] == server) != (ends[1] == server) {
			cable.Cut.Store(isolated)
		}
	}
}

// reserve holds free addresses until they are released.
func reserve(count int) (addresses []string, release func(), err error) {
	var listeners []net.Listener
	release = func() {
		for _, listener := range listeners {
			_ = listener.Close()
		}
	}
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			release()
			return nil, nil, err
		}
		listeners, addresses = append(listeners, listener), append(addresses, listener.Addr().String())
	}
	return addresses, release, nil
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
	for _, cable := range c.cables {
		cable.Close()
	}
}
