package app

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"countersign/agent"
	"countersign/fixtures"
	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
)

// seeder fills a demo store. Its holds are not written in: each is a scripted turn through the real tools and gate.
type seeder struct {
	name       fixtures.Shop
	lead       store.Name
	now, clock time.Time
	shop       store.Shop
}

func newSeeder(name fixtures.Shop, lead store.Name, clock func() time.Time) *seeder {
	if clock == nil {
		clock = time.Now
	}
	now := clock().UTC().Truncate(time.Second)
	return &seeder{name: name, lead: lead, now: now, clock: now.AddDate(0, 0, -14)}
}

func (s *seeder) seed(gate *guard.Gate) (err error) {
	build := musicShop
	if s.name == fixtures.Parcels {
		build = parcelShop
	}
	var steps []fixtures.DemoStep
	if s.shop, steps, err = build(s.now); err != nil {
		return err
	}
	if err := s.stock(gate); err != nil {
		return err
	}
	for _, step := range steps {
		s.clock = s.now.Add(-time.Duration(step.Hours * float64(time.Hour)))
		if step.Dispute != "" {
			_, err = gate.OpenDispute(s.lead, store.CustomerID(step.Customer), store.InvoiceID(step.Dispute), "")
		} else {
			err = s.play(gate, step)
		}
		if err != nil {
			return fmt.Errorf("can't build the demo store: %w", err)
		}
	}
	return nil
}

// stock gives the store the shop's policy, orders and help page.
func (s *seeder) stock(gate *guard.Gate) error {
	if policy := s.name.Policy(); policy != fixtures.Policy {
		if _, err := gate.ApplyPolicy(s.lead, policy); err != nil {
			return err
		}
	}
	imported, err := gate.Import(context.Background(), s.lead, s.shop, guard.Importing{})
	if err != nil {
		return err
	} else if len(imported.Skipped) > 0 {
		return fmt.Errorf("can't build the demo store: %s", imported.Skipped[0])
	}
	return gate.ApplyPage(s.lead, helppage.Name, s.name.Help())
}

func (s *seeder) play(gate *guard.Gate, step fixtures.DemoStep) error {
	session, err := gate.Play(s.lead, store.CustomerID(step.Customer))
	if err != nil {
		return err
	}
	line, err := json.Marshal(map[string][]scriptCall{"calls": s.calls(step)})
	if err != nil {
		return err
	}
	scripted, err := agent.Scripted("script:demo", string(line))
	if err != nil {
		return err
	}
	// The words are the customer's own, and not typed by the lead.
	turn, err := scripted.Chat(context.Background(), session.Limited(guard.CallerLimits{}), "", step.Says, nil)
	decision, decided := s.decision(step)
	if err != nil || !decided {
		return err
	}
	s.clock = s.clock.Add(20 * time.Minute)
	for _, action := range turn.Actions {
		decision.Action = action.ID
		if _, err := gate.Decide(s.lead, decision); err != nil {
			return err
		}
	}
	return nil
}

// decision is what a reviewer does with the step's request, if it isn't left waiting.
func (s *seeder) decision(step fixtures.DemoStep) (_ guard.Decision, decided bool) {
	switch {
	case step.Reject != "":
		return guard.Decision{Choice: guard.Reject, Reason: store.Reason(step.Reject)}, true
	case step.OnReturn:
		return guard.Decision{Choice: guard.Approve, OnReturn: true}, true
	}
	return guard.Decision{Choice: guard.Approve, Reason: "defective", Lines: s.lines(step.Invoice, step.Approve)}, step.Approve != nil
}

type scriptCall struct {
	Name string     `json:"name"`
	Args scriptArgs `json:"args"`
}

type scriptArgs struct {
	Invoice string               `json:"invoice_id,omitempty"`
	Lines   []store.LineID       `json:"line_ids,omitempty"`
	Units   map[store.LineID]int `json:"units,omitempty"`
	Address string               `json:"address,omitempty"`
	Plan    string               `json:"plan,omitempty"`
	Amount  string               `json:"amount,omitempty"`
	Credit  string               `json:"credit,omitempty"`
	Reason  string               `json:"reason,omitempty"`
	Summary string               `json:"summary,omitempty"`
}

func (s *seeder) calls(step fixtures.DemoStep) []scriptCall {
	args := scriptArgs{
		Invoice: step.Invoice, Lines: s.lines(step.Invoice, step.Items), Units: map[store.LineID]int{},
		Address: step.Address, Amount: step.Amount, Reason: step.Reason,
	}
	for _, line := range s.linesOf(step.Invoice) {
		if units := step.Units[line.Title]; units > 0 {
			args.Lines, args.Units[line.ID] = append(args.Lines, line.ID), units
		}
	}
	switch {
	case step.Invoice != "":
		return []scriptCall{{"get_invoice_detail", scriptArgs{Invoice: step.Invoice}}, {step.Tool, args}}
	case step.Plan != "":
		args = scriptArgs{Plan: step.Plan, Credit: step.Amount, Reason: step.Reason}
	case step.Amount == "":
		args = scriptArgs{Summary: step.Reason}
	}
	return []scriptCall{{step.Tool, args}}
}

func (s *seeder) linesOf(invoice string) []store.Line {
	for _, candidate := range s.shop.Invoices {
		if string(candidate.ID) == invoice {
			return candidate.Lines
		}
	}
	return nil
}

func (s *seeder) lines(invoice string, titles []string) (ids []store.LineID) {
	for _, line := range s.linesOf(invoice) {
		if slices.Contains(titles, line.Title) {
			ids = append(ids, line.ID)
		}
	}
	return ids
}
