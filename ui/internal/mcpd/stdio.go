package mcpd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/guard"
)

// partingTime is how long calls that are under way have to finish once the input has ended.
const partingTime = 5 * time.Second

// Serve speaks to one client, a message on each line, until its input or ctx ends.
func (d *Door) Serve(ctx context.Context, b *guard.Bearer, in io.Reader, out io.Writer) error {
	pipes := &mcp.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}, MaxLineLength: MaxMessage}
	switch err := d.serverFor(b).Run(withBearer(ctx, b), &draining{transport: pipes}); {
	case err == nil || errors.Is(ctx.Err(), context.Canceled): // a signal is how many clients stop their servers
		return nil
	default:
		return fmt.Errorf("the client broke off (%w): it must send JSON-RPC, a message of at most 1 MiB on each line", err)
	}
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// draining answers the calls that it has read before it passes on the end of the input. The SDK would drop them, so a
// script that pipes in a proposal would never learn what became of it.
type draining struct {
	transport mcp.Transport
	mcp.Connection
	// calls has a channel for each call that is under way, by its id, which is closed when it is answered.
	calls sync.Map
}

func (c *draining) Connect(ctx context.Context) (_ mcp.Connection, err error) {
	c.Connection, err = c.transport.Connect(ctx)
	return c, err
}

func (c *draining) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.calls.LoadOrStore(request.ID, make(chan struct{}))
	}
	if err != nil {
		parting, cancel := context.WithTimeout(ctx, partingTime)
		defer cancel()
		for _, answered := range c.calls.Range {
			select {
			case <-answered.(chan struct{}):
			case <-parting.Done():
			}
		}
	}
	return message, err
}

func (c *draining) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		if answered, ok := c.calls.LoadAndDelete(response.ID); ok {
			close(answered.(chan struct{}))
		}
	}
	return err
}
