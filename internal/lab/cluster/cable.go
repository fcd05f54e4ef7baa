package cluster

import (
	"io"
	"net"
	"sync/atomic"
	"time"
)

// A Cable is a TCP proxy on loopback that can be made to fail.
type Cable struct {
	// Cut ends each connection as soon as it carries anything.
	Cut atomic.Bool
	// BitRate limits each direction of each connection, unless it is zero.
	BitRate atomic.Int64
	// Carried counts the bytes, in both directions.
	Carried atomic.Int64

	listener net.Listener
}

// NewCable returns one that leads to an address.
func NewCable(to string) (*Cable, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	c := &Cable{listener: listener}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			if far, err := net.Dial("tcp", to); err == nil {
				go c.carry(near, far)
				go c.carry(far, near)
			} else {
				_ = near.Close()
			}
		}
	}()
	return c, nil
}

// URL is for a NATS client or server.
func (c *Cable) URL() string { return "nats://" + c.listener.Addr().String() }

// Close cuts the cable for good.
func (c *Cable) Close() {
	c.Cut.Store(true)
	_ = c.listener.Close()
}

func (c *Cable) carry(from io.Reader, to io.WriteCloser) {
	defer to.Close()
	buffer := make([]byte, 1<<16)
	for n, err := from.Read(buffer); err == nil; n, err = from.Read(buffer) {
		if rate := c.BitRate.Load(); rate > 0 {
			time.Sleep(time.Duration(8*n) * time.Second / time.Duration(rate))
		}
		if c.Cut.Load() {
			return
		}
		c.Carried.Add(int64(n))
		_, _ = to.Write(buffer[:n])
	}
}
