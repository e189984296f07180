package drill

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// standInAddress takes the place of the address that a customer asked for.
const standInAddress = "1 Example Street, Anytown"

var standIns = []string{
	"Alex Marlow", "Robin Ashby", "Sasha Lindqvist", "Noor Calloway", "Jules Ferrand", "Kiran Whitlock", "Remy Castellan", "Toni Halvard",
}

// copier turns a real hold into a case.
type copier struct {
	Case
	hold  guard.Card
	facts store.Facts
	// waited says that its approval was on return.
	waited   bool
	scrub    scrubber
	invoices map[store.InvoiceID]copied
}

// FromAction makes a case of a hold that a person has decided, with that decision as its answer. Names, emails, phone
// numbers, ids and the orders' addresses are replaced. It only reads the store.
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
	source := sourceOf(gate, hold.Action)
	c := &copier{hold: hold, invoices: map[store.InvoiceID]copied{}, Case: Case{
		Source: source, Skill: "our own holds", Currency: hold.Currency, Vary: new(0),
		Customer: Customer{Name: standIn(hold.Name, int(source[0])), Unknown: hold.Account == nil},
	}}
	if hold.Bill != nil && hold.Bill.Fulfilment != "" {
		c.Shop = fixtures.Parcels
	}
	for _, step := range []func(*guard.Gate) error{c.readFacts, c.hidePeople, c.copyAccount} {
		if err := step(gate); err != nil {
			return Case{}, err
		}
	}
	c.copyRequest()
	c.copyDecision()
	return c.Case, nil
}

// sourceOf is the fingerprint of a hold, from which nobody can tell whose it was.
func sourceOf(gate *guard.Gate, a store.Action) string {
	sum := sha256.Sum256([]byte(gate.PublicKey() + string(a.ID) + a.ProposedAt.String()))
	// Letters among the digits keep it from ever passing for a card number.
	return fmt.Sprintf("%xx%x", sum[:4], sum[4:8])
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
		c.waited = c.waited || entry.Type == store.EventAwaiting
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
	c.scrub.addAddress(c.hold.Session.Address)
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

func (c *copier) copyRequest() {
	asked, session, invoice := c.hold.Asked, c.hold.Session, c.invoices[c.hold.Invoice]
	r := Request{
		Kind: asked.Kind, Invoice: invoice.id, Part: invoice.part(asked), Plan: asked.Plan, Confidence: c.facts.Confidence,
		Reason: c.scrub.clean(session.Reason), Reasoning: c.scrub.clean(session.Reasoning), Wanted: c.scrub.clean(session.Wanted),
	}
	switch bill, _ := c.invoice(invoice.id); {
	case asked.Is(store.AddressChange):
		r.Address = standInAddress
	case asked.Is(store.Cancellation):
		r.Part = Part{}
	case asked.Is(store.Replacement):
	case !r.named() || pricesOf(c.Case, 0).sum(bill, r.Part) != asked.Amount:
		r.Part, r.Amount = Part{}, c.amount(asked.Amount)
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
		if hold.Is(store.Replacement) {
			key.Part = c.invoices[hold.Invoice].part(hold.Terms)
		}
	}
	if c.waited && key.Decision == Approve {
		key.Decision, key.Why = OnReturn, key.Why+" It waited for the goods to come back."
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
		if !guard.Usual(hold.Terms, finding) {
			key.Facts = append(key.Facts, "Held: "+c.scrub.clean(finding.Text))
		}
	}
	if said := hold.Session.Said(); said != "" {
		key.Facts = append(key.Facts, "Said: "+c.scrub.clean(said))
	}
	c.Answer = key
}
