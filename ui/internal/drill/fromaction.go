package drill

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// recentInvoices is how many of a customer's purchases a case keeps, beyond those that it can't do without.
const recentInvoices = 6

var standIns = []string{
	"Alex Marlow", "Robin Ashby", "Sasha Lindqvist", "Noor Calloway", "Jules Ferrand", "Kiran Whitlock", "Remy Castellan", "Toni Halvard",
}

// copier turns a real hold into a case.
type copier struct {
	Case
	hold     guard.Card
	facts    store.Facts
	scrub    scrubber
	invoices map[store.InvoiceID]copied
}

// copied is an invoice's id in the case, and its lines' ids in the case's order.
type copied struct {
	id    Text
	lines []store.LineID
}

// FromAction makes a case of a hold that a person has decided, with that decision as its answer. Names, emails, phone
// numbers and ids are replaced. It only reads the store.
func FromAction(gate *guard.Gate, by store.Name, id store.ActionID) (Case, error) {
	overview, err := gate.Overview(by)
	if err != nil {
		return Case{}, err
	}
	if overview.Role == "" {
		return Case{}, fmt.Errorf("%q is not a reviewer in this store: act --as one that `console reviewer list` shows", by)
	}
	hold, err := gate.Card(by, id)
	if err != nil {
		return Case{}, err
	}
	if hold.DecidedBy == "" || hold.Status != store.Applied && hold.Status != store.Rejected {
		return Case{}, fmt.Errorf("%s is %s, and a case needs a person's decision for its answer: pick one that was approved or rejected",
			hold.ID, view.Status(hold.Action))
	}
	source := sha256.Sum256([]byte(gate.PublicKey() + string(hold.ID) + hold.ProposedAt.String()))
	c := &copier{hold: hold, invoices: map[store.InvoiceID]copied{}, Case: Case{
		// Letters among the digits keep it from ever passing for a card number.
		Source: fmt.Sprintf("%xx%x", source[:4], source[4:8]), Skill: "our own holds", Currency: hold.Currency, Vary: new(0),
		Customer: Customer{Name: standIn(hold.Name, int(source[0])), Unknown: hold.Account == nil},
	}}
	for _, step := range []func(*guard.Gate) error{c.readFacts, c.hidePeople, c.copyAccount} {
		if err := step(gate); err != nil {
			return Case{}, err
		}
	}
	c.copyRequest()
	c.copyDecision()
	return c.Case, nil
}

// standIn picks an invented name that shares no word with the real one.
func standIn(name string, from int) string {
	for i := range standIns {
		candidate := standIns[(from+i)%len(standIns)]
		if !slices.ContainsFunc(strings.Fields(plain(candidate)), func(part string) bool { return strings.Contains(plain(name), part) }) {
			return candidate
		}
	}
	return "A. Customer"
}

func (c *copier) readFacts(gate *guard.Gate) error {
	for entry, err := range gate.Story(c.hold.ID) {
		if err != nil {
			return err
		}
		if entry.Ruling != nil {
			c.facts = entry.Ruling.Facts
		}
	}
	return nil
}

func (c *copier) hidePeople(gate *guard.Gate) error {
	c.scrub.addPerson(c.hold.Name, c.Customer.Name)
	c.scrub.addPerson(c.hold.Session.CustomerName, c.Customer.Name)
	// A bare number in a sentence is more often a count than the customer's id.
	if id := string(c.hold.Customer); len(id) > 3 || strings.Trim(id, "0123456789") != "" {
		c.scrub.add(id, "[id]")
	}
	for _, noun := range []string{"customer", "account", "id", "id is", "number", "number is"} {
		c.scrub.add(noun+" "+string(c.hold.Customer), noun+" [id]")
	}
	c.scrub.add(string(c.hold.ID), "this request")
	c.scrub.add(c.hold.Session.Ticket, "[ticket]")
	if account := c.hold.Account; account != nil {
		c.scrub.addPerson(account.Rep, "Morgan")
		if mailbox, _, _ := strings.Cut(account.Details.Email, "@"); len(mailbox) > 3 {
			c.scrub.add(mailbox, "[email]")
		}
	}
	reviewers, err := gate.Reviewers()
	for _, person := range reviewers {
		c.scrub.add(string(person.Name), "Morgan")
	}
	for _, note := range c.hold.Notes {
		c.scrub.add(string(note.By), "Morgan")
	}
	return err
}

