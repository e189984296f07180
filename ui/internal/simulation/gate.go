package simulation

import (
	"context"
	"errors"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/store/shopfile"
)

// policy has limits that nothing here reaches, so that any finding but "every refund needs a person" is about the order.
const policy = `settlement = "external"
require_human_for = ["refund"]
due_after = "4h"
expire_after = "7d"

[limits.USD]
ceiling = 100000
auto_credit = 0
auto_credit_30_days = 0
daily_budget = 1000000
trainee = 5
reviewer = 100000
second_approver_over = 100000

[[rule]]
id = "invoice_disputed"
says = "Money back on a disputed invoice could be paid twice."
when = 'invoice_disputed'
then = "hold"
`

const (
	reviewer store.Name = "reviewer"
	agent    store.Name = "support"
)

func createStore(config guard.Config) (*guard.Gate, error) {
	return guard.Create(config, guard.Setup{Lead: Lead, Fill: func(draft *guard.Gate) error {
		_, policyErr := draft.ApplyPolicy(Lead, policy)
		_, err := draft.SetReviewer(Lead, store.Reviewer{Name: reviewer, Role: store.RoleReviewer})
		return errors.Join(policyErr, err)
	}})
}

func importFile(ctx context.Context, gate *guard.Gate, file File) error {
	read, err := shopfile.Read(ctx, strings.NewReader(file.Text), shopfile.Options{Name: file.Name, Lazy: true})
	if err != nil && !errors.Is(err, shopfile.ErrNoUsableRow) {
		return err
	}
	read.AsOf, read.Dated = file.SavedAt, file.Dated
	if _, err = gate.Import(ctx, Lead, read.Shop, guard.Importing{}); errors.Is(err, guard.ErrNothingUsable) {
		return nil // such as a list about orders that haven't come yet
	}
	return err
}

func payOut(ctx context.Context, gate *guard.Gate, send func(action store.Action, key string) (string, error)) error {
	perform := func(_ context.Context, in guard.Instruction) (string, error) { return send(in.Action, in.Key) }
	for _, err := range gate.Pay(ctx, Lead, guard.Payer{Perform: perform}) {
		if err != nil {
			return err
		}
	}
	return nil
}

// figures are an order as the gate has it.
type figures struct {
	customer           store.CustomerID
	captured, returned store.Cents
	doubt              string
	// lines are by SKU.
	lines map[string]store.LineID
}

func figuresOf(gate *guard.Gate, o *Order) (f figures, known bool, err error) {
	invoice, err := gate.Order(store.InvoiceID(o.Name))
	if errors.Is(err, guard.ErrNotFound) {
		return f, false, nil
	}
	f = figures{invoice.Customer, invoice.Captured, invoice.Refunded, invoice.Doubt, map[string]store.LineID{}}
	for _, line := range invoice.Lines {
		f.lines[line.SKU] = line.ID
	}
	return f, true, err
}

func askForUnits(p *guard.Proposal, line store.LineID, units int) {
	p.Lines, p.Units = []store.LineID{line}, map[store.LineID]int{line: units}
}

func isStopped(a store.Action) bool { return a.Payout.Stopped }

func retry(gate *guard.Gate, id store.ActionID) error {
	_, err := gate.Retry(Lead, id, "checked with the biller")
	return err
}
