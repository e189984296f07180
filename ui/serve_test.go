//go:build unix

package ui_test

import (
	"cmp"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// output collects what a program writes, for a test to wait on.
type output struct {
	t    testing.TB
	mu   sync.Mutex
	text []byte
	grew chan struct{}
}

func newOutput(t testing.TB) *output { return &output{t: t, grew: make(chan struct{}, 1)} }

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	select {
	case o.grew <- struct{}{}:
	default:
	}
	return len(p), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text)
}

// shows waits for a pattern, and returns its last group.
func (o *output) shows(pattern string) string {
	o.t.Helper()
	for deadline := time.After(30 * time.Second); ; {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(ansi.Strip(o.String())); found != nil {
			return found[len(found)-1]
		}
		select {
		case <-o.grew:
		case <-deadline:
			o.t.Fatalf("never saw %q in:\n%s", pattern, ansi.Strip(o.String()))
		}
	}
}

// team is a store with the real binary, its servers, and people with SSH keys.
type team struct {
	t         testing.TB
	dir, data string
}

func newTeam(t testing.TB, data string) team {
	if _, err := exec.LookPath("ssh"); err != nil {
		t.Skip("OpenSSH's client is not installed")
	}
	dir := t.TempDir()
	return team{t, dir, cmp.Or(data, filepath.Join(dir, "store"))}
}

func (m team) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.t.Context(), "console", append(args, "--data", m.data, "--key-dir", "keys", "--as", "lee", "--model", "builtin")...)
	cmd.Dir, cmd.Env = m.dir, append(os.Environ(), "XDG_DATA_HOME="+m.dir)
	return cmd
}

func (m team) run(args ...string) string {
	m.t.Helper()
	said, err := m.command(args...).CombinedOutput()
	if err != nil {
		m.t.Fatalf("%v: %v\n%s", args, err, said)
	}
	return strings.TrimSpace(string(said))
}

// keygen makes someone a key, and with a role makes them a reviewer.
func (m team) keygen(name, role string) {
	must(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", filepath.Join(m.dir, name)).Output())
	if role != "" {
		m.run("reviewer", "add", name, "--role", role, "--key", name+".pub")
	}
}

type server struct {
	*exec.Cmd
	log       *output
	http, ssh string
}

func (m team) serve(flags ...string) server {
	s := server{Cmd: m.command(append([]string{"serve", "--http", "0", "--ssh", "0"}, flags...)...), log: newOutput(m.t)}
	s.Stderr = s.log
	must(0, s.Start())
	s.http, s.ssh = s.log.shows(`door=http address=(127\.0\.0\.1:\d+)`), s.log.shows(`door=ssh address=127\.0\.0\.1:(\d+)`)
	return s
}

// ssh is the real client with one person's key, and nothing of the user's who runs the test.
func (m team) ssh(program string, s server, who string, args ...string) *exec.Cmd {
	options := []string{"-F", "/dev/null", "-i", filepath.Join(m.dir, who)}
	for _, option := range []string{"Port=" + s.ssh, "IdentitiesOnly=yes", "IdentityAgent=none", "BatchMode=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null"} {
		options = append(options, "-o", option)
	}
	return exec.CommandContext(m.t.Context(), program, append(options, args...)...)
}

type terminal struct {
	*output
	client *exec.Cmd
	tty    *os.File
}

// connect always gives the lead's name, which must count for nothing.
func (m team) connect(s server, who, term string, size pty.Winsize, also io.Writer) terminal {
	c := terminal{output: newOutput(m.t), client: m.ssh("ssh", s, who, "lee@127.0.0.1")}
	c.client.Env = []string{"TERM=" + term}
	c.tty = must(pty.StartWithSize(c.client, &size))
	m.t.Cleanup(func() { _ = c.tty.Close() })
	go io.Copy(io.MultiWriter(c.output, also), c.tty) //nolint:errcheck // it ends with the client
	return c
}

func TestReviewersShareOneQueueOverSSH(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "")
	m.run("init", "--demo")
	m.keygen("ana", "reviewer")
	m.keygen("ben", "lead")
	s := m.serve()
	ana := m.connect(s, "ana", "xterm-256color", pty.Winsize{Rows: 40, Cols: 140}, io.Discard)
	ben := m.connect(s, "ben", "dumb", pty.Winsize{Rows: 24, Cols: 80}, io.Discard)
	ana.shows(`ana \(reviewer\)`)
	ben.shows(`ben \(lead\)`)
	ana.shows("H-4 +Refund")
	ben.shows("H-4 +Refund")
	if coloured := regexp.MustCompile("\x1b\\[(\\d+;)*3[1-8][;m]"); !coloured.MatchString(ana.String()) || coloured.MatchString(ben.String()) {
		t.Error("each should have their own terminal's colours")
	}
	must(ana.tty.WriteString("c"))
	ben.shows("ana")
	must(0, pty.Setsize(ben.tty, &pty.Winsize{Rows: 10, Cols: 40}))
	ben.shows("Window too small")
	m.run("reviewer", "remove", "ben")
	ben.shows("no longer a reviewer's")
	if ben.client.Wait() == nil || strings.Contains(ana.String(), "too small") {
		t.Error("only ben's console should have shrunk and ended")
	}

	// A decision that can still be taken back is written when the server stops.
	must(ana.tty.WriteString("a"))
	ana.shows("Approve")
	must(ana.tty.WriteString("y"))
	ana.shows("undo")
	must(0, s.Process.Signal(syscall.SIGTERM))
	ana.shows("the server is stopping")
	if err := s.Wait(); err != nil || regexp.MustCompile(`\b(ana|ben)\b`).MatchString(s.log.String()) {
		t.Errorf("it should stop cleanly, and log no name: %v\n%s", err, s.log)
	}
	if card := m.run("holds", "show", "H-4", "--json"); !strings.Contains(card, `"decided_by":"ana"`) {
		t.Errorf("H-4 is %s", card)
	}
}