func (c *copier) days(at time.Time) int { return max(int(c.hold.ProposedAt.Sub(at)/(24*time.Hour)), 0) }

// copyAccount takes the customer's history as it stood when the hold was decided.
func (c *copier) copyAccount(gate *guard.Gate) error {
	account := c.hold.Account
	if account == nil {
		c.invoices[c.hold.Invoice] = copied{id: "1001"}
		c.scrub.add(string(c.hold.Invoice), "1001")
		return nil
	}
	if !account.Since.IsZero() {
		c.Customer.SinceDays = c.days(account.Since)
	}
	if account.CurrentPlan.ID != c.hold.Plan {
		c.Customer.Plan = account.CurrentPlan.ID
	}
	reader, err := gate.Lookup(account.ID)
	if err != nil {
		return err
	}
	requests, err := reader.Requests()
	if err != nil {
		return err
	}
	invoices, err := reader.Invoices()
	refunds := c.refunds(requests)
	for i, invoice := range invoices {
		id := Text(fmt.Sprint(1000 + len(invoices) - i))
		c.scrub.add(string(invoice.ID), string(id))
		needed := invoice.ID == c.hold.Invoice || slices.ContainsFunc(refunds, func(r store.PastRefund) bool { return r.Invoice == invoice.ID })
		if invoice.Currency == c.Currency && (needed || len(c.Invoices) < recentInvoices && !invoice.Date.After(c.hold.ProposedAt)) {
			c.copyInvoice(id, invoice.Invoice)
		}
	}
	for _, refund := range refunds {
		if invoice, ok := c.invoices[refund.Invoice]; ok {
			c.Refunds = append(c.Refunds, Refund{invoice.id, c.days(refund.At), invoice.numbers(refund.Lines), c.amount(refund.Amount)})
		}
	}
	c.Disputes = make([]Text, c.facts.OpenDisputes)
	if c.facts.InvoiceDisputed {
		c.Disputes[0] = c.invoices[c.hold.Invoice].id
	}
	return err
}

// refunds lists what had gone back by then. The credits that needed no person become earlier requests, for their cap.
func (c *copier) refunds(requests guard.Requests) []store.PastRefund {
	refunds := requests.Earlier
	for _, a := range requests.Actions {
		c.scrub.add(string(a.ID), "an earlier request")
		switch {
		case a.ID == c.hold.ID || a.Status != store.Applied || c.hold.AppliedIn != 0 && a.AppliedIn > c.hold.AppliedIn:
		case a.Kind.OnInvoice():
			refunds = append(refunds, store.PastRefund{Invoice: a.Invoice, Lines: a.Lines, Amount: a.Amount, At: a.DecidedAt})
		case a.Kind == store.Credit && a.DecidedBy == "" && a.ProposedIn < c.hold.ProposedIn && c.days(a.ProposedAt) < 30:
			c.Earlier = append(c.Earlier, Request{Kind: a.Kind, Amount: c.amount(a.Amount)})
		}
	}
	return slices.DeleteFunc(refunds, func(r store.PastRefund) bool { return r.At.After(c.hold.DecidedAt) })
}

func (c *copier) amount(cents store.Cents) Text {
	if cents == 0 {
		return ""
	}
	return Text(c.Currency.Plain(cents))
}

