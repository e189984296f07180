package guard

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/decode"
	"countersign/guard/internal/policy"
	"countersign/store"
)

// Proposal is an action that an agent asks for. It needs Kind, Customer, and what its kind needs: an Invoice for a
// refund or waiver, an Amount for a credit, a Plan for a plan change.
type Proposal struct {
	// Key makes a retry safe: the same key gives the first result.
	Key      string           `json:"key,omitempty"`
	Kind     store.Kind       `json:"kind,omitempty"`
	Customer store.CustomerID `json:"customer,omitempty"`
	Invoice  store.InvoiceID  `json:"invoice,omitempty"`
	// A refund names Lines, or an Amount, or neither for all that is left.
	Lines []store.LineID `json:"lines,omitempty"`
	// Units takes only some units of a line. A line that isn't in it means all that is left of that line.
	Units map[store.LineID]int `json:"units,omitempty"`
	// Address is the new one, for an address change. Wanted is what the customer would like as a replacement.
	Address string `json:"address,omitempty"`
	Wanted  string `json:"wanted,omitempty"`
	// Amount is written as people type it, such as "12.50". On a plan change it is the credit that comes with it.
	Amount string `json:"amount,omitempty"`
	// Currency defaults to the invoice's or the customer's, and must agree with it.
	Currency store.Currency `json:"currency,omitempty"`
	Plan     store.PlanID   `json:"plan,omitempty"`

	// Tags, BlastRadius and Ceiling can only tighten what the gate derives.
	Tags        []string `json:"tags,omitempty"`
	BlastRadius int      `json:"blast_radius,omitempty"`
	Ceiling     string   `json:"ceiling,omitempty"`
	Environment string   `json:"environment,omitempty"`

	VerificationScore *float64 `json:"verification_score,omitempty"`
	Confidence        *float64 `json:"confidence,omitempty"`
	NonStandardTerms  []string `json:"non_standard_terms,omitempty"`
	ExceptionTicket   string   `json:"exception_ticket,omitempty"`
	OverrideToken     string   `json:"override_token,omitempty"`

	// The rest is evidence, for rules and reviewers.
	Reason       string            `json:"reason,omitempty"`
	Reasoning    string            `json:"reasoning,omitempty"`
	Ticket       string            `json:"ticket,omitempty"`
	CustomerName string            `json:"customer_name,omitempty"`
	SubmittedAt  string            `json:"submitted_at,omitempty"`
	References   []string          `json:"references,omitempty"`
	Evidence     map[string]string `json:"evidence,omitempty"`
	Transcript   []store.Utterance `json:"transcript,omitempty"`
}

// UnmarshalJSON reads a proposal as agents write it: ids and amounts as strings or numbers, and null for absent. An
// unknown field is an error, since a misspelt "amount" would otherwise ask for the whole invoice.
func (p *Proposal) UnmarshalJSON(data []byte) error {
	if len(data) > MaxProposal {
		return errTooLarge
	}
	*p = Proposal{}
	return decode.Object(data, map[string]decode.Field{
		"key": decode.Text(&p.Key), "kind": decode.Text(&p.Kind), "customer": decode.Text(&p.Customer),
		"invoice": decode.Text(&p.Invoice), "lines": decode.List(&p.Lines), "units": decode.Units(&p.Units),
		"amount": decode.Amount(&p.Amount), "currency": decode.Text(&p.Currency), "plan": decode.Text(&p.Plan),
		"address": decode.Address(&p.Address), "wanted": decode.Text(&p.Wanted), "tags": decode.List(&p.Tags),
		"blast_radius": decode.Whole(&p.BlastRadius), "ceiling": decode.Text(&p.Ceiling), "environment": decode.Text(&p.Environment),
		"verification_score": decode.Share(&p.VerificationScore), "confidence": decode.Share(&p.Confidence),
		"non_standard_terms": decode.Terms(&p.NonStandardTerms), "exception_ticket": decode.Text(&p.ExceptionTicket),
		"override_token": decode.Text(&p.OverrideToken), "reason": decode.Text(&p.Reason), "reasoning": decode.Text(&p.Reasoning),
		"ticket": decode.Text(&p.Ticket), "customer_name": decode.Text(&p.CustomerName), "submitted_at": decode.Text(&p.SubmittedAt),
		"references": decode.List(&p.References), "evidence": decode.Evidence(&p.Evidence),
		"transcript": decode.Transcript(&p.Transcript),
	})
}

const (
	maxTags        = 50
	maxBlastRadius = 1_000_000_000
	// maxAddress is the most characters in an address, or in what is wanted as a replacement.
	maxAddress = 1000
)

