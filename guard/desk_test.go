package guard_test

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

// The people at the test desk, and the outside agent.
const (
	lead     store.Name = "lena"
	lead2    store.Name = "luis"
	reviewer store.Name = "rui"
	trainee  store.Name = "tia"
	auditor  store.Name = "abe"
	bot      store.Name = "bot"
)

// sized is how many times to try something: a few, or many if CONSOLE_TEST_LONG is set, as it is in CI.
func sized(few, many int) int {
	if os.Getenv("CONSOLE_TEST_LONG") != "" {
		return many
	}
	return few
}

// tester is what testing.T, testing.B and rapid.T have in common.
type tester interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Skip(args ...any)
}

// desk is a gate on the small shop, with staff and a clock that only a test moves.
type desk struct {
	*guard.Gate
	t       tester
	config  guard.Config
	elapsed atomic.Int64
	// tampered is set by a test that has broken the store on purpose.
	tampered bool
}

// newDesk makes a store, which must still verify when the test ends.
func newDesk(t testing.TB) *desk {
	t.Helper()
	d := deskIn(t, place(t))
	t.Cleanup(func() {
		if !d.tampered {
			d.verifies()
		}
	})
	return d
}

func deskIn(t tester, config guard.Config) *desk {
	t.Helper()
	d := &desk{t: t, config: config}
	d.config.Clock = func() time.Time { return opening.Add(time.Duration(d.elapsed.Load())) }
	var err error
	d.Gate, err = guard.Create(d.config, guard.Setup{Lead: lead, Fill: func(g *guard.Gate) error {
		for _, person := range []store.Reviewer{
			{Name: lead2, Role: store.RoleLead}, {Name: reviewer, Role: store.RoleReviewer},
			{Name: trainee, Role: store.RoleTrainee}, {Name: auditor, Role: store.RoleAuditor},
		} {
			if _, err := g.SetReviewer(lead, person); err != nil {
				return err
			}
		}
		_, err := g.Import(context.Background(), lead, smallShop(), guard.Importing{})
		return err
	}})
	d.ok(err)
	return d
}

func (d *desk) ok(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("unexpected error: %v", err)
	}
}

// must unwraps a result. A panic fails the test with the caller in its stack.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errOf[T any](_ T, err error) error { return err }

func all[T any](items iter.Seq2[T, error]) (list []T) {
	for item, err := range items {
		list = append(list, must(item, err))
	}
	return list
}

func equal[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func says(t tester, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q doesn't say %q", text, part)
		}
	}
}

func refused(t tester, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one that says %q", parts)
	}
	says(t, err.Error(), parts...)
}

func refusedAs(t tester, err, kind error, parts ...string) {
	t.Helper()
	if refused(t, err, parts...); !errors.Is(err, kind) {
		t.Errorf("%q is not of the kind %q", err, kind)
	}
}

func (d *desk) verifies() {
	d.t.Helper()
	if verdict := must(d.Verify(context.Background(), guard.Verification{})); verdict.Fault != "" {
		d.t.Errorf("the store doesn't verify: %s", verdict.Fault)
	}
}

func (d *desk) pass(span time.Duration) { d.elapsed.Add(int64(span)) }
func (d *desk) restart()                { d.Gate = must(guard.Open(d.config)) }

func refund(customer store.CustomerID, invoice store.InvoiceID, lines ...store.LineID) guard.Proposal {
	return guard.Proposal{Kind: store.Refund, Customer: customer, Invoice: invoice, Lines: lines}
}

func refundOf(customer store.CustomerID, invoice store.InvoiceID, amount string) guard.Proposal {
	return guard.Proposal{Kind: store.Refund, Customer: customer, Invoice: invoice, Amount: amount}
}

func credit(customer store.CustomerID, amount string) guard.Proposal {
	return guard.Proposal{Kind: store.Credit, Customer: customer, Amount: amount}
}

func move(customer store.CustomerID, plan store.PlanID, amount string) guard.Proposal {
	return guard.Proposal{Kind: store.PlanChange, Customer: customer, Plan: plan, Amount: amount}
}

