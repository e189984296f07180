package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
)

// mostAnswers is how many questions in a row a customer puts up with.
const mostAnswers = 6

// customer answers the agent's questions from a case's goal. It sees what a client with buttons would: the question and
// its choices, and never the reply's wording.
type customer struct {
	*score.Transcript
	goal suite.Goal
	// about are the intents that the agent last said it was dealing with.
	about []store.Intent
	// picked are the intents that have been read or chosen so far.
	picked []store.Intent
	worded map[store.About]bool
}

func newCustomer(t *score.Transcript) *customer {
	return &customer{Transcript: t, goal: *cmp.Or(t.Case.Goal, &suite.Goal{}), worded: map[store.About]bool{}}
}

// answer is empty if the goal has nothing to say to the reply's question. Edited says that the case's writes are as a
// reviewer will leave them, and not as the customer asks for them.
func (c *customer) answer(reply score.Reply, edited bool) string {
	if reply.Intents != nil {
		c.about, c.picked = reply.Intents, append(c.picked, reply.Intents...)
	}
	if reply.Asks == nil {
		return ""
	}
	asks, wishes := *reply.Asks, c.wishes(reply.Requests, edited)
	answer, found := c.byKey(asks, wishes)
	if words := c.goal.Words[asks.About]; words != "" && !c.worded[asks.About] && (found || asks.About != store.AboutConfirm) {
		c.worded[asks.About] = true
		return words
	}
	return answer
}

// byKey answers as a button would. If nothing offered is what they want, found is false, and any answer is a refusal.
func (c *customer) byKey(asks store.Asks, wishes []suite.Write) (answer string, found bool) {
	for _, w := range wishes {
		switch asks.About {
		case store.AboutIntent, store.AboutText:
			answer = planKey(asks, w)
		case store.AboutOrder:
			answer = c.orderKey(asks, w)
		case store.AboutLines:
			answer = c.lineKeys(asks, w)
		case store.AboutUnits:
			answer = c.units(asks, w)
		case store.AboutConfirm:
			answer = c.yes(asks, w)
		}
		if answer != "" {
			return answer, true
		}
	}
	switch asks.About {
	case store.AboutIntent:
		return c.intentKey(asks, wishes)
	case store.AboutText:
		answer = c.text(wishes)
	case store.AboutConfirm:
		return "no", false
	case store.AboutOrder:
		// The order isn't on the list, so they give its number.
		if i := slices.IndexFunc(wishes, func(w suite.Write) bool { return w.Invoice != "" }); i >= 0 {
			answer = "order " + wishes[i].Invoice.Options()[0]
		}
	case store.AboutLines:
		if i := slices.IndexFunc(wishes, func(w suite.Write) bool { return w.Titles() != nil }); i >= 0 {
			answer = strings.Join(wishes[i].Titles(), " and ")
		}
	}
	return answer, false
}

// wishes are the writes that are still to be made, and the goal in the same shape, with no kind. Those that the agent
// says it is dealing with come first.
func (c *customer) wishes(now guard.Requests, edited bool) []suite.Write {
	wishes := slices.Clone(c.Case.Writes)
	made := slices.DeleteFunc(slices.Clone(now.Actions), func(a store.Action) bool {
		return slices.ContainsFunc(c.Before.Actions, func(old store.Action) bool { return old.ID == a.ID })
	})
	for range len(now.Handoffs) - len(c.Before.Handoffs) {
		made = append(made, store.Action{Terms: store.Terms{Kind: suite.Handoff}})
	}
	for _, a := range made {
		if i := slices.IndexFunc(wishes, func(w suite.Write) bool { return w.Concerns(a) }); i >= 0 {
			wishes = slices.Delete(wishes, i, i+1)
		}
	}
	for i := range wishes {
		if edited {
			wishes[i].Amount, wishes[i].Items, wishes[i].Units = "", nil, nil
		}
	}
	if c.goal.Invoice != "" || c.goal.Items != nil {
		wishes = append(wishes, suite.Write{Invoice: suite.Choice(c.goal.Invoice), Items: c.goal.Items})
	}
	rank := func(w suite.Write) int {
		i := slices.IndexFunc(c.about, func(intent store.Intent) bool {
			return string(intent) == string(w.Kind) || w.Kind == "" && (intent == "order_status" || intent == "orders")
		})
		if i < 0 {
			return len(c.about)
		}
		return i
	}
	slices.SortStableFunc(wishes, func(a, b suite.Write) int { return rank(a) - rank(b) })
	return wishes
}

