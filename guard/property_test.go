package guard_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"countersign/guard"
	"countersign/store"
)

// oracle is what the promises say must be so, worked out from the calls made and their answers, never from the books.
type oracle struct {
	*desk
	invoices map[store.InvoiceID]store.Invoice
	latest   map[store.ActionID]store.Action
	ids      []store.ActionID
	voters   map[store.ActionID]map[store.Name]store.Cents
	keys     map[string]store.ActionID

	autoCredit, budget store.Cents
	closed             bool
	checkpoint         []byte
}

// The run is the same each time, unless -rapid.seed or -rapid.checks asks for another.
func TestThePromisesHoldThroughAnyHistory(t *testing.T) {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": fmt.Sprint(sized(3, 15)), "rapid.steps": "50", "rapid.nofailfile": "true"}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	parent := t
	rapid.Check(t, func(t *rapid.T) {
		o := &oracle{
			desk: deskIn(t, place(parent)), autoCredit: 500, budget: 200000,
			invoices: map[store.InvoiceID]store.Invoice{}, latest: map[store.ActionID]store.Action{},
			voters: map[store.ActionID]map[store.Name]store.Cents{}, keys: map[string]store.ActionID{},
		}
		for _, invoice := range smallShop().Invoices {
			o.invoices[invoice.ID] = invoice
		}
		t.Repeat(map[string]func(*rapid.T){"step": o.step, "": o.check})
	})
}

// pick chooses evenly. SampledFrom favours the first few, and a history then seldom reaches a rare state.
func pick[T any](t *rapid.T, label string, from ...T) T {
	n := 0
	for _, bit := range rapid.SliceOfN(rapid.Bool(), 8, 8).Draw(t, label) {
		if n *= 2; bit {
			n++
		}
	}
	return from[n%len(from)]
}

func (o *oracle) step(t *rapid.T) {
	pick(t, "step", o.proposes, o.proposes, o.proposes, o.decides, o.decides, o.decides, o.operates, o.operates, o.closesPayout)(t)
}

func drawProposal(t *rapid.T) guard.Proposal {
	customer := pick(t, "customer", ada, ada, ada, bob, "nobody")
	invoice := pick[store.InvoiceID](t, "invoice", "101", "101", "big", "fee", "201")
	amount := pick(t, "amount", "0.01", "3", "5", "5.01", "20", "45", "1200", "1400")
	return pick(t, "proposal",
		refund(customer, invoice, pick(t, "lines", []store.LineID{"a"}, []store.LineID{"b"}, []store.LineID{"a", "b"}, nil)...),
		refundOf(customer, invoice, amount), credit(customer, amount), waiver(customer, invoice, pick(t, "fee", "", "3")),
		move(customer, pick[store.PlanID](t, "plan", "basic", "plus", "family"), pick(t, "credit", "", amount)),
		guard.Proposal{Kind: "gift", Customer: customer},
	)
}

func (o *oracle) proposes(t *rapid.T) {
	p := drawProposal(t)
	t.Logf("proposing %+v", p)
	if rapid.Bool().Draw(t, "keyed") {
		p.Key = fmt.Sprint(p)
	}
	a, err := o.propose(p)
	if err != nil {
		return
	}
	if first, ok := o.keys[p.Key]; ok && p.Key != "" && a.ID != first {
		t.Fatalf("the key gave %s, then %s", first, a.ID)
	}
	o.keys[p.Key] = a.ID
	if _, repeat := o.latest[a.ID]; repeat {
		return
	}
	if a.Status != store.Blocked {
		o.checkNothingStands(t, a)
	}
	if a.Status == store.Applied {
		o.checkMayPay(t, a)
		alone := a.Amount
		for _, other := range o.latest {
			if other.Status == store.Applied && other.DecidedBy == "" && other.Customer == a.Customer && o.Now().Sub(other.DecidedAt) <= 30*day {
				alone += other.Amount
			}
		}
		if a.Kind == store.Refund || a.Kind == "gift" || a.Customer == "nobody" || a.Amount > o.autoCredit || a.Amount > 0 && alone > 1000 {
			t.Fatalf("applied with no person: %+v", a)
		}
	}
	o.note(a)
}