func TestSSHGivesNothingButTheConsoleAndOnlyToAKnownKey(t *testing.T) {
	t.Parallel()
	m := newTeam(t, "")
	m.run("init", "--demo")
	m.keygen("ana", "lead")
	m.keygen("stranger", "")
	s := m.serve()
	for _, c := range []struct {
		*exec.Cmd
		want string
	}{
		{m.ssh("ssh", s, "stranger", "-tt", "ana@127.0.0.1"), "Permission denied"},
		{m.ssh("ssh", s, "ana", "-tt", "127.0.0.1", "console --as lee holds"), "only the console"},
		{m.ssh("ssh", s, "ana", "-T", "127.0.0.1"), "only the console"},
		{m.ssh("ssh", s, "ana", "-W", s.http, "127.0.0.1"), "forwarding failed"},
		{m.ssh("ssh", s, "ana", "-N", "-o", "ExitOnForwardFailure=yes", "-R", "0:"+s.http, "127.0.0.1"), "forwarding failed"},
		{m.ssh("sftp", s, "ana", "127.0.0.1"), "subsystem request failed"},
	} {
		if said, err := c.CombinedOutput(); err == nil || !strings.Contains(string(said), c.want) {
			t.Errorf("%v gave %v: %s", c.Args, err, said)
		}
	}
}

func TestHTTPSServesTheCertificateGiven(t *testing.T) {
	t.Parallel()
	m, lender := newTeam(t, ""), httptest.NewTLSServer(nil) // for its certificate, and a client that trusts it
	defer lender.Close()
	pair := lender.TLS.Certificates[0]
	must(0, os.WriteFile(filepath.Join(m.dir, "tls.pem"), slices.Concat(
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}),
	), 0o600))
	m.run("init")
	response := must(lender.Client().Get("https://" + m.serve("--tls-cert", "tls.pem", "--tls-key", "tls.pem").http + "/healthz"))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Error(response.Status)
	}
}
