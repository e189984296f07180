package guard_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"countersign/guard"
	"countersign/store"
)

const (
	cardNumber = "4111111111111111"
	withCard   = "my card is 4111 1111 1111 1111, thanks"
)

var anyCard = regexp.MustCompile(`4111\D?1111\D?1111`)

func noCard(t tester, where string, value any) {
	t.Helper()
	if anyCard.MatchString(fmt.Sprintf("%+v", value)) {
		t.Errorf("the card number is in %s", where)
	}
}

// holdsNoCard looks at every byte on disk, freed pages included, and at the export.
func (d *desk) holdsNoCard() {
	d.t.Helper()
	for _, file := range must(os.ReadDir(d.config.KeyDir)) {
		noCard(d.t, file.Name(), string(must(os.ReadFile(filepath.Join(d.config.KeyDir, file.Name())))))
	}
	var export bytes.Buffer
	d.ok(d.Export(&export))
	noCard(d.t, "the export", export.String())
}

func TestNoCardNumberInAProposalIsStoredOrJudged(t *testing.T) {
	d := newDesk(t)
	d.amend(`[[rule]]
id = "reads"
says = "It reads the evidence."
when = 'evidence.number != "" and reason != ""'
ask = "Is it odd?"
then = "hold"
card = "{evidence.number} {reason}"`)
	asked := d.judge(func(q guard.Question) (bool, string, error) {
		noCard(t, "the question", q)
		if q.Terms.Amount == 100 {
			return true, withCard, nil
		}
		return false, "", errors.New(withCard)
	})
	for _, amount := range []string{"1", "2"} {
		var p guard.Proposal
		d.ok(json.Unmarshal(fmt.Appendf(nil, `{"kind": "credit", "customer": "nobody", "amount": %[3]s, "key": "%[3]s %[1]s",
			"reason": %[2]q, "reasoning": %[2]q, "ticket": %[1]s, "customer_name": %[2]q, "references": [%[1]s],
			"exception_ticket": %[1]q, "override_token": %[1]q, "transcript": [{"role": %[1]q, "text": %[2]q}],
			"evidence": {"number": %[1]s, %[1]q: 1, "deep": {%[1]q: [%[2]q]}}}`, cardNumber, withCard, amount), &p))
		card := d.card(d.hold(p))
		noCard(t, "the card", card)
		says(t, card.Session.Reason, "my card is [card removed], thanks")
		p.Key, p.NonStandardTerms = "", []string{withCard}
		must(d.propose(p))
	}
	equal(t, "questions asked", *asked, 4)
	d.holdsNoCard()
}

func TestACardNumberAsAnIDIsRefusedAndNotQuoted(t *testing.T) {
	d := newDesk(t)
	held := d.hold(refund(ada, "101"))
	var errs []error
	for _, field := range []string{
		"kind", "customer", "invoice", "lines", "amount", "currency", "plan", "tags", "ceiling", "environment", "submitted_at", cardNumber,
	} {
		p := map[string]any{"kind": "refund", "customer": ada, "invoice": "old", field: cardNumber}
		var proposal guard.Proposal
		err := json.Unmarshal(must(json.Marshal(p)), &proposal)
		if err == nil {
			_, err = d.propose(proposal)
		}
		errs = append(errs, err)
	}
	errs = append(errs,
		errOf(d.Admit(t.Context(), cardNumber, credit(ada, "1"))),
		errOf(d.Play(cardNumber, ada)), errOf(d.Play(lead, cardNumber)), errOf(d.Card(lead, cardNumber)),
		errOf(d.edit(lead, held, cardNumber)), errOf(d.edit(lead, held, "", cardNumber)),
		errOf(d.Decide(lead, guard.Decision{Action: held.ID, Choice: guard.Reject, Reason: cardNumber})),
		errOf(d.SetReviewer(lead, store.Reviewer{Name: cardNumber, Role: store.RoleLead})),
		errOf(d.SetReviewer(lead, store.Reviewer{Name: "new", Role: cardNumber})),
		errOf(d.SetReviewer(lead, store.Reviewer{Name: "new", Role: store.RoleLead, PublicKey: withCard})),
		d.RemoveReviewer(lead, cardNumber), errOf(d.Grant(lead, cardNumber, ada, "")),
		errOf(d.OpenDispute(lead, ada, cardNumber, "")), errOf(d.CloseDispute(lead, cardNumber)),
		errOf(d.ApplyPolicy(lead, policyWith("# "+withCard))),
	)
	for _, change := range []store.ContextChange{
		{Set: store.Context{"note": cardNumber}}, {Set: store.Context{cardNumber: "x"}}, {Unset: []string{cardNumber}},
		{Agent: cardNumber, Set: store.Context{"shift": "closed"}},
	} {
		errs = append(errs, errOf(d.ChangeContext(lead, change)))
	}
	for i, err := range errs {
		if err == nil {
			t.Errorf("call %d was accepted", i)
		}
		noCard(t, fmt.Sprint("error ", i), err)
	}
	d.holdsNoCard()
}

