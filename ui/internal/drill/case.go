// Package drill is the training room: cases, the cards that the real gate makes of them in throw-away stores, the
// marking of answers, and each trainee's results.
package drill

import (
	"cmp"
	"fmt"
	"strings"

	"countersign/store"
)

// Case is one situation with its right answer, as a trainer writes it. Times are in days before the card is shown.
type Case struct {
	ID string `toml:"id"`
	// Skill is shared by the cases that contrast with each other.
	Skill string `toml:"skill"`
	// Role is lead for a duty that only a lead has. Any role meets the other cases.
	Role store.Role `toml:"role,omitempty"`
	// Vary is how far, in per cent, a seed may move all its amounts.
	Vary     *int           `toml:"vary,omitempty"`
	Currency store.Currency `toml:"currency,omitempty"`
	// Source is a fingerprint of the real hold that it was made from, so that it isn't added twice.
	Source string `toml:"source,omitempty"`

	Customer Customer `toml:"customer,inline"`
	// Chat has lines such as "customer: It won't play."
	Chat   []string `toml:"chat,omitempty,multiline"`
	OnFile []string `toml:"on_file,omitempty,multiline"`
	// Disputes has the invoice of each open dispute, or "" for one that names none.
	Disputes []Text `toml:"disputes,omitempty"`
	// Override and Exception are the notes of grants that a lead made beforehand.
	Override    string `toml:"override,omitempty"`
	Exception   string `toml:"exception,omitempty"`
	BrokenTrail bool   `toml:"broken_trail,omitempty"`

	Invoices []Invoice `toml:"invoices,omitempty"`
	Refunds  []Refund  `toml:"refunds,omitempty"`
	Payments []Payment `toml:"payments,omitempty"`
	Earlier  []Request `toml:"earlier,omitempty"`
	Proposal Request   `toml:"proposal"`
	Answer   Key       `toml:"answer"`

	// Place is where it is written.
	Place string `toml:"-"`
}

// Text is an id or an amount, which a file may write with or without quotes.
type Text string

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Text) UnmarshalText(text []byte) error {
	*t = Text(strings.TrimSpace(string(text)))
	return nil
}

// Customer is the person who is asking.
type Customer struct {
	Name      string       `toml:"name"`
	Country   string       `toml:"country,omitempty"`
	SinceDays int          `toml:"since_days,omitempty"`
	Plan      store.PlanID `toml:"plan,omitempty"`
	// Unknown leaves them out of the store.
	Unknown bool `toml:"unknown,omitempty"`
}

// Invoice is a purchase, paid on its day. Its lines, and then its fees, are numbered from 1.
type Invoice struct {
	ID   Text `toml:"id"`
	Days int  `toml:"days"`
	// Lines and Fees are each a price and a title: "9.99 Harbour Lights".
	Lines []string `toml:"lines,omitempty,multiline"`
	Fees  []string `toml:"fees,omitempty,multiline"`
	// Extra is what the total has beyond its lines, such as tax.
	Extra Text `toml:"extra,omitempty"`
}

// Refund is money that has already gone back: some lines, an amount, or with neither the whole invoice.
type Refund struct {
	Invoice Text  `toml:"invoice"`
	Days    int   `toml:"days"`
	Lines   []int `toml:"lines,omitempty"`
	Amount  Text  `toml:"amount,omitempty"`
}

// Payment is a row from the card processor that has no invoice, such as a pending authorisation.
type Payment struct {
	Days   int    `toml:"days"`
	Amount Text   `toml:"amount"`
	State  string `toml:"state"`
}

// Request is something that the agent proposes.
type Request struct {
	Kind       store.Kind   `toml:"kind,omitempty"`
	Invoice    Text         `toml:"invoice,omitempty"`
	Lines      []int        `toml:"lines,omitempty"`
	Amount     Text         `toml:"amount,omitempty"`
	Plan       store.PlanID `toml:"plan,omitempty"`
	Reason     string       `toml:"reason,omitempty"`
	Reasoning  string       `toml:"reasoning,omitempty"`
	Promised   []string     `toml:"promised,omitempty"`
	Tags       []string     `toml:"tags,omitempty"`
	Confidence *float64     `toml:"confidence,omitempty"`
	// Approved has a colleague approve it, with Note. On the card itself, that is the first of two approvals.
	Approved bool   `toml:"approved,omitempty"`
	Note     string `toml:"note,omitempty"`
}

// Key is a case's right answer, for someone with the authority to give it.
type Key struct {
	Decision Decision `toml:"decision"`
	// Also are other decisions that earn the mark.
	Also []Decision `toml:"also,omitempty"`
	// Lines or Amount, with Less taken off, is what is owed if that isn't all that was proposed.
	Lines  []int `toml:"lines,omitempty"`
	Amount Text  `toml:"amount,omitempty"`
	Less   Text  `toml:"less,omitempty"`
	// Reasons are the codes that earn the mark, the best first.
	Reasons []store.Reason `toml:"reasons,omitempty"`
	// Split holds the earlier requests and this one together against the role's limit.
	Split bool `toml:"split,omitempty"`
	// Flags must fire, and NoFlags must not, for the answer to be right.
	Flags   []store.RuleID `toml:"flags,omitempty"`
	NoFlags []store.RuleID `toml:"no_flags,omitempty"`
	Why     string         `toml:"why"`
	// Facts are what mattered, each behind the place where it shows: "Payments: only one charge has settled".
	Facts []string `toml:"facts,omitempty,multiline"`
}

// reach is how far a seed may move the amounts, in thousandths. By default it is enough that they can't be learnt by heart.
func (c Case) reach() int {
	if c.Vary == nil {
		return 150
	}
	return 10 * *c.Vary
}

func (c Case) currency() store.Currency { return cmp.Or(c.Currency, store.USD) }

func (c Case) invoice(id Text) (Invoice, bool) {
	for _, invoice := range c.Invoices {
		if invoice.ID == id {
			return invoice, true
		}
	}
	return Invoice{}, false
}

func (r Request) kind() store.Kind { return cmp.Or(r.Kind, store.Refund) }

func lineIDs(invoice Text, numbers []int) (ids []store.LineID) {
	for _, n := range numbers {
		ids = append(ids, store.LineID(fmt.Sprintf("%s-%d", invoice, n)))
	}
	return ids
}

// labelled splits "label: text".
func labelled(line string) (label, text string) {
	label, text, _ = strings.Cut(line, ":")
	return strings.TrimSpace(label), strings.TrimSpace(text)
}