// checked is the proposal in one spelling, with every word that goes on the trail checked.
func (p Proposal) checked() (Proposal, error) {
	if data, err := json.Marshal(p); err != nil || len(data) > MaxProposal {
		return p, cmp.Or(p.checkRanges(), err, errTooLarge)
	}
	if err := p.checkSizes(); err != nil {
		return p, err
	}
	var errs []error
	word := func(what, text string) string {
		text, err := checkID(what, text)
		errs = append(errs, err)
		return text
	}
	p.Kind = store.Kind(policy.KindName(word("kind", string(p.Kind))))
	p.Customer = store.CustomerID(word("customer", string(p.Customer))).Stored()
	p.Invoice = store.InvoiceID(word("invoice", string(p.Invoice)))
	p.Plan = store.PlanID(clean.Lower(word("plan", string(p.Plan))))
	p.Environment = cmp.Or(clean.Lower(word("environment", p.Environment)), policy.DefaultEnvironment)
	if units := p.Units; len(units) > 0 { // a line that has a count is one of the lines
		p.Lines, p.Units = slices.Clone(p.Lines), map[store.LineID]int{}
		for id, n := range units {
			id = store.LineID(word("line", string(id)))
			p.Lines, p.Units[id] = append(p.Lines, id), n
		}
	} else {
		p.Units = nil
	}
	p.Address, p.Wanted = oneLine(p.Address), strings.TrimSpace(p.Wanted)
	p.Lines = distinct(p.Lines, func(id store.LineID) store.LineID { return store.LineID(word("line", string(id))) })
	p.Tags = distinct(p.Tags, func(tag string) string { return clean.Lower(word("tag", tag)) })
	p.Ceiling = strings.TrimSpace(p.Ceiling)
	if len(p.Amount) > maxID || len(p.Ceiling) > maxID {
		errs = append(errs, fmt.Errorf("an amount is longer than %d characters: write it like 12.50", maxID))
	}
	p.ExceptionTicket = strings.ToUpper(strings.TrimSpace(p.ExceptionTicket))
	if code := word("currency", string(p.Currency)); code != "" {
		var err error
		p.Currency, err = store.ParseCurrency(code)
		errs = append(errs, err)
	}
	if word("submitted_at", p.SubmittedAt) != "" && !isTime(strings.TrimSpace(p.SubmittedAt)) {
		errs = append(errs, fmt.Errorf("submitted_at %q is not a time: write it like 2025-01-31T09:30:00Z", p.SubmittedAt))
	}
	err := cmp.Or(append(errs, p.checkNeeds(), p.checkRanges())...)
	p.Confidence, p.VerificationScore = shortened(p.Confidence), shortened(p.VerificationScore)
	return p, err
}

// shortened cuts a share to six decimals, which is never upwards and leaves no room for a card number.
func shortened(share *float64) *float64 {
	if share == nil {
		return nil
	}
	digits := strconv.FormatFloat(*share, 'f', -1, 64)
	short, _ := strconv.ParseFloat(digits[:min(len(digits), len("0.123456"))], 64)
	return &short
}

var errTooLarge = fmt.Errorf("the proposal is over the limit of %d KiB: shorten its transcript or evidence", MaxProposal>>10)

func distinct[T ~string](items []T, clean func(T) T) []T {
	var out []T
	for _, item := range items {
		out = append(out, clean(item))
	}
	slices.Sort(out)
	return slices.Compact(out)
}

func isTime(text string) bool {
	return slices.ContainsFunc([]string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04", time.DateTime, time.DateOnly,
		"2006-01-02 15:04", "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z0700", time.RFC1123, time.RFC1123Z,
	}, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}

func (p Proposal) checkNeeds() error {
	switch {
	case p.Kind == "":
		return errors.New(`the proposal has no kind: add one, such as "refund" or "credit"`)
	case p.Customer == "":
		return errors.New("the proposal has no customer: add their id")
	case p.Kind.OnInvoice() && p.Invoice == "":
		return fmt.Errorf("a %s needs an invoice: add its id", p.Kind)
	case p.Kind == store.Credit && p.Amount == "":
		return errors.New(`a credit needs an amount: add one, such as "5.00"`)
	case p.Kind == store.PlanChange && p.Plan == "":
		return errors.New("a plan_change needs a plan: add its name")
	case p.Kind.Known() && p.Kind != store.PlanChange && p.Plan != "":
		return fmt.Errorf("a %s doesn't change the plan: remove plan, or propose a plan_change", p.Kind)
	case !p.Kind.OnInvoice() && p.Kind != store.Replacement && len(p.Lines) > 0:
		return fmt.Errorf("a %s has no lines: remove them, or propose a refund", p.Kind)
	case slices.Contains(p.Lines, ""):
		return errors.New("one of the lines is empty: give each line's id")
	}
	return nil
}