func TestNoCardNumberInAChatIsStored(t *testing.T) {
	d := newDesk(t)
	turn := d.turn(ada, "", withCard)
	noCard(t, "the message that a model is given", turn.Message)
	must(turn.Wrote(withCard))
	for _, args := range []string{`{"n": ` + cardNumber + `, "` + cardNumber + `": ["` + withCard + `"]}`, "{" + withCard} {
		noCard(t, "a call", string(must(json.Marshal(turn.Called(store.Call{Name: cardNumber, Args: []byte(args), Result: withCard})))))
	}
	asked := refund(ada, "101")
	asked.Reason = withCard
	d.is(must(turn.Propose(t.Context(), asked)).Action, store.Held, "refund")
	must(turn.HandOff(withCard, cardNumber))
	turn.Memory = []byte(`{"last": "` + withCard + `"}`)
	must(turn.Finish(guard.Reply{Text: withCard, Model: cardNumber, Withheld: withCard, Causes: []string{withCard}}))
	says(t, string(d.turn(ada, turn.Thread, "And?").Memory), "my card is [card removed]")
	d.holdsNoCard()
}

func TestNoCardNumberInANoteOrPayoutIsStored(t *testing.T) {
	d := external(t)
	a := d.hold(refund(ada, "101"))
	for _, choice := range []guard.Choice{guard.Escalate, guard.Reject, guard.Reopen} {
		by := map[guard.Choice]store.Name{guard.Escalate: trainee}[choice]
		must(d.Decide(cmp.Or(by, reviewer), guard.Decision{Action: a.ID, Choice: choice, Reason: "other", Note: withCard}))
	}
	must(d.Decide(lead, guard.Decision{Action: a.ID, Choice: guard.Approve, Note: withCard}))
	equal(t, "notes on the card", len(d.card(a).Notes), 4)
	noCard(t, "a failed payout", d.payOut("", errors.New(withCard)))
	noCard(t, "a payout", d.payOut(withCard, nil))
	must(d.Settle(lead, d.admit(credit(ada, "1"), store.Applied).ID, withCard))
	must(d.Void(context.Background(), lead, d.admit(credit(ada, "2"), store.Applied).ID, false, withCard))
	must(d.Grant(lead, store.GrantOverride, ada, withCard))
	must(d.OpenDispute(lead, ada, "", withCard))
	d.holdsNoCard()
}

func TestNoCardNumberInAnImportIsStored(t *testing.T) {
	d := newDesk(t)
	const c = cardNumber
	invoice := func(id store.InvoiceID, line store.Line) store.Invoice {
		return store.Invoice{ID: id, Customer: "5", Lines: []store.Line{line}}
	}
	result := must(d.Import(t.Context(), lead, store.Shop{
		Customers: []store.Persona{
			{Customer: store.Customer{ID: "5", Rep: c}, Details: store.Profile{Name: c, Email: c, Country: c, Story: c, Prompts: []string{c}}},
			{Customer: store.Customer{ID: c}}, {Customer: store.Customer{ID: "6", Plan: c}}, {Customer: store.Customer{ID: "7", Currency: c}},
		},
		Invoices: []store.Invoice{
			invoice("501", store.Line{ID: "a", Kind: c, Title: c, Track: c, Artist: c, Album: c, Genre: c}),
			invoice(c, store.Line{ID: "a"}), invoice("502", store.Line{ID: c}), {ID: "503", Customer: c}, {ID: "504", Customer: "5", Currency: c},
		},
		PastRefunds: []store.PastRefund{
			{ID: c, Customer: "5", Invoice: "501"}, {ID: "r1", Customer: "1", Invoice: c},
			{ID: "r2", Customer: "5", Invoice: "501", Lines: []store.LineID{c}}, {ID: "r3", Customer: "5", Invoice: "501", Currency: c},
		},
		Tracks: []store.Track{{ID: "t2", Title: c, Artist: c, Genre: c}, {ID: c}, {ID: "t3", Currency: c}},
		Plans:  []store.Plan{{ID: "gold", Name: c}, {ID: c}, {ID: "tin", Currency: c}},
	}, guard.Importing{}))
	equal(t, "rows skipped", len(result.Skipped), 15)
	noCard(t, "the report", result)
	equal(t, "the name", d.account("5").Details.Name, "[card removed]")
	d.holdsNoCard()
}
