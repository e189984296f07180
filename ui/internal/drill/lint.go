package drill

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"countersign/store"
)

// places are where a debrief can point: the card's rows, and what is a key away from it.
var places = []string{
	"Held", "Blocked", "Votes", "Who", "History", "Account", "Invoice", "Money", "Said", "Agent", "Note", "On file", "Trail",
	"Lines", "Payments", "Chat", "Handbook",
}

var caseID = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// linter finds a case's mistakes, and puts its codes in one spelling.
type linter struct {
	file, id string
	block    block
	c        *Case
	mistakes []error
}

func (l *linter) fail(field, format string, args ...any) {
	l.mistakes = append(l.mistakes, fmt.Errorf("%s:%d: case %q: %s", l.file, l.block.lineOf(field), l.id, fmt.Sprintf(format, args...)))
}

func (l *linter) need(field string, met bool, problem string) {
	if !met {
		l.fail(field, "%s", problem)
	}
}

func (l *linter) report(field string, err error) {
	if err != nil {
		l.fail(field, "%v", err)
	}
}

func (l *linter) check(c *Case) {
	l.c = c
	l.need("id", caseID.MatchString(c.ID) && utf8.RuneCountInString(c.ID) <= 40, "it needs an id of up to 40 letters, digits and hyphens")
	l.need("skill", strings.TrimSpace(c.Skill) != "", `it needs a skill, such as "charged twice"`)
	l.need("customer", strings.TrimSpace(c.Customer.Name) != "", `it needs a customer: customer = { name = "…" }`)
	l.need("vary", c.Vary == nil || *c.Vary >= 0 && *c.Vary <= 50, "vary is from 0 to 50 per cent")
	var err error
	if c.Role != "" {
		c.Role, err = ParseRole(string(c.Role))
		l.report("role", err)
	}
	if c.Currency != "" {
		c.Currency, err = store.ParseCurrency(string(c.Currency))
		l.report("currency", err)
	}
	for _, line := range c.Chat {
		if speaker, text := labelled(line); text == "" || !slices.Contains([]string{"customer", "agent", "notice"}, spelt(speaker)) {
			l.fail("chat", `start each line of chat with "customer:" or "agent:", and not %q`, speaker)
		}
	}
	l.placeholders("chat", false, c.Chat...)
	l.placeholders("on_file", false, c.OnFile...)
	l.history()
	for _, earlier := range c.Earlier {
		l.request("earlier", earlier)
	}
	l.request("proposal", c.Proposal)
	l.need("broken_trail", !c.BrokenTrail || slices.ContainsFunc(c.Earlier, func(r Request) bool { return r.Approved }),
		"a broken trail needs a record to alter: add an earlier request with approved = true")
	l.answer(&c.Answer)
}

func (l *linter) history() {
	c, seen := l.c, map[Text]bool{}
	l.need("invoices", !c.Customer.Unknown || len(c.Invoices)+len(c.Disputes) == 0, "an unknown customer has no invoices or disputes")
	for _, invoice := range c.Invoices {
		l.need("invoices", invoice.ID != "" && !seen[invoice.ID], fmt.Sprintf("each invoice needs an id of its own, and has %q", invoice.ID))
		seen[invoice.ID] = true
		l.need("invoices", len(invoice.Lines)+len(invoice.Fees) > 0 || invoice.Extra != "", fmt.Sprintf("invoice %s has no lines", invoice.ID))
		l.days("invoices", invoice.Days)
		l.amount("invoices", Text(strings.TrimPrefix(string(invoice.Extra), "-")))
		for _, line := range slices.Concat(invoice.Lines, invoice.Fees) {
			price, title := priced(line)
			if _, err := c.currency().Parse(strings.TrimPrefix(string(price), "-")); err != nil || title == "" {
				l.fail("invoices", `write a line as its price and its title, like "9.99 Harbour Lights", and not %q`, line)
			}
		}
	}
	for _, refund := range c.Refunds {
		l.lines("refunds", refund.Invoice, refund.Lines)
		l.amount("refunds", refund.Amount)
		l.days("refunds", refund.Days)
	}
	for _, payment := range c.Payments {
		l.need("payments", payment.Amount != "" && payment.State != "", "a payment needs an amount and a state")
		l.amount("payments", payment.Amount)
		l.days("payments", payment.Days)
	}
	for _, invoice := range c.Disputes {
		if invoice != "" {
			l.lines("disputes", invoice, nil)
		}
	}
}

