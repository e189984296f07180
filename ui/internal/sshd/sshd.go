// Package sshd gives each reviewer the console over SSH. Who they are comes from their public key alone, and the
// console is all that there is: no shell, command, forwarding or file transfer.
package sshd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/charmbracelet/ssh"
	"github.com/charmbracelet/wish"
	"github.com/gofrs/flock"
	gossh "golang.org/x/crypto/ssh"

	"countersign/ui/internal/app"
)

const (
	hostKeyFile = "ssh_host_key"
	// signInTime is how long a connection may go without proving a reviewer's key.
	signInTime = 30 * time.Second
	// partingTime is how long a client has to take its last words, before its connection is cut.
	partingTime = 3 * time.Second
)

var errStopping = errors.New("the server is stopping: connect again once it is back")

type server struct {
	app    *app.App
	log    *slog.Logger
	roster *roster
}

// Serve answers on l until ctx ends. It returns once every console has written the decisions that it was holding back.
func Serve(ctx context.Context, a *app.App, l net.Listener, log *slog.Logger) error {
	s := &server{app: a, log: log, roster: newRoster(a.Gate)}
	srv, err := s.open(filepath.Join(cmp.Or(a.KeyDir, a.Data), hostKeyFile))
	if err != nil {
		return errors.Join(err, l.Close())
	}
	log.Info("listening", "door", "ssh", "address", l.Addr().String(), "host_key", gossh.FingerprintSHA256(srv.HostSigners[0].PublicKey()))

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.roster.follow(ctx)
	context.AfterFunc(ctx, func() { _ = l.Close() })
	if err = srv.Serve(l); ctx.Err() != nil {
		err = nil
	}
	s.roster.close(errStopping)
	parting, cancel := context.WithTimeout(context.WithoutCancel(ctx), partingTime)
	defer cancel()
	_, _ = srv.Shutdown(parting), srv.Close() // what is left after the wait has no console
	return err
}

func (s *server) open(hostKey string) (*ssh.Server, error) {
	// Two servers that share a key folder may start at once, and must not make a key each.
	lock := flock.New(hostKey+".lock", flock.SetPermissions(0o600))
	if err := lock.Lock(); err != nil {
		return nil, fmt.Errorf("can't use the SSH host key, so check that its folder is yours to write: %w", err)
	}
	defer lock.Close()
	srv, err := wish.NewServer(wish.WithHostKeyPath(hostKey), wish.WithPublicKeyAuth(s.knows), wish.WithVersion("Countersign"))
	if err != nil {
		return nil, fmt.Errorf("can't use the SSH host key %s (%w): put back a good copy, or remove it to make a new one", hostKey, err)
	}
	_ = os.Remove(hostKey + ".pub") // the log gives the fingerprint, and the folder keeps only private files
	srv.Handler, srv.ConnCallback = s.attend, limitSignIn
	srv.ConnectionFailedCallback = func(conn net.Conn, _ error) {
		s.log.Info("ssh refused", "from", conn.RemoteAddr().String())
	}
	return srv, nil
}

// knows is asked about any key that a client offers, before the client has proved that it has it. So it notes nothing.
func (s *server) knows(_ ssh.Context, key ssh.PublicKey) bool {
	names, err := s.roster.names()
	if err != nil {
		s.log.Error("ssh sign-in failed", "cause", err.Error())
	}
	return names[KeyText(key)] != ""
}

// limitSignIn cuts a connection that never proves a key.
func limitSignIn(ctx ssh.Context, conn net.Conn) net.Conn {
	timer := time.AfterFunc(signInTime, func() {
		if ctx.Value(ssh.ContextKeyConn) == nil {
			_ = conn.Close()
		}
	})
	context.AfterFunc(ctx, func() { timer.Stop() })
	return conn
}
