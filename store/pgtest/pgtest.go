// Package pgtest starts a private PostgreSQL for a test, from the server programs that are installed.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Server is a cluster in a temporary folder, on a loopback port of its own.
type Server struct {
	// URL is that of its first database, as its superuser.
	URL string

	t        testing.TB
	bin, dir string
	options  string
	// as is a command that runs another as the cluster's owner.
	as []string
}

// Start starts one, with settings such as "fsync=off", and stops it when the test ends. Without PostgreSQL it skips the
// test, or fails it if CONSOLE_TEST_POSTGRES is set.
func Start(t testing.TB, settings ...string) *Server {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian keeps them off the path
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if found == nil && os.Getenv("CONSOLE_TEST_POSTGRES") == "" {
		t.Skip("PostgreSQL's server programs are not installed")
	} else if found == nil {
		t.Fatal("CONSOLE_TEST_POSTGRES is set, and there is no initdb")
	}
	s := &Server{t: t, bin: filepath.Dir(found[len(found)-1])}
	s.makeFolder()
	password, port := rand.Text(), s.freePort()
	s.check(os.WriteFile(filepath.Join(s.dir, "password"), []byte(password), 0o644)) //nolint:gosec // its folder is private
	s.run("initdb", "-D", "data", "-U", "tester", "--pwfile", "password", "-A", "password", "-E", "UTF8", "--no-locale", "--no-sync")
	s.URL = fmt.Sprintf("postgres://tester:%s@127.0.0.1:%d/postgres", password, port)
	s.options = strings.Join(append([]string{fmt.Sprintf("-h 127.0.0.1 -p %d -k ''", port)}, settings...), " -c ")
	s.run("pg_ctl", "-D", "data", "-l", "log", "-o", s.options, "start")
	t.Cleanup(func() { s.run("pg_ctl", "-D", "data", "-m", "immediate", "stop") })
	return s
}

// makeFolder gives the folder to nobody if the test runs as root, which PostgreSQL refuses to be.
func (s *Server) makeFolder() {
	var err error
	s.dir, err = os.MkdirTemp("/tmp", "pgtest-") // nobody may be unable to enter TMPDIR
	s.check(err)
	s.t.Cleanup(func() { _ = os.RemoveAll(s.dir) })
	if os.Geteuid() != 0 {
		return
	}
	nobody, err := user.Lookup("nobody")
	s.check(err)
	id, err := strconv.Atoi(nobody.Uid)
	s.check(err)
	s.as = []string{"setpriv", "--reuid", nobody.Uid, "--regid", nobody.Gid, "--clear-groups"}
	s.check(os.Chown(s.dir, id, -1))
}

func (s *Server) freePort() int {
	l, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	s.check(err)
	defer l.Close()
	return int(l.Addr().(*net.TCPAddr).AddrPort().Port())
}

// Crash ends the server with no shutdown, and returns once it has recovered.
func (s *Server) Crash() {
	s.run("pg_ctl", "-D", "data", "-l", "log", "-o", s.options, "-m", "immediate", "restart")
}

// Database makes an empty database on the server at url, and returns its URL.
func Database(t testing.TB, url string) string {
	t.Helper()
	name := "d" + strings.ToLower(rand.Text())
	if err := Exec(url, "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	// Dropping waits for a checkpoint, and the next test needn't. If it fails, the database goes with the server.
	t.Cleanup(func() { go func() { _ = Exec(url, "DROP DATABASE "+name+" WITH (FORCE)") }() })
	return strings.TrimSuffix(url, "postgres") + name
}

// Exec runs SQL beside the store.
func Exec(url, sql string) error {
	conn, err := pgx.Connect(context.Background(), url)
	if err != nil {
		return err
	}
	defer conn.Close(context.Background())
	_, err = conn.Exec(context.Background(), sql)
	return err
}

func (s *Server) run(program string, args ...string) {
	args = slices.Concat(s.as, []string{filepath.Join(s.bin, program)}, args)
	cmd := exec.Command(args[0], args[1:]...) //nolint:gosec // the test names them
	cmd.Dir = s.dir
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func (s *Server) check(err error) {
	if err != nil {
		s.t.Fatal(err)
	}
}