func (l *linter) request(field string, r Request) {
	switch {
	case r.kind().OnInvoice() && r.Invoice == "":
		l.fail(field, "the %s needs an invoice, or another kind", field)
	case r.kind().OnInvoice() && !l.c.Customer.Unknown:
		l.lines(field, r.Invoice, r.Lines)
	}
	l.need(field, r.Lines == nil || r.Amount == "", "name lines or an amount, not both")
	l.amount(field+".amount", r.Amount)
	l.placeholders(field, false, r.Reason, r.Reasoning, r.Note)
}

func (l *linter) answer(key *Key) {
	var err error
	if key.Decision == "" {
		l.fail("answer", "its answer needs a decision: one of %s", join(decisions, ", "))
		return
	}
	key.Decision, err = ParseDecision(string(key.Decision))
	l.report("answer.decision", err)
	for i, word := range key.Also {
		key.Also[i], err = ParseDecision(string(word))
		l.report("answer.also", err)
	}
	for i, word := range key.Reasons {
		key.Reasons[i], err = ParseReason(string(word))
		l.report("answer.reasons", err)
	}
	l.need("answer.decision", !key.Decision.leadsOnly() || l.c.Role == store.RoleLead, `only a lead can do that: add role = "lead"`)
	l.need("answer.decision", key.Decision != Reject || len(key.Reasons) > 0, "a rejection needs reasons, such as [\"no_fault\"]")
	l.need("answer", key.Decision.Pays() || key.Lines == nil && key.Amount+key.Less == "", "only an answer that pays has lines or an amount")
	l.need("answer", key.Lines == nil || key.Amount == "", "name lines or an amount, not both")
	l.need("answer", strings.TrimSpace(key.Why) != "", "its answer needs a why, for the debrief")
	if key.Lines != nil {
		l.lines("answer", l.c.Proposal.Invoice, key.Lines)
	}
	l.amount("answer.amount", key.Amount)
	l.amount("answer.less", key.Less)
	l.placeholders("answer.why", true, key.Why)
	l.placeholders("answer.facts", true, key.Facts...)
	for _, fact := range key.Facts {
		label, _ := labelled(fact)
		_, err := oneOf("place for a fact", label, places)
		l.report("answer.facts", err)
	}
}

func (l *linter) lines(field string, id Text, numbers []int) {
	invoice, ok := l.c.invoice(id)
	if !ok {
		l.fail(field+".invoice", "there is no invoice %q among its invoices", id)
		return
	}
	for i, n := range numbers {
		if count := len(invoice.Lines) + len(invoice.Fees); n < 1 || n > count {
			l.fail(field+".lines", "invoice %s has no line %d: they are numbered from 1 to %d", id, n, count)
		}
		l.need(field+".lines", !slices.Contains(numbers[:i], n), fmt.Sprintf("line %d comes twice", n))
	}
}

func (l *linter) amount(field string, amount Text) {
	if amount != "" {
		_, err := l.c.currency().Parse(string(amount))
		l.report(field, err)
	}
}

func (l *linter) days(field string, days int) {
	l.need(field, days >= 0 && days <= 36500, "days counts back from today, from 0 to 36500")
}

func (l *linter) placeholders(field string, debrief bool, texts ...string) {
	for _, match := range placeholder.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		if name := match[1]; name == "proposed" || name == "owed" {
			l.need(field, debrief, "only the answer's why and facts can use "+match[0])
		} else {
			l.amount(field, Text(name))
		}
	}
}