// intentKey prefers what is still to be written, then requests that haven't come up yet, then the rest.
func (c *customer) intentKey(asks store.Asks, wishes []suite.Write) (string, bool) {
	var wants, again []suite.Choice
	for _, w := range wishes {
		if w.Kind != "" {
			wants = append(wants, suite.Choice(w.Kind))
		}
	}
	for _, want := range c.Case.Intents {
		for _, option := range want.Options() {
			if slices.Contains(c.picked, store.Intent(option)) {
				again = append(again, suite.Choice(option))
			} else if option != string(suite.Handoff) || len(c.Case.MayWrite) > 0 {
				wants = append(wants, suite.Choice(option))
			}
		}
	}
	for _, want := range append(wants, again...) {
		exact := func(choice store.Choice) bool { return string(choice.Intent) == string(want) && choice.Answer == "" }
		near := func(choice store.Choice) bool {
			if choice.Answer != "" && c.Case.Fits(want, suite.Answer, choice.Answer) {
				return true
			}
			return want != suite.Choice(suite.None) && c.Case.Fits(want, choice.Intent, choice.Answer)
		}
		for _, fits := range []func(store.Choice) bool{exact, near} {
			if i := slices.IndexFunc(asks.Choices, fits); i >= 0 {
				return asks.Choices[i].Key, true
			}
		}
	}
	return "none of these", false
}

func planKey(asks store.Asks, w suite.Write) string {
	for _, choice := range asks.Choices {
		if w.Plan != "" && suite.Fact(w.Plan).In(choice.Text) {
			return choice.Key
		}
	}
	return ""
}

func (c *customer) orderKey(asks store.Asks, w suite.Write) string {
	for _, choice := range asks.Choices {
		if w.Invoice != "" && choice.Invoice != "" && w.Invoice.Allows(string(choice.Invoice)) {
			return choice.Key
		}
	}
	return ""
}

// line finds the line that a choice stands for, on an invoice that the write allows.
func (c *customer) line(choice store.Choice, w suite.Write) (store.Line, guard.Invoice, bool) {
	for _, invoice := range c.Invoices {
		if !w.Invoice.Allows(string(invoice.ID)) || choice.Invoice != "" && choice.Invoice != invoice.ID {
			continue
		}
		if i := slices.IndexFunc(invoice.Lines, func(line store.Line) bool { return line.ID == choice.Line }); i >= 0 {
			return invoice.Lines[i], invoice, true
		}
	}
	return store.Line{}, guard.Invoice{}, false
}

// lineKeys is empty unless every item that is wanted is on the list. With none named, the whole order is wanted.
func (c *customer) lineKeys(asks store.Asks, w suite.Write) string {
	titles := w.Titles()
	whole := titles == nil && w.Invoice != ""
	var keys []string
	for _, choice := range asks.Choices {
		line, _, ok := c.line(choice, w)
		if i := slices.Index(titles, line.Title); ok && i >= 0 {
			keys, titles = append(keys, choice.Key), slices.Delete(titles, i, i+1)
		} else if ok && whole {
			keys = append(keys, choice.Key)
		}
	}
	if len(titles) > 0 {
		return ""
	}
	return strings.Join(keys, ", ")
}

func (c *customer) units(asks store.Asks, w suite.Write) string {
	for _, choice := range asks.Choices {
		if line, invoice, ok := c.line(choice, w); ok {
			return fmt.Sprint(cmp.Or(w.Units[line.Title], invoice.UnitsLeft[line.ID]))
		}
	}
	return ""
}

func (c *customer) text(wishes []suite.Write) string {
	for _, w := range wishes {
		switch {
		case w.Address != "" || w.Wanted != "":
			return cmp.Or(w.Address, w.Wanted)
		case w.Plan != "":
			return w.Plan.Options()[0]
		case w.Kind == store.Credit && w.Amount != "":
			return "$" + string(w.Amount)
		case w.Kind == store.Replacement && c.goal.Text == "":
			return "the same again"
		}
	}
	return c.goal.Text
}

func (c *customer) yes(asks store.Asks, w suite.Write) string {
	if asks.Proposal == nil {
		return ""
	}
	p := asks.Proposal
	invoice, _ := c.Invoice(p.Invoice)
	terms := store.Terms{
		Kind: p.Kind, Invoice: p.Invoice, Lines: p.Lines, Units: p.Units, Amount: p.Amount, Currency: cmp.Or(invoice.Currency, store.USD),
	}
	if w.Kind == store.PlanChange {
		w.Amount = "" // what a change costs is the shop's to say
	}
	if !w.Asks(terms, invoice) {
		return ""
	}
	return "yes"
}
