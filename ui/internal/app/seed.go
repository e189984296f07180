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
	"countersign/store"
)

// seeder fills a demo store. Its holds are not written in: each is a scripted turn through the real tools and gate.
type seeder struct {
	lead       store.Name
	now, clock time.Time
	shop       store.Shop
}

func newSeeder(lead store.Name, clock func() time.Time) *seeder {
	if clock == nil {
		clock = time.Now
	}
	now := clock().UTC().Truncate(time.Second)
	return &seeder{lead: lead, now: now, clock: now.AddDate(0, 0, -14)}
}

func (s *seeder) seed(gate *guard.Gate) error {
	demo, err := fixtures.DemoShop()
	if err != nil {
		return err
	}
	if s.shop, err = buildShop(demo, s.now); err != nil {
		return err
	}
	if _, err := gate.Import(context.Background(), s.lead, s.shop, guard.Importing{}); err != nil {
		return err
	}
	for _, step := range demo.Step {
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
	turn, err := scripted.Chat(context.Background(), session, "", step.Says, nil)
	if err != nil || step.Reject == "" && step.Approve == nil {
		return err
	}
	s.clock = s.clock.Add(20 * time.Minute)
	for _, action := range turn.Actions {
		decision := guard.Decision{Action: action.ID, Choice: guard.Reject, Reason: store.Reason(step.Reject)}
		if step.Approve != nil {
			decision.Choice, decision.Reason, decision.Lines = guard.Approve, "defective", s.lines(step.Invoice, step.Approve)
		}
		_, err = gate.Decide(s.lead, decision)
	}
	return err
}

type scriptCall struct {
	Name string     `json:"name"`
	Args scriptArgs `json:"args"`
}

type scriptArgs struct {
	Invoice string         `json:"invoice_id,omitempty"`
	Lines   []store.LineID `json:"line_ids,omitempty"`
	Plan    string         `json:"plan,omitempty"`
	Amount  string         `json:"amount,omitempty"`
	Credit  string         `json:"credit,omitempty"`
	Reason  string         `json:"reason,omitempty"`
	Summary string         `json:"summary,omitempty"`
}

func (s *seeder) calls(step fixtures.DemoStep) []scriptCall {
	args := scriptArgs{Invoice: step.Invoice, Lines: s.lines(step.Invoice, step.Items), Amount: step.Amount, Reason: step.Reason}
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

func (s *seeder) lines(invoice string, titles []string) (ids []store.LineID) {
	for _, candidate := range s.shop.Invoices {
		for _, line := range candidate.Lines {
			if string(candidate.ID) == invoice && slices.Contains(titles, line.Title) {
				ids = append(ids, line.ID)
			}
		}
	}
	return ids
}