func (c *copier) copyInvoice(id Text, from store.Invoice) {
	invoice, extra := Invoice{ID: id, Days: c.days(from.Date)}, from.Total
	var items, fees []store.LineID
	for _, line := range from.Lines {
		text := c.Currency.Plain(line.Amount) + " " + cmp.Or(c.scrub.clean(line.Title), "an item")
		if extra -= line.Amount; line.Kind == store.LineFee {
			invoice.Fees, fees = append(invoice.Fees, text), append(fees, line.ID)
		} else {
			invoice.Lines, items = append(invoice.Lines, text), append(items, line.ID)
		}
		if len(line.ID) > 3 {
			c.scrub.add(string(line.ID), "[line]")
		}
	}
	if invoice.Extra = c.amount(extra); len(from.Lines) == 0 {
		invoice.Extra = Text(c.Currency.Plain(extra))
	}
	c.Invoices, c.invoices[from.ID] = append(c.Invoices, invoice), copied{id, append(items, fees...)}
}

func (i copied) numbers(ids []store.LineID) (numbers []int) {
	for n, id := range i.lines {
		if slices.Contains(ids, id) {
			numbers = append(numbers, n+1)
		}
	}
	return numbers
}

func (c *copier) copyRequest() {
	asked, session, invoice := c.hold.Asked, c.hold.Session, c.invoices[c.hold.Invoice]
	r := Request{
		Kind: asked.Kind, Invoice: invoice.id, Lines: invoice.numbers(asked.Lines), Plan: asked.Plan, Confidence: c.facts.Confidence,
		Reason: c.scrub.clean(session.Reason), Reasoning: c.scrub.clean(session.Reasoning),
	}
	if bill, _ := c.invoice(invoice.id); r.Lines == nil {
		r.Amount = c.amount(asked.Amount)
	} else if pricesOf(c.Case, 0).sum(bill, r.Lines) != asked.Amount {
		r.Lines, r.Amount = nil, c.amount(asked.Amount)
	}
	for _, term := range session.Terms {
		r.Promised = append(r.Promised, c.scrub.clean(term))
	}
	for _, tag := range c.facts.Tags {
		r.Tags = append(r.Tags, spelt(c.scrub.clean(tag)))
	}
	for _, line := range session.Transcript {
		if text := c.scrub.clean(line.Text); text != "" && (line.Role == store.SpeakerCustomer || line.Role == store.SpeakerAgent) {
			c.Chat = append(c.Chat, string(line.Role)+": "+text)
		}
	}
	if c.facts.Exception != "" {
		c.Exception = "the terms that the agent promised"
	}
	// A drill asks no model, so a block that a model's answer softened needs a token in its place.
	if slices.ContainsFunc(c.hold.Findings, func(f store.Finding) bool { return f.Softened != "" }) {
		c.Override = "let a person decide this one"
	}
	c.Proposal = r
}

func (c *copier) copyDecision() {
	hold := c.hold
	key := Key{Decision: Approve, Why: "A reviewer approved it as proposed."}
	switch {
	case hold.Status == store.Rejected:
		key = Key{Decision: Reject, Why: "A reviewer rejected it.", Reasons: []store.Reason{cmp.Or(hold.Reason, "other")}}
	case hold.Edited():
		key.Amount, key.Why = c.amount(hold.Amount), "A reviewer approved {owed} of the {proposed} proposed."
	}
	for _, reason := range guard.Reasons() {
		if reason.Code == hold.Reason {
			key.Reasons, key.Why = []store.Reason{reason.Code}, key.Why+" The reason: "+reason.Means+"."
		}
	}
	for _, note := range hold.Notes {
		key.Why += " They noted: " + c.scrub.clean(note.Text)
	}
	for _, finding := range hold.Findings {
		if string(finding.Rule) != string(store.Refund) {
			key.Facts = append(key.Facts, "Held: "+c.scrub.clean(finding.Text))
		}
	}
	if said := hold.Session.Said(); said != "" {
		key.Facts = append(key.Facts, "Said: "+c.scrub.clean(said))
	}
	c.Answer = key
}
