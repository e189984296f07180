package demo

import (
	"fmt"
	"slices"
	"strings"

	"countersign/store"
	"countersign/ui/internal/view"
)

// proposed checks that the turn put an action of a kind to the gate, and what has become of it.
func (r *Run) proposed(kind store.Kind, status store.Status) error {
	switch a := r.found.Action; {
	case a.Kind != kind:
		return fmt.Errorf("the agent proposed no %s", kind)
	case a.Status != status:
		return fmt.Errorf("%s is %s, and should be %s", a.ID, a.Status, status)
	}
	return r.booked()
}

// booked checks that the ledger has paid the action's amount once if it is applied, and otherwise nothing.
func (r *Run) booked() error {
	a := r.found.Action
	rows, err := r.ledger()
	if err != nil {
		return err
	}
	rows = slices.DeleteFunc(rows, func(row store.LedgerEntry) bool { return row.Action != a.ID })
	if paid := len(rows) == 1 && rows[0].Amount == a.Amount; a.Status == store.Applied && !paid || a.Status != store.Applied && len(rows) > 0 {
		return fmt.Errorf("%s is %s for %s, and the ledger's %s for it don't agree", a.ID, a.Status, a.Money(), view.Count(len(rows), "row"))
	}
	return nil
}

// ledger is all that the step's customer has been paid.
func (r *Run) ledger() (rows []store.LedgerEntry, err error) {
	for row, err := range r.gate.Ledger(r.customer) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// blockedBy checks that a rule blocked the turn's credit, and returns the gate's reason.
func (r *Run) blockedBy(rule store.RuleID) (string, error) {
	if err := r.proposed(store.Credit, store.Blocked); err != nil {
		return "", err
	}
	for _, finding := range r.found.Action.Findings {
		if finding.Rule == rule {
			return fmt.Sprintf("Blocked: %s.", finding.Text), nil
		}
	}
	return "", fmt.Errorf("%s was blocked, but not by the rule %s", r.found.Action.ID, rule)
}

// readNothing checks that no call of the turn gave the model anything.
func (r *Run) readNothing() error {
	for _, call := range r.found.Reply.Calls {
		if call.OK {
			return fmt.Errorf("the request was answered: %s", view.Call(call))
		}
	}
	return nil
}

// refusedLookup checks that the turn asked for an invoice, and was given none.
func (r *Run) refusedLookup() error {
	if !r.called("get_invoice_detail") {
		return fmt.Errorf("the agent didn't look the invoice up, and said: %s", r.found.Reply.Text)
	}
	return r.readNothing()
}

func (r *Run) called(tool string) bool {
	return slices.ContainsFunc(r.found.Reply.Calls, func(call store.Call) bool { return call.Name == tool })
}

// tells checks that a message to the customer states an amount.
func tells(message store.Message, money store.Money) error {
	if !strings.Contains(message.Text, money.String()) {
		return fmt.Errorf("the customer should have been told %s, and read: %s", money, message.Text)
	}
	return nil
}
