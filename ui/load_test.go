//go:build unix

package ui_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"countersign/store/pgtest"
)

const loadCustomers = 2000

// load is two servers on one PostgreSQL, with reviewers deciding over SSH while agents propose over HTTP.
type load struct {
	team
	database *pgtest.Server
	client   *http.Client
	// tokens has one for each agent, and holder is that of the agent whose proposals are held.
	tokens []string
	holder string
	keys   atomic.Int64

	mu      sync.Mutex
	servers [2]server
	screens []*screen
	told    map[string]verdict
}

type verdict struct{ ID, Status string }

// screen notes when each hold is first drawn.
type screen struct {
	terminal
	seen sync.Map
	// toggles are when its reviewer opened a confirmation and closed it, in turn.
	toggles []time.Time
}

// delay is how long a hold took to be drawn, apart from the time for which a confirmation stood in the list's place.
func (s *screen) delay(id string, from time.Time) time.Duration {
	until := time.Now()
	if seen, ok := s.seen.Load(id); ok {
		until = seen.(time.Time)
	}
	delay := until.Sub(from)
	for pair := range slices.Chunk(s.toggles, 2) {
		closed := append(pair, until)[1]
		delay -= max(min(closed.Sub(from), until.Sub(from))-max(pair[0].Sub(from), 0), 0)
	}
	return delay
}

var holdID = regexp.MustCompile(`H-\d+`)

func (s *screen) Write(frame []byte) (int, error) {
	for _, id := range holdID.FindAll(frame, -1) {
		s.seen.LoadOrStore(string(id), time.Now())
	}
	return len(frame), nil
}

func newLoad(t testing.TB, reviewers, agents, budgetCents int) *load {
	l := &load{database: pgtest.Start(t), screens: make([]*screen, reviewers), told: map[string]verdict{}}
	l.team, l.client = newTeam(t, l.database.URL), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: agents + 1}}
	orders := []byte("customer_id,invoice_id,date,item,unit_price,currency\n")
	for i := range loadCustomers {
		orders = fmt.Appendf(orders, "%d,%d,%s,Mug,12.00,USD\n", i, i, time.Now().Format(time.DateOnly))
	}
	must(0, os.WriteFile(filepath.Join(l.dir, "orders.csv"), orders, 0o600))
	l.run("import", "orders.csv")
	l.run("context", "set", "--agent", "bot", fmt.Sprintf("daily_budget=%.2f", float64(budgetCents)/100))
	const uncapped = "--max-holds=1000000"
	for l.holder = l.run("token", "--agent", "holder", uncapped); len(l.tokens) < agents; {
		l.tokens = append(l.tokens, l.run("token", "--agent", "bot", uncapped))
	}
	for i := range reviewers {
		l.keygen(fmt.Sprint("r", i), "reviewer")
	}
	l.start(0)
	l.start(1)
	return l
}