func (o *oracle) checkNothingStands(t *rapid.T, a store.Action) {
	for _, old := range o.latest {
		refusal := old.Status == store.Rejected || old.Status == store.Applied && old.Amount < old.Asked.Amount
		if !refusal || old.ReopenedAs != "" || old.Customer != a.Customer {
			continue
		}
		covers := old.Invoice == "" && a.Invoice == "" && old.Asked.Amount > 0 && a.Amount > 0 && o.Now().Sub(old.DecidedAt) <= 30*day
		if old.Invoice != "" && old.Invoice == a.Invoice {
			covers = old.Asked.Lines == nil || a.Lines == nil ||
				slices.ContainsFunc(a.Lines, func(id store.LineID) bool { return slices.Contains(old.Asked.Lines, id) })
		}
		if covers {
			t.Fatalf("%s is %s although %s stands", a.ID, a.Status, old.ID)
		}
	}
}

func (o *oracle) checkMayPay(t *rapid.T, a store.Action) {
	today := a.Amount
	for _, other := range o.latest {
		if other.Status == store.Applied && other.DecidedAt.Truncate(day).Equal(o.Now().Truncate(day)) {
			today += other.Amount
		}
	}
	if o.closed && a.Kind != "gift" || a.Amount > 0 && today > o.budget {
		t.Fatalf("%s was paid with the shift closed (%t), or made %d of a budget of %d", a.ID, o.closed, today, o.budget)
	}
}

func (o *oracle) note(a store.Action) {
	if _, known := o.latest[a.ID]; !known {
		o.ids = append(o.ids, a.ID)
	}
	if parent, ok := o.latest[a.Reopens]; ok {
		parent.ReopenedAs = a.ID
		o.latest[parent.ID] = parent
	}
	o.latest[a.ID] = a
}

func (o *oracle) drawAction(t *rapid.T, wanted func(store.Action) bool) store.Action {
	ids := slices.DeleteFunc(slices.Clone(o.ids), func(id store.ActionID) bool { return !wanted(o.latest[id]) })
	if len(ids) == 0 {
		t.Skip("there is no such action yet")
	}
	return o.latest[pick(t, "action", ids...)]
}

func (o *oracle) decides(t *rapid.T) {
	by := pick(t, "by", lead, lead2, lead, lead2, reviewer, trainee, auditor)
	d := pick(t, "decision",
		guard.Decision{Choice: guard.Approve}, guard.Decision{Choice: guard.Approve}, guard.Decision{Choice: guard.Reject, Reason: "other"},
		guard.Decision{Choice: guard.Approve, Amount: pick(t, "amount", "2", "10", "1100")}, guard.Decision{Choice: guard.Reopen},
		guard.Decision{Choice: guard.Approve, Lines: []store.LineID{"a"}}, guard.Decision{Choice: guard.Escalate},
	)
	sensible := pick(t, "sensible", true, true, true, false)
	before := o.drawAction(t, func(a store.Action) bool { return !sensible || (a.Status == store.Held) != (d.Choice == guard.Reopen) })
	d.Action = before.ID
	t.Logf("%s decides %+v", by, d)
	a, err := o.Decide(by, d)
	if err != nil {
		return
	}
	if by == auditor || d.Choice != guard.Reopen && (before.Status != store.Held || !o.Now().Before(before.ExpiresAt)) {
		t.Fatalf("%s could %s %+v", by, d.Choice, before)
	}
	if d.Choice == guard.Approve {
		if o.voters[a.ID] == nil {
			o.voters[a.ID] = map[store.Name]store.Cents{}
		}
		o.voters[a.ID][by] = a.Amount
		limit, limited := map[store.Name]store.Cents{trainee: 500, reviewer: 5000}[by]
		if a.Amount > before.Amount || limited && a.Amount > limit || slices.Contains(before.EscalatedBy, by) {
			t.Fatalf("%s approved %d of %+v", by, a.Amount, before)
		}
	}
	if a.Status == store.Applied {
		o.checkMayPay(t, a)
		if voters := o.voters[a.ID]; d.Choice != guard.Approve || a.Amount > 100000 && (voters[lead] != a.Amount || voters[lead2] != a.Amount) {
			t.Fatalf("%+v was applied by %s with votes %v", a, d.Choice, voters)
		}
	}
	o.note(a)
}

