//go:build linux

package ui_test

import (
	"bytes"
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"

	"countersign/guard"
	"countersign/store"
)

// big is the folder of the store that `make bench` builds, with 1,000,000 records.
func big(b *testing.B) string {
	dir := os.Getenv("CONSOLE_BENCH_STORE")
	if dir == "" {
		b.Skip("run it with make bench")
	}
	return dir
}

// binary is the built program, as users run it.
func binary(b *testing.B, dir string, args ...string) *exec.Cmd {
	big(b)
	cmd := exec.CommandContext(b.Context(), "../console", append(args, "--data", dir, "--as", "lee", "--model", "builtin")...)
	cmd.Env = []string{"TERM=xterm-256color", "XDG_DATA_HOME=" + b.TempDir()}
	return cmd
}

func demoStore(b *testing.B) string {
	dir := b.TempDir()
	must(binary(b, dir, "init", "--demo").Output())
	return dir
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func ms(d time.Duration) float64 { return d.Seconds() * 1000 }

// compare runs things in turn, so that they meet the same machine, and reports each one's median and the first's ratio to it.
func compare(b *testing.B, rounds int, names string, things ...func() time.Duration) {
	times := make([][]time.Duration, len(things))
	for range rounds {
		for i, thing := range things {
			times[i] = append(times[i], thing())
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, name := range strings.Fields(names) {
		slices.Sort(times[i])
		if b.ReportMetric(ms(times[i][rounds/2]), name+"-ms"); i > 0 {
			b.ReportMetric(ms(times[0][rounds/2])/ms(times[i][rounds/2]), "x-"+name)
		}
	}
}

func opened(b *testing.B, cmd *exec.Cmd) (screen *output, quit func()) {
	screen = newOutput(b)
	tty := must(pty.StartWithSize(cmd, &pty.Winsize{Rows: 40, Cols: 120}))
	go io.Copy(screen, tty) //nolint:errcheck // it ends with the program
	return screen, func() { _, _, _ = cmd.Process.Kill(), cmd.Wait(), tty.Close() }
}

// The frame must have what was read from the store in it.
func BenchmarkFirstFrame(b *testing.B) {
	first := func(dir string) func() time.Duration {
		return func() time.Duration {
			cmd, start := binary(b, dir), time.Now()
			screen, quit := opened(b, cmd)
			defer quit()
			screen.shows(`lee \(lead\)`)
			return time.Since(start)
		}
	}
	compare(b, 31, "big demo", first(big(b)), first(demoStore(b)))
}

func BenchmarkHoldsShow(b *testing.B) {
	show := func(dir, id string) func() time.Duration {
		return func() time.Duration {
			cmd := binary(b, dir, "holds", "show", id)
			return timed(func() { must(cmd.Output()) })
		}
	}
	compare(b, 31, "big demo", show(big(b), "H-45002"), show(demoStore(b), "H-4"))
}

// deciding admits a held credit with its evidence, for one customer after another.
func deciding(dir string, customers int) func() time.Duration {
	return decidingAt(must(guard.Open(guard.Config{Dir: dir})), customers)
}

func decidingAt(gate *guard.Gate, customers int) func() time.Duration {
	n := 0
	return func() time.Duration {
		n += 7919
		p := guard.Proposal{Key: rand.Text(), Kind: store.Credit, Customer: store.CustomerID(strconv.Itoa(1 + n%customers)), Amount: "6.00", Reason: "a late reply"}
		return timed(func() { must(gate.Admit(context.Background(), "bot", p)) })
	}
}

func BenchmarkDecision(b *testing.B) {
	compare(b, 301, "big demo", deciding(big(b), 99_999), deciding(demoStore(b), 8))
}

// bare is the least that a decision could cost: its lock, open, puts, signature and checkpoint copy, and no thinking.
func bare(b *testing.B) func() time.Duration {
	dir, n := b.TempDir(), 0
	_, key, _ := ed25519.GenerateKey(nil)
	sizes := map[string]int{
		"trail": 900, "tree": 64, "sides": 250, "actions": 600, "keys": 100, "requests": 8, "stories": 6, "queue": 8, "expiries": 8, "counters": 6,
	}
	return func() time.Duration {
		return timed(func() {
			lock := flock.New(filepath.Join(dir, "lock"))
			must(0, lock.Lock())
			defer lock.Close()
			db := must(bbolt.Open(filepath.Join(dir, "db"), 0o600, nil))
			defer db.Close()
			n++
			signed := ed25519.Sign(key, fmt.Append(nil, n))
			must(0, db.Update(func(tx *bbolt.Tx) (err error) {
				for table, size := range sizes {
					err = cmp.Or(err, must(tx.CreateBucketIfNotExists([]byte(table))).Put(fmt.Appendf(nil, "%08d", n), make([]byte, size)))
				}
				return cmp.Or(err, must(tx.CreateBucketIfNotExists([]byte("checkpoint"))).Put([]byte("head"), signed))
			}))
			copied := filepath.Join(dir, "checkpoint")
			must(0, cmp.Or(os.WriteFile(copied+".new", signed, 0o600), os.Rename(copied+".new", copied)))
		})
	}
}

// onePut is a durable commit to a file that stays open.
func onePut(b *testing.B) func() time.Duration {
	db := must(bbolt.Open(filepath.Join(b.TempDir(), "db"), 0o600, nil))
	b.Cleanup(func() { _ = db.Close() })
	return func() time.Duration {
		return timed(func() {
			must(0, db.Update(func(tx *bbolt.Tx) error {
				return must(tx.CreateBucketIfNotExists([]byte("b"))).Put([]byte("k"), make([]byte, 440))
			}))
		})
	}
}

func BenchmarkDurableDecision(b *testing.B) {
	compare(b, 301, "gate bare one-put", deciding(demoStore(b), 8), bare(b), onePut(b))
}

// Each figure is the time for one proposal or one commit, so twice the rate is a ratio of 0.5.
func BenchmarkAdmitStream(b *testing.B) {
	const proposals = 10_000
	stream := func(dir string, customers int) func() time.Duration {
		return func() time.Duration {
			var in bytes.Buffer
			for i := range proposals {
				fmt.Fprintf(&in, `{"key": %q, "kind": "credit", "customer": %d, "amount": "6.00"}`+"\n", rand.Text(), 1+i*7919%customers)
			}
			cmd := binary(b, dir, "admit")
			cmd.Stdin = &in
			return timed(func() { must(0, cmd.Run()) }) / proposals
		}
	}
	put := onePut(b)
	puts := func() (total time.Duration) {
		for range 1000 {
			total += put()
		}
		return total / 1000
	}
	b.Run("demo", func(b *testing.B) { compare(b, 3, "admit one-put", stream(demoStore(b), 8), puts) })
	b.Run("big", func(b *testing.B) { compare(b, 3, "admit one-put", stream(big(b), 99_999), puts) })
}

func BenchmarkVerifyQuick(b *testing.B) {
	cmd := func() time.Duration {
		return timed(func() { must(binary(b, big(b), "audit", "verify", "--quick").Output()) })
	}
	var trail []byte
	must(0, must(store.Open(big(b))).View(func(tx *store.Tx) error {
		for _, record := range store.Trail.Raw(tx) {
			trail = append(trail, record...)
		}
		return nil
	}))
	compare(b, 3, "verify sha256", cmd, func() time.Duration { return timed(func() { sha256.Sum256(trail) }) })
}

func BenchmarkVerifyInFull(b *testing.B) {
	start := time.Now()
	slowest, peak := writingDuring(binary(b, big(b), "audit", "verify"), deciding(big(b), 99_999))
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(time.Since(start).Seconds(), "s")
	b.ReportMetric(peak, "MB")
	b.ReportMetric(ms(slowest), "slowest-write-ms")
}

// writingDuring runs a command and writes ten times a second meanwhile. It returns the slowest write, and the command's
// peak in [megabytes].
func writingDuring(cmd *exec.Cmd, write func() time.Duration) (slowest time.Duration, peak float64) {
	peak = runWatched(cmd, 100*time.Millisecond, func() { slowest = max(slowest, write()) })
	return slowest, peak
}

// runWatched runs a command, calls meanwhile at each tick, and returns the command's peak in [megabytes]. The kernel's own
// figure starts from the parent's size.
func runWatched(cmd *exec.Cmd, tick time.Duration, meanwhile func()) (peak float64) {
	done := make(chan error)
	must(0, cmd.Start())
	go func() { done <- cmd.Wait() }()
	for ticks := time.Tick(tick); ; peak = max(peak, megabytes(cmd)) {
		select {
		case <-ticks:
			meanwhile()
		case err := <-done:
			return must(peak, err)
		}
	}
}

// megabytes is a process's own memory, which is its heap and a little more. It is 0 once the process has ended.
func megabytes(cmd *exec.Cmd) (kB float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, figure, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(figure, &kB)
	return kB * 1024 / 1e6
}

func BenchmarkIdle(b *testing.B) {
	cmd := binary(b, big(b))
	screen, quit := opened(b, cmd)
	defer quit()
	screen.shows("✓")
	used := func() int {
		stat := strings.Fields(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid)))))
		return must(strconv.Atoi(stat[13])) + must(strconv.Atoi(stat[14]))
	}
	const seconds = 30
	before := used()
	<-time.After(seconds * time.Second)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(used()-before)/seconds, "%core") // a tick is a hundredth of a second
	b.ReportMetric(megabytes(cmd), "MB")
}