func (d *desk) propose(p guard.Proposal) (store.Action, error) {
	return d.Admit(context.Background(), bot, p)
}

// admit proposes, and checks the verdict and exactly which rules fired.
func (d *desk) admit(p guard.Proposal, want store.Status, rules ...store.RuleID) store.Action {
	d.t.Helper()
	a, err := d.propose(p)
	d.ok(err)
	d.is(a, want, rules...)
	return a
}

func (d *desk) is(a store.Action, want store.Status, rules ...store.RuleID) {
	d.t.Helper()
	var fired []store.RuleID
	for _, f := range a.Findings {
		fired = append(fired, f.Rule)
	}
	if slices.Sort(fired); a.Status != want || !slices.Equal(fired, slices.Sorted(slices.Values(rules))) {
		d.t.Fatalf("%s is %s by %v, want %s by %v", a.ID, a.Status, fired, want, rules)
	}
}

// hold proposes something that must be held, for whatever reason.
func (d *desk) hold(p guard.Proposal) store.Action {
	d.t.Helper()
	a, err := d.propose(p)
	if d.ok(err); a.Status != store.Held {
		d.t.Fatalf("%s is %s by %v, want held", a.ID, a.Status, a.Findings)
	}
	return a
}

func (d *desk) decide(by store.Name, choice guard.Choice, a store.Action) (store.Action, error) {
	return d.Decide(by, guard.Decision{Action: a.ID, Choice: choice, Reason: "other"})
}

func (d *desk) approve(a store.Action) store.Action {
	d.t.Helper()
	a, err := d.decide(lead, guard.Approve, a)
	d.ok(err)
	equal(d.t, "the approved action", a.Status, store.Applied)
	return a
}

func (d *desk) reject(a store.Action) store.Action { return must(d.decide(lead, guard.Reject, a)) }

func (d *desk) edit(by store.Name, a store.Action, amount string, lines ...store.LineID) (store.Action, error) {
	return d.Decide(by, guard.Decision{Action: a.ID, Choice: guard.Approve, Amount: amount, Lines: lines})
}

func (d *desk) card(a store.Action) guard.Card { return must(d.Card(lead, a.ID)) }
func (d *desk) records() int64                 { return all(d.Trail(0))[0].N }

func (d *desk) account(customer store.CustomerID) guard.Account {
	return must(must(d.Lookup(customer)).Account())
}

func (d *desk) paid() (total store.Cents) {
	for _, entry := range all(d.Ledger("")) {
		total += entry.Amount
	}
	return total
}

// told is the last message in the customer's latest thread.
func (d *desk) told(customer store.CustomerID) string {
	reader := must(d.Lookup(customer))
	messages := must(reader.Messages(must(reader.Threads())[0].ID, 0))
	return messages[len(messages)-1].Text
}

func (d *desk) set(agent store.Name, key, value string) {
	must(d.ChangeContext(lead, store.ContextChange{Agent: agent, Set: store.Context{key: value}}))
}

// policyWith is the default policy with extra text at its end, and each old text replaced by the new one after it.
func policyWith(extra string, oldNew ...string) string {
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(fixtures.Policy, oldNew[i]) {
			panic("the default policy has no " + oldNew[i])
		}
	}
	return strings.NewReplacer(oldNew...).Replace(fixtures.Policy) + "\n" + extra
}

func (d *desk) amend(extra string, oldNew ...string) {
	must(d.ApplyPolicy(lead, policyWith(extra, oldNew...)))
}

func (d *desk) turn(customer store.CustomerID, thread store.ThreadID, message string) *guard.Turn {
	return must(must(d.Play(lead, customer)).Begin(thread, message))
}

// ask proposes from a turn of chat, and finishes the turn.
func (d *desk) ask(thread store.ThreadID, p guard.Proposal) guard.Result {
	d.t.Helper()
	turn := d.turn(p.Customer, thread, "Please put this right.")
	result := must(turn.Propose(context.Background(), p))
	d.ok(result.Err)
	must(turn.Finish(guard.Reply{Text: guard.Tell(result.Action)}))
	return result
}