func (o *oracle) closesPayout(t *rapid.T) {
	before := o.drawAction(t, func(a store.Action) bool { return a.Payout.State != "" })
	var a store.Action
	var err error
	if rapid.Bool().Draw(t, "void") {
		a, err = o.Void(context.Background(), lead, before.ID, false, "")
	} else {
		a, err = o.Settle(lead, before.ID, "ref")
	}
	if (err == nil) != (before.Payout.State == store.PayoutOwed) {
		t.Fatalf("closing a payout that is %s: %v", before.Payout.State, err)
	} else if err == nil {
		o.note(a)
	}
}

func (o *oracle) operates(t *rapid.T) {
	switch pick(t, "operation", "policy", "clock", "restart", "requeue", "shift", "budget", "judge") {
	case "policy":
		o.autoCredit = pick[store.Cents](t, "auto_credit", 500, 0, 2000)
		o.amend("", "auto_credit = 5.00", "auto_credit = "+store.USD.Plain(o.autoCredit),
			`settlement = "ledger"`, fmt.Sprintf("settlement = %q", pick(t, "settlement", "external", "ledger")))
	case "clock":
		o.pass(pick(t, "time", 5*time.Hour, day, 7*day, 31*day))
	case "restart":
		o.restart()
	case "requeue":
		for _, result := range must(o.Requeue(lead)) {
			o.note(result.Action)
		}
	case "shift":
		o.closed = !o.closed && rapid.Bool().Draw(t, "close")
		o.set("", "shift", map[bool]string{true: "closed", false: "open"}[o.closed])
	case "budget":
		o.budget = pick[store.Cents](t, "budget", 200000, 5000)
		o.set("", "daily_budget", store.USD.Plain(o.budget))
	case "judge":
		o.judge(pick(t, "judge", answers(false, nil), answers(true, nil), answers(false, errors.New("down")), nil))
	}
}

func (o *oracle) check(t *rapid.T) {
	ledger := map[store.ActionID]store.Cents{}
	for _, entry := range all(o.Ledger("")) {
		if _, twice := ledger[entry.Action]; twice || entry.Amount <= 0 {
			t.Fatalf("the ledger has %+v", entry)
		}
		ledger[entry.Action] = entry.Amount
	}
	stored := all(o.Actions())
	equal(t, "actions", len(stored), len(o.latest))
	claimed, credits := map[store.InvoiceID]store.Cents{}, store.Cents(0)
	for _, item := range stored {
		a, paid := o.latest[item.ID], store.Cents(0)
		if a.Status == store.Held && !o.Now().Before(a.ExpiresAt) {
			a.Status = store.Expired
			o.latest[a.ID] = a
		}
		if a.Status == store.Applied {
			if paid = a.Amount; paid > 0 {
				says(t, guard.Tell(item.Action), a.Money().String())
			}
		}
		equal(t, "the status of "+string(a.ID), item.Status, a.Status)
		equal(t, "the amount of "+string(a.ID), item.Amount, a.Amount)
		equal(t, "the ledger for "+string(a.ID), ledger[a.ID], paid)
		if invoice, ok := o.invoices[a.Invoice]; ok {
			if invoice.Customer == a.Customer && (a.Status == store.Held || a.Status == store.Applied) {
				claimed[a.Invoice] += a.Amount
			}
			if claimed[a.Invoice] > invoice.Total || paid > 0 && invoice.Customer != a.Customer {
				t.Fatalf("%s makes %d paid or held on %+v", a.ID, claimed[a.Invoice], invoice)
			}
		} else if a.Customer == ada {
			credits += paid
		}
	}
	var want store.Sums
	if credits > 0 {
		want.Add(credits, store.USD)
	}
	equal(t, "Ada's credit", o.account(ada).Credit.String(), want.String())
	equal(t, "the fault", must(o.Verify(context.Background(), guard.Verification{Against: o.checkpoint})).Fault, "")
	o.checkpoint = must(o.Checkpoint())
}
