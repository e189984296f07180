// Package drill is the training room: cases, the cards that the real gate makes of them in throw-away stores, the
// marking of answers, and each trainee's results.
package drill

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/fixtures"
	"countersign/store"
)

// Case is one situation with its right answer, as a trainer writes it. Times are in days before the card is shown.
type Case struct {
	ID string `toml:"id"`
	// Skill is shared by the cases that contrast with each other.
	Skill string `toml:"skill"`
	// Shop is the demo shop under whose policy it is played. It defaults to its file's, and then to the drill's.
	Shop fixtures.Shop `toml:"shop,omitempty"`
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

// Invoice is an order, paid on its day. Its lines, then its fees and then its shipping are numbered from 1.
type Invoice struct {
	ID   Text `toml:"id"`
	Days int  `toml:"days"`
	// Lines and Fees are each a price and a title, "9.99 Harbour Lights", with any units in front: "4 × 18.00 Mug".
	Lines []string `toml:"lines,omitempty,multiline"`
	Fees  []string `toml:"fees,omitempty,multiline"`
	// SKUs are those of the Lines, in the same order.
	SKUs     []string `toml:"skus,omitempty"`
	Shipping Text     `toml:"shipping,omitempty"`
	// Extra is what the total has beyond its lines, such as tax.
	Extra Text `toml:"extra,omitempty"`

	PaidBy string `toml:"paid_by,omitempty"`
	// Uncaptured is the part of the total that wasn't collected, and ChargedBack what the bank took.
	Unpaid      bool `toml:"unpaid,omitempty"`
	Uncaptured  Text `toml:"uncaptured,omitempty"`
	ChargedBack Text `toml:"charged_back,omitempty"`

	// Fulfilment need not be given for an order that has Shipped in full.
	Fulfilment store.Fulfilment `toml:"fulfilment,omitempty"`
	Shipped    *int             `toml:"shipped,omitempty"`
	Delivered  *int             `toml:"delivered,omitempty"`
	Cancelled  bool             `toml:"cancelled,omitempty"`
	Address    string           `toml:"address,omitempty"`
	Tracking   string           `toml:"tracking,omitempty"`
	Risk       store.Risk       `toml:"risk,omitempty"`
	Tags       []string         `toml:"tags,omitempty"`
}

// Part is some of an invoice: whole Lines, and Units of others. Both are by a line's number.
type Part struct {
	Lines []int       `toml:"lines,omitempty"`
	Units map[int]int `toml:"units,omitempty,inline"`
}

// numbers are all the lines that it names. With none, it is the whole.
func (p Part) numbers() []int {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(p.Lines), maps.Keys(p.Units)))))
}

func (p Part) named() bool { return p.Lines != nil || p.Units != nil }

func (p Part) lineIDs(invoice Text) (ids []store.LineID) {
	for _, n := range p.numbers() {
		ids = append(ids, lineID(invoice, n))
	}
	return ids
}

func (p Part) unitsByID(invoice Text) map[store.LineID]int {
	if len(p.Units) == 0 {
		return nil
	}
	units := map[store.LineID]int{}
	for n, count := range p.Units {
		units[lineID(invoice, n)] = count
	}
	return units
}

// Refund is money that has already gone back: a part, an amount, or with neither the whole invoice.
type Refund struct {
	Invoice Text `toml:"invoice"`
	Days    int  `toml:"days"`
	Part
	Amount Text `toml:"amount,omitempty"`
}

// Payment is a row from the card processor that has no invoice, such as a pending authorisation.
type Payment struct {
	Days   int    `toml:"days"`
	Amount Text   `toml:"amount"`
	State  string `toml:"state"`
}

// Request is something that the agent proposes.
type Request struct {
	Kind    store.Kind `toml:"kind,omitempty"`
	Invoice Text       `toml:"invoice,omitempty"`
	Part
	Amount     Text         `toml:"amount,omitempty"`
	Address    string       `toml:"address,omitempty"`
	Wanted     string       `toml:"wanted,omitempty"`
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
	// The Part or the Amount, with Less taken off, is what is owed if that isn't all that was proposed.
	Part
	Amount Text `toml:"amount,omitempty"`
	Less   Text `toml:"less,omitempty"`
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

func lineID(invoice Text, number int) store.LineID {
	return store.LineID(fmt.Sprintf("%s-%d", invoice, number))
}

// labelled splits "label: text".
func labelled(line string) (label, text string) {
	label, text, _ = strings.Cut(line, ":")
	return strings.TrimSpace(label), strings.TrimSpace(text)
}