// checkKind is checkNeeds for what depends on the store. unchecked says that the invoice isn't in it, and may be real.
func (p Proposal) checkKind(t store.Terms, unchecked bool) error {
	switch {
	case t.OnOrder && t.Invoice == "":
		return fmt.Errorf("a %s needs an invoice: add its id", p.Kind)
	case p.Kind == store.Replacement && !t.OnOrder && len(p.Lines) > 0:
		return errors.New("this replacement has lines and is a kind of your own, or names no invoice: remove them, or add the invoice")
	case t.Is(store.AddressChange) && p.Address == "":
		return errors.New("an address_change needs the new address: add it")
	case p.Address != "" && p.Kind != store.AddressChange:
		return fmt.Errorf("a %s has no address: remove it, or propose an address_change", p.Kind)
	case p.Wanted != "" && p.Kind != store.Replacement:
		return fmt.Errorf("only a replacement says what is wanted: remove that from this %s", p.Kind)
	case t.OnOrder && p.Plan != "":
		return fmt.Errorf("a %s doesn't change the plan: remove plan", p.Kind)
	case t.Is(store.Cancellation) && t.Amount > 0 && !unchecked:
		return errors.New("a cancellation gives back all that is left: remove the amount, or propose a refund")
	case t.OnOrder && t.Amount > 0 && !t.Is(store.Cancellation):
		return fmt.Errorf("a %s moves no money: remove the amount, or propose a refund", p.Kind)
	case unchecked && t.Kind.OnInvoice() && t.Amount == 0:
		return fmt.Errorf("invoice %s isn't in the store under this customer, so what it has left isn't known: add the amount", t.Invoice)
	}
	return nil
}

func oneLine(address string) string {
	var parts []string
	for line := range strings.Lines(address) {
		if line = strings.Trim(strings.Join(strings.Fields(line), " "), ", "); line != "" {
			parts = append(parts, line)
		}
	}
	return strings.Join(parts, ", ")
}

func (p Proposal) checkSizes() error {
	for what, n := range map[string]int{
		"lines": max(len(p.Lines), len(p.Units)), "references": len(p.References), "non_standard_terms": len(p.NonStandardTerms),
		"pieces of evidence": len(p.Evidence),
	} {
		if n > decode.MaxParts {
			return fmt.Errorf("the proposal has more than %d %s: remove some", decode.MaxParts, what)
		}
	}
	for id, n := range p.Units {
		if n < 1 {
			return fmt.Errorf("the units of line %s must be at least 1: leave the line out to take none", clip(Redact(string(id)), maxID))
		}
	}
	if max(utf8.RuneCountInString(p.Address), utf8.RuneCountInString(p.Wanted)) > maxAddress {
		return fmt.Errorf("the address, or what is wanted, is over %d characters: shorten it", maxAddress)
	}
	return nil
}

func (p Proposal) checkRanges() error {
	outside := func(share *float64) bool { return share != nil && !(*share >= 0 && *share <= 1) }
	switch {
	case outside(p.Confidence):
		return errors.New("confidence must be from 0 to 1, such as 0.8")
	case outside(p.VerificationScore):
		return errors.New("verification_score must be from 0 to 1, such as 0.8")
	case p.BlastRadius < 0 || p.BlastRadius > maxBlastRadius:
		return fmt.Errorf("blast_radius must be from 0 to %d: give the number of entitlements touched", maxBlastRadius)
	case len(p.Tags) > maxTags:
		return fmt.Errorf("the proposal has more than %d tags: remove some", maxTags)
	}
	return nil
}

// evidence is the proposal's free text, with card numbers masked.
func (p Proposal) evidence() store.Evidence {
	e := store.Evidence{
		Reason: Redact(p.Reason), Reasoning: Redact(p.Reasoning), Ticket: Redact(p.Ticket),
		CustomerName: Redact(p.CustomerName), SubmittedAt: p.SubmittedAt,
		Terms: distinct(p.NonStandardTerms, Redact), References: distinct(p.References, Redact),
		Details: map[string]string{}, Address: Redact(p.Address), Wanted: Redact(p.Wanted),
	}
	for _, key := range slices.Sorted(maps.Keys(p.Evidence)) { // so that a retry keeps the same one of two keys that clash
		e.Details[Redact(clean.Lower(key))] = Redact(p.Evidence[key])
	}
	for _, line := range p.Transcript {
		role := store.Speaker(Redact(clean.Lower(string(line.Role))))
		e.Transcript = append(e.Transcript, store.Utterance{Role: cmp.Or(speakers[role], role), Text: Redact(line.Text)})
	}
	return e
}

// speakers maps the role names of common agent frameworks to ours.
var speakers = map[store.Speaker]store.Speaker{
	"user": store.SpeakerCustomer, "human": store.SpeakerCustomer,
	"assistant": store.SpeakerAgent, "ai": store.SpeakerAgent, "bot": store.SpeakerAgent, "model": store.SpeakerAgent,
}

// digest identifies what a proposal asks and says. The time is left out, because a retry may be stamped afresh.
func (p Proposal) digest(amount store.Money, e store.Evidence) string {
	e.SubmittedAt = ""
	parts := []any{
		p.Kind, p.Customer, p.Invoice, p.Lines, amount, p.Plan, p.Tags, p.BlastRadius, p.Ceiling, p.Environment,
		p.VerificationScore, p.Confidence, Redact(p.ExceptionTicket), tokenHash(Redact(p.OverrideToken)), e,
	}
	if p.Units != nil { // stored digests were made without them
		parts = append(parts, p.Units)
	}
	data, _ := json.Marshal(parts) // checked has shown that it can be encoded
	return fmt.Sprintf("%x", sha256.Sum256(data))
}
