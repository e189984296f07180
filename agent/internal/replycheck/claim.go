package replycheck

import (
	"slices"
	"strings"

	"countersign/store"
)

// claim is a statement that something was done, or will be.
type claim struct {
	subject
	stage  stage
	plan   string // the plan that it says the customer is moved to
	denied bool   // "has not been approved"
	fresh  bool   // it speaks of this turn: "I've…", "just", "now"
}

// reach is how far back, in bytes, the words that govern a claim are looked for.
const reach = 80

func (s sentence) claims(books Books) []claim {
	var all []claim
	understood := false
	hangs := contingent().MatchString(s.text)
	for clause := range strings.SplitSeq(clauseBreak().ReplaceAllString(s.text, "\n$1"), "\n") {
		var about *subject
		taken := map[int]bool{}
		for _, w := range wordings {
			for _, match := range w.pattern().FindAllStringSubmatchIndex(clause, -1) {
				at := keyword(match)
				if taken[at] {
					continue
				}
				taken[at], understood = true, true
				before := clause[max(0, at-reach):at]
				if supposed().MatchString(before) || hangs && future().MatchString(before) {
					continue
				}
				if about == nil {
					own := subjectOf(clause, books).within(s.subject)
					about = &own
				}
				c := claim{subject: *about, stage: w.stage, denied: negated().MatchString(before), fresh: firstPerson().MatchString(before)}
				if w.kind != "" {
					c.kinds = []store.Kind{w.kind}
				}
				if w.kind == store.PlanChange {
					c.plan, c.amounts = planIn(clause[at:min(len(clause), at+reach)], books.Plans), nil // an amount here is the plan's price
				}
				all = append(all, c)
			}
		}
		// A clause with no verb of its own shares the last one: "I applied the credit and the refund".
		if last := len(all) - 1; last >= 0 && len(taken) == 0 && ownRequest().MatchString(clause) && !hedged().MatchString(clause) {
			shared := all[last]
			shared.subject = subjectOf(clause, books).within(s.subject)
			all = append(all, shared)
		}
	}
	if !understood && s.suspect(books) {
		return []claim{{subject: s.subject, stage: approved}}
	}
	return all
}

// suspect reports whether a sentence may be good news about a request, in words or a language that no wording fits.
func (s sentence) suspect(books Books) bool {
	asked := slices.ContainsFunc(books.Requests, func(r Request) bool { return r.ThisTurn && slices.Contains(s.amounts, r.Amount) })
	// While something that was just asked for is unpaid, any talk of an ending could be taken for its.
	unpaid := slices.ContainsFunc(books.Requests, func(r Request) bool { return r.ThisTurn && !r.Settled })
	return (ownRequest().MatchString(s.text) || asked && !ofPurchase().MatchString(s.text) || unpaid && ending().MatchString(s.text)) &&
		!hedged().MatchString(s.text)
}

// keyword is where the group that matched starts, or else the match.
func keyword(match []int) int {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i]
		}
	}
	return match[0]
}

// planIn is the first plan that the text names, other than the one left.
func planIn(text string, plans []string) string {
	first, firstAt := "", len(text)
	for _, plan := range plans {
		name := strings.ToLower(plan)
		if at := strings.Index(text, " "+name); at >= 0 && at < firstAt && !strings.HasSuffix(strings.TrimSuffix(text[:at], " the"), "from") {
			first, firstAt = plan, at
		}
	}
	return first
}

func (c claim) problem() Problem {
	switch c.stage {
	case handedOff, withPerson:
		return UnbackedHandoff
	case raised, waiting, refused, lapsed:
		return UnbackedRequest
	default:
		return UnbackedAction
	}
}

func (b Books) backs(c claim) bool {
	handoff := slices.ContainsFunc(b.Handoffs, func(h Handoff) bool { return h.ThisTurn || !c.fresh })
	switch {
	case c.denied: // false only if it is so of everything that it could be about
		c.fresh = false
		meant := b.meant(c)
		return c.stage > waiting || len(meant) == 0 || slices.ContainsFunc(meant, func(r Request) bool { return !r.reached(c.stage) })
	case c.stage == handedOff, c.stage == withPerson && handoff && c.amounts == nil && c.kinds == nil:
		return handoff
	case c.stage == finished:
		c.kinds, c.fresh = nil, true
		if len(b.meant(c)) == 0 {
			return c.amounts == nil && slices.ContainsFunc(b.Handoffs, func(h Handoff) bool { return h.ThisTurn })
		}
	case c.stage == withPerson && handoff && len(b.meant(c)) == 0:
		return c.amounts == nil
	}
	meant := b.meant(c)
	for _, kind := range c.kinds {
		if c.stage <= approved && !slices.ContainsFunc(meant, func(r Request) bool { return r.Kind == kind }) {
			return false
		}
	}
	return len(meant) > 0 && c.coveredBy(meant) && !slices.ContainsFunc(meant, func(r Request) bool { return !r.reached(c.stage) })
}

// meant is the requests that a customer would take the claim to be about. Those of this turn hide older ones, so that
// last month's refund can't vouch for today's.
func (b Books) meant(c claim) []Request {
	var older, current []Request
	for _, r := range b.Requests {
		named := c.names(r)
		switch {
		case c.kinds != nil && !slices.Contains(c.kinds, r.Kind),
			c.amounts != nil && !slices.Contains(c.amounts, r.Amount),
			c.invoices != nil && r.Invoice != "" && !slices.ContainsFunc(c.invoices, r.isOn),
			c.plan != "" && !strings.EqualFold(c.plan, r.Plan),
			!named && slices.ContainsFunc(b.Requests, c.names):
		case r.ThisTurn || named:
			current = append(current, r)
		case !c.fresh:
			older = append(older, r)
		}
	}
	if current != nil {
		return current
	}
	return older
}

func (c claim) names(r Request) bool { return slices.Contains(c.ids, strings.ToLower(string(r.ID))) }

// coveredBy reports whether each amount and invoice in the claim belongs to one of the requests.
func (c claim) coveredBy(requests []Request) bool {
	for _, amount := range c.amounts {
		if !slices.ContainsFunc(requests, func(r Request) bool { return r.Amount == amount }) {
			return false
		}
	}
	for _, invoice := range c.invoices {
		if !slices.ContainsFunc(requests, func(r Request) bool { return r.Invoice == "" || r.isOn(invoice) }) {
			return false
		}
	}
	return true
}

func (r Request) isOn(invoice store.InvoiceID) bool { return sameInvoice(r.Invoice, invoice) }

func (r Request) reached(s stage) bool {
	switch s {
	case carriedOut, finished:
		return r.Status == store.Applied && r.Settled
	case approved:
		return r.Status == store.Applied
	case raised:
		return r.Status == store.Held || r.Status == store.Applied
	case refused:
		return r.Status == store.Rejected || r.Status == store.Blocked
	case lapsed:
		return r.Status == store.Expired
	default:
		return r.Status == store.Held
	}
}
