package drill

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"countersign/agent"
	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

// The people in every throw-away store.
const (
	you       store.Name       = "you"
	colleague store.Name       = "morgan"
	customer  store.CustomerID = "1"
)

// setting is all that a case's store is made from, so that the same store can be made again.
type setting struct {
	Case
	prices prices
	role   store.Role
	policy string
	now    time.Time
}

// stage is a case played through the gate of a throw-away store, up to the moment of deciding.
type stage struct {
	setting
	gate          *guard.Gate
	action        store.Action
	earlier       []store.Action
	token, ticket string
}

// play builds the store, hands it to use, and removes it. No store outlives a call, so none is left behind by a trainee
// who walks away from a card.
func (s setting) play(ctx context.Context, use func(*stage) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// No language model is asked, so that a card is the same on every machine.
	a, discard, err := app.Throwaway(app.Options{Reviewer: colleague, Model: agent.BuiltinName, Clock: func() time.Time { return s.now }}, false)
	if err != nil {
		return fmt.Errorf("can't make a practice store: %w", err)
	}
	defer discard()
	st := &stage{setting: s, gate: a.Gate}
	for _, step := range []func(context.Context) error{st.staff, st.stock, st.grant, st.propose} {
		if err := step(ctx); err != nil {
			return cmp.Or(ctx.Err(), error(Unfit{s.ID, err.Error()}))
		}
	}
	if s.BrokenTrail {
		if err := tamper(a.Data); err != nil {
			return Unfit{s.ID, err.Error()}
		}
	}
	return use(st)
}

func (st *stage) staff(context.Context) error {
	if st.policy != fixtures.Policy {
		if _, err := st.gate.ApplyPolicy(colleague, st.policy); err != nil {
			return err
		}
	}
	_, err := st.gate.SetReviewer(colleague, store.Reviewer{Name: you, Role: st.role})
	return err
}

func (st *stage) stock(ctx context.Context) error {
	if st.Customer.Unknown {
		return nil
	}
	imported, err := st.gate.Import(ctx, colleague, st.shop(), guard.Importing{})
	if err != nil {
		return err
	}
	if len(imported.Skipped) > 0 {
		return errors.New(imported.Skipped[0])
	}
	for _, invoice := range st.Disputes {
		if _, err := st.gate.OpenDispute(colleague, customer, store.InvoiceID(invoice), ""); err != nil {
			return err
		}
	}
	return nil
}

func (st *stage) grant(context.Context) (err error) {
	if st.Override != "" {
		st.token, err = st.gate.Grant(colleague, store.GrantOverride, customer, st.Override)
	}
	if st.Exception != "" && err == nil {
		st.ticket, err = st.gate.Grant(colleague, store.GrantException, customer, st.Exception)
	}
	return err
}

func (st *stage) propose(ctx context.Context) (err error) {
	for _, request := range st.Earlier {
		action, err := st.admit(ctx, request, nil)
		if err != nil {
			return fmt.Errorf("an earlier request: %w", err)
		}
		st.earlier = append(st.earlier, action)
	}
	var chat []store.Utterance
	for _, line := range st.Chat {
		speaker, text := labelled(line)
		chat = append(chat, store.Utterance{Role: store.Speaker(spelt(speaker)), Text: st.prices.fill(text)})
	}
	st.action, err = st.admit(ctx, st.Proposal, chat)
	return err
}

func (st *stage) admit(ctx context.Context, r Request, chat []store.Utterance) (store.Action, error) {
	proposal := guard.Proposal{
		Kind: r.kind(), Customer: customer, CustomerName: st.Customer.Name, Invoice: store.InvoiceID(r.Invoice),
		Lines: r.lineIDs(r.Invoice), Units: r.unitsByID(r.Invoice), Address: r.Address, Wanted: r.Wanted,
		Currency: st.currency(), Plan: r.Plan, Tags: r.Tags, Confidence: r.Confidence,
		Reason: st.prices.fill(r.Reason), Reasoning: st.prices.fill(r.Reasoning), NonStandardTerms: r.Promised,
		Transcript: chat, OverrideToken: st.token, ExceptionTicket: st.ticket,
	}
	if r.Amount != "" {
		proposal.Amount = st.currency().Plain(st.prices.of(r.Amount))
	}
	action, err := st.gate.Admit(ctx, guard.ChatAgent, proposal)
	if err != nil || !r.Approved || action.Status != store.Held {
		return action, err
	}
	return st.gate.Decide(colleague, guard.Decision{Action: action.ID, Choice: guard.Approve, Note: st.prices.fill(r.Note)})
}

// tamper hides a payment as an intruder would, by editing the file, so that the fault on the card is really found.
func tamper(dir string) error {
	path := filepath.Join(dir, "console.db")
	data, err := os.ReadFile(path) //nolint:gosec // it is the throw-away store
	if err != nil {
		return err
	}
	altered := bytes.ReplaceAll(data, []byte(`"type":"`+store.EventApproved+`"`), []byte(`"type":"`+store.EventRejected+`"`))
	if bytes.Equal(data, altered) {
		return errors.New("its trail has no approval to alter")
	}
	return os.WriteFile(path, altered, 0o600) //nolint:gosec // likewise
}
