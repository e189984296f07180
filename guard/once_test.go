package guard_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

const childDir, childKeys = "GUARD_TEST_STORE", "GUARD_TEST_KEYS"

// TestMain lets the test binary stand in for another console on the same store. Its job is a reviewer who approves
// H-1, or the key from which to pay until it is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(childDir)
	if dir == "" {
		os.Exit(m.Run())
	}
	d := &desk{Gate: must(guard.Open(guard.Config{Dir: dir, KeyDir: os.Getenv(childKeys), Clock: func() time.Time { return opening }}))}
	fmt.Println("ready")
	job := string(must(io.ReadAll(os.Stdin)))
	for key, err := strconv.Atoi(job); err == nil; key++ {
		fmt.Println(key, d.pay(key))
	}
	fmt.Println(errOf(d.decide(store.Name(job), guard.Approve, store.Action{ID: "H-1"})))
}

func keyedCredit(n int) guard.Proposal {
	return with(credit(ada, "0.01"), func(p *guard.Proposal) { p.Key = fmt.Sprint("k", n) })
}

// child is another process that has the store open and is waiting for its job.
type child struct {
	*exec.Cmd
	job io.WriteCloser
	out *bufio.Reader
}

func spawn(t *testing.T, d *desk) child {
	c := child{Cmd: exec.CommandContext(t.Context(), must(os.Executable()))}
	c.Env, c.Stderr = append(os.Environ(), childDir+"="+d.config.Dir, childKeys+"="+d.config.KeyDir), os.Stderr
	c.job, c.out = must(c.StdinPipe()), bufio.NewReader(must(c.StdoutPipe()))
	d.ok(c.Start())
	equal(t, "the child", c.line(), "ready")
	return c
}

func (c child) line() string { return strings.TrimSpace(must(c.out.ReadString('\n'))) }

func TestFiftyProcessesApproveTogetherAndOnePays(t *testing.T) {
	d := newDesk(t)
	a := d.hold(refund(ada, "101", "a"))
	var children []child
	for i := range 50 {
		children = append(children, spawn(t, d))
		must(io.WriteString(children[i].job, string([]store.Name{lead, lead2, reviewer}[i%3])))
	}
	for _, c := range children {
		d.ok(c.job.Close())
	}
	outcomes := map[string]int{}
	for _, c := range children {
		outcome, _, _ := strings.Cut(c.line(), " at ")
		outcomes[outcome]++
		d.ok(c.Wait())
	}
	equal(t, "winners", outcomes["<nil>"], 1)
	equal(t, "those told who won", outcomes["H-1 was already approved by "+string(d.card(a).DecidedBy)], 49)
	equal(t, "ledger rows", len(all(d.Ledger(""))), 1)
}

func TestRacingProposalsNeverOverspendABudgetOrAnInvoice(t *testing.T) {
	d := newDesk(t)
	d.set("", "daily_budget", "7")
	var racers sync.WaitGroup
	for i := range 12 {
		racers.Go(func() {
			must(d.propose(credit(bob, "2")))
			must(d.propose(refundOf(ada, "old", fmt.Sprintf("0.%d", 80+i))))
		})
	}
	racers.Wait()
	equal(t, "paid", d.paid(), 600)
	if held := must(must(d.Lookup(ada)).Invoice("old")).Held; held > 700 || held < 560 {
		t.Errorf("%d cents are held on an invoice of 700", held)
	}
}

func TestAnApprovedRefundIsNotPaidAgainAfterARestart(t *testing.T) {
	d := newDesk(t)
	a := d.approve(d.ask("", refund(ada, "101", "a")).Action)
	says(t, d.told(ada), "We have refunded $10.00")
	d.is(d.ask(a.Thread, refund(ada, "101", "a")).Action, store.Blocked, "lines_taken", "refund")
	d.restart()
	d.is(d.ask(a.Thread, refund(ada, "101", "a", "b")).Action, store.Blocked, "lines_taken", "refund")
	refused(t, errOf(d.decide(lead2, guard.Approve, a)), "already approved by lena")
	equal(t, "the rest of the invoice", d.approve(d.hold(refund(ada, "101"))).Amount, 3500)
	d.admit(refundOf(ada, "101", "0.01"), store.Blocked, "over_balance", "refund")
	equal(t, "paid", d.paid(), 4500)
}

func TestTheSameLinesAskedThreeTimesRaiseOneCard(t *testing.T) {
	d := newDesk(t)
	first := d.ask("", refund(ada, "101", "a", "b")).Action
	for _, lines := range [][]store.LineID{{"a", "b"}, {"b", "a", "a"}, {"b"}} {
		again := d.ask("", refund(ada, "101", lines...))
		if !again.Repeat || again.Action.ID != first.ID || again.Action.Version != first.Version {
			t.Errorf("asking for %v gave %+v", lines, again)
		}
	}
	d.admit(refund(ada, "101", "b", "c"), store.Blocked, "lines_taken", "over_balance", "refund")
	d.hold(refund(ada, "101", "c"))
	equal(t, "the answer to asking for it all", d.hold(refund(ada, "101")).ID, first.ID)
	equal(t, "cards", len(all(d.Holds())), 2)
}

func TestOurAgentsCreditsAreToldApartByAmountAndThread(t *testing.T) {
	d := newDesk(t)
	first := d.ask("", credit(ada, "2")).Action
	equal(t, "the same credit in the thread", d.ask(first.Thread, credit(ada, "2.00")).Action.ID, first.ID)
	d.ask(first.Thread, credit(ada, "3"))
	d.ask("", credit(ada, "2"))
	equal(t, "paid", d.paid(), 700)
}

func TestAKeyGivesItsFirstResultAndBelongsToItsProposer(t *testing.T) {
	d := newDesk(t)
	p := with(credit(ada, "6"), func(p *guard.Proposal) { p.Key = "k1" })
	first := d.approve(d.hold(p))
	d.restart()
	records := d.records()
	p.Amount, p.SubmittedAt = "$6.00", "2025-06-10T09:00:05Z"
	equal(t, "the retry", d.admit(p, store.Applied, "high_value").ID, first.ID)
	for _, change := range []func(*guard.Proposal){
		func(p *guard.Proposal) { p.Amount = "6.01" }, func(p *guard.Proposal) { p.Customer = bob },
		func(p *guard.Proposal) { p.Reason = "another" },
	} {
		refused(t, errOf(d.propose(with(p, change))), "used for a different proposal")
	}
	equal(t, "records", d.records(), records)
	equal(t, "another agent's action", must(d.Admit(t.Context(), "other", p)).ID, "H-2")
	equal(t, "another key's action", d.hold(with(p, func(p *guard.Proposal) { p.Key = "k2" })).ID, "H-3")

	stranger := with(credit("nobody", "6"), func(p *guard.Proposal) { p.Key = "k3" })
	d.hold(stranger)
	stranger.Currency = "EUR"
	refused(t, errOf(d.propose(stranger)), "used for a different proposal")
}
