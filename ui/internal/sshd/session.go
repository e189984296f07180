package sshd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/muesli/termenv"
	gossh "golang.org/x/crypto/ssh"

	"countersign/ui/internal/tui"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// A client states its own size, and a frame of that size is drawn in the server's memory.
var (
	usualSize   = look.Size{Width: 80, Height: 24}
	largestSize = look.Size{Width: 1000, Height: 300}
)

func (s *server) attend(session ssh.Session) {
	out := &oneAtATime{w: session}
	status := 0
	if err := s.console(session, out); err != nil {
		_, _ = fmt.Fprintln(out, "console:", view.Text(err.Error())) // the client may be gone
		status = 1
	}
	_ = session.Exit(status)
}

func (s *server) console(session ssh.Session, out io.Writer) error {
	pty, windows, hasTerminal := session.Pty()
	if session.RawCommand() != "" || !hasTerminal {
		return errors.New("this server has only the console: connect from a terminal, and give no command")
	}
	ctx, end := context.WithCancelCause(session.Context())
	defer end(nil)
	conn, _ := session.Context().Value(ssh.ContextKeyConn).(*gossh.ServerConn)
	seat, err := s.roster.join(KeyText(session.PublicKey()), func(why error) {
		end(why)
		// A client that has stopped reading would keep its console for ever, and one that shares a connection would keep that.
		time.AfterFunc(partingTime, func() { _ = conn.Close() })
	})
	if err != nil {
		return err
	}
	defer s.roster.leave(seat)
	log := s.log.With("key", gossh.FingerprintSHA256(session.PublicKey()), "from", session.RemoteAddr().String())
	log.Info("ssh console opened")
	defer log.Info("ssh console closed")

	client := environment(append(session.Environ(), "TERM="+pty.Term))
	err = tui.RunOn(ctx, s.app.For(seat.name), tui.Terminal{
		In: session, Out: out, Sizes: sizes(windows),
		Colours: termenv.NewOutput(out, termenv.WithEnvironment(client), termenv.WithTTY(true)).EnvColorProfile(),
	})
	return errors.Join(err, context.Cause(ctx))
}

func sizes(windows <-chan ssh.Window) <-chan look.Size {
	sized := make(chan look.Size)
	go func() {
		defer close(sized)
		for w := range windows {
			sized <- look.Size{
				Width:  min(cmp.Or(max(w.Width, 0), usualSize.Width), largestSize.Width),
				Height: min(cmp.Or(max(w.Height, 0), usualSize.Height), largestSize.Height),
			}
		}
	}()
	return sized
}

// environment is the client's variables, as termenv reads them.
type environment []string

func (e environment) Environ() []string { return e }

func (e environment) Getenv(name string) string {
	for _, pair := range slices.Backward(e) {
		if value, ok := strings.CutPrefix(pair, name+"="); ok {
			return value
		}
	}
	return ""
}

// oneAtATime guards an SSH channel, which can't take two writes at once.
type oneAtATime struct {
	mu sync.Mutex
	w  io.Writer
}

func (o *oneAtATime) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.w.Write(p)
}