// start starts one of the servers, and seats its half of the reviewers.
func (l *load) start(which int) {
	s := l.serve()
	for i := which; i < len(l.screens); i += 2 {
		seated := &screen{}
		seated.terminal = l.connect(s, fmt.Sprint("r", i), "xterm-256color", pty.Winsize{Rows: 50, Cols: 120}, seated)
		seated.shows(`\(reviewer\)`)
		l.mu.Lock()
		l.screens[i] = seated
		l.mu.Unlock()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.servers[which] = s
}

// propose tries each server in turn, under one key, until it has an answer.
func (l *load) propose(token, fields string) (got verdict) {
	key := l.keys.Add(1)
	body := fmt.Sprintf(`{"key": %d, "customer": %d, %s}`, key, key%loadCustomers, strings.ReplaceAll(fields, "#", fmt.Sprint(key%loadCustomers)))
	for try, retry := key, time.Tick(20*time.Millisecond); got.ID == "" && l.t.Context().Err() == nil; try++ {
		if try > key {
			<-retry
		}
		l.mu.Lock()
		request := must(http.NewRequest(http.MethodPost, "http://"+l.servers[try%2].http+"/v1/actions", strings.NewReader(body)))
		l.mu.Unlock()
		request.Header.Set("Authorization", "Bearer "+token)
		if response, err := l.client.Do(request); err == nil {
			answer, _ := io.ReadAll(response.Body)
			if _, _ = json.Unmarshal(answer, &got), response.Body.Close(); response.StatusCode/100 == 4 {
				panic(string(answer))
			}
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.told[got.ID] = got
	return got
}

// phase has the agents make n proposals, at a rate or with 0 flat out, while a hold arrives twice a second and the
// reviewers approve what they see. It returns the rate reached, and how long each hold took to reach the last screen.
func (l *load) phase(n int64, rate float64, meanwhile func()) (perSecond float64, delays []time.Duration) {
	ctx, stop := context.WithCancel(l.t.Context())
	var agents, others sync.WaitGroup
	every := func(period time.Duration, do func(int)) {
		others.Go(func() {
			for i, ticks := 0, time.Tick(period); ctx.Err() == nil; i++ {
				do(i)
				<-ticks
			}
		})
	}
	held := map[string]time.Time{}
	every(500*time.Millisecond, func(int) {
		held[l.propose(l.holder, `"kind": "refund", "invoice": #, "amount": "1.00"`).ID] = time.Now()
	})
	for r := range l.screens {
		every(time.Duration(600+10*r)*time.Millisecond, func(i int) {
			l.mu.Lock()
			defer l.mu.Unlock()
			s, key := l.screens[r], []string{"a", "y", "j", "G"}[(i+r)%4]
			if open := len(s.toggles)%2 == 1; key == "a" && !open || key == "y" && open {
				s.toggles = append(s.toggles, time.Now())
			}
			_, _ = s.tty.WriteString(key) // their server may be dead
		})
	}
	start, next := time.Now(), new(atomic.Int64)
	for _, token := range l.tokens {
		agents.Go(func() {
			for i := next.Add(1); i <= n; i = next.Add(1) {
				if rate > 0 {
					<-time.After(time.Until(start.Add(time.Duration(float64(i) / rate * float64(time.Second)))))
				}
				l.propose(token, `"kind": "credit", "amount": "0.01"`)
			}
		})
	}
	meanwhile()
	agents.Wait()
	perSecond = float64(n) / time.Since(start).Seconds()
	stop()
	others.Wait()
	for id, at := range held {
		var slowest time.Duration
		for _, s := range l.screens {
			slowest = max(slowest, s.delay(id, at))
		}
		delays = append(delays, slowest)
	}
	slices.Sort(delays)
	return perSecond, delays
}

func (l *load) faults() {
	must(0, l.servers[0].Process.Kill())
	l.database.Crash()
	l.start(0)
}

// audit stops the servers, and holds the books against what the agents were told. It returns the refunds approved.
func (l *load) audit(budgetCents int) (refunds int) {
	for _, s := range l.servers {
		must(0, cmp.Or(s.Process.Signal(syscall.SIGTERM), s.Wait()))
	}
	l.run("audit", "verify")
	paid, credits := map[string]int{}, 0
	for line := range strings.Lines(l.run("ledger", "--json")) {
		var entry struct{ Action, Kind string }
		must(0, json.Unmarshal([]byte(line), &entry))
		if paid[entry.Action]++; entry.Kind == "credit" {
			credits++
		}
		if paid[entry.Action] > 1 || !slices.Contains([]string{"applied", "held"}, l.told[entry.Action].Status) {
			l.t.Errorf("%s was paid %d times, and its agent was told %q", entry.Action, paid[entry.Action], l.told[entry.Action].Status)
		}
	}
	for id, told := range l.told {
		if told.Status == "applied" && paid[id] == 0 {
			l.t.Errorf("the payment of %s was lost", id)
		}
	}
	if actions := strings.Count(l.run("holds", "--all", "--json"), "\n") + 1; credits != budgetCents || actions != int(l.keys.Load()) || len(l.told) != actions {
		l.t.Errorf("%d cents of a budget of %d were paid, and %d keys made %d actions", credits, budgetCents, l.keys.Load(), actions)
	}
	return len(paid) - credits
}

func TestTwoServersLoseAndDoubleNothingThroughAKillAndACrash(t *testing.T) {
	t.Parallel()
	l := newLoad(t, 2, 8, 300)
	l.phase(200, 0, func() {})
	l.phase(400, 400, l.faults)
	l.audit(300)
}

func BenchmarkTeam(b *testing.B) {
	const steady, budget = 6000, 16000
	l := newLoad(b, 20, 50, budget)
	report := func(name string, perSecond float64, delays []time.Duration) {
		b.ReportMetric(perSecond, name+"-decisions/s")
		b.ReportMetric(float64(delays[len(delays)/2].Milliseconds()), name+"-screens-median-ms")
		b.ReportMetric(float64(delays[len(delays)-1].Milliseconds()), name+"-screens-worst-ms")
	}
	perSecond, delays := l.phase(steady, 520, func() {})
	report("paced", perSecond, delays)
	perSecond, delays = l.phase(steady, 0, func() {})
	report("flat-out", perSecond, delays)
	perSecond, _ = l.phase(2*steady, 0, l.faults)
	b.ReportMetric(perSecond, "faults-decisions/s")
	b.ReportMetric(float64(l.audit(budget)), "approvals")
	b.ReportMetric(0, "ns/op")
}
