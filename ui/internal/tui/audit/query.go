package audit

import (
	"fmt"
	"strconv"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// query is a filter's text, read: words to find, and terms such as customer:maren that name one field.
type query struct {
	// words may name a customer, an order or an action. If they don't, they are looked for anywhere, as text always is.
	words, text             string
	customer, order, action string
	reviewer, outcome       string
	// from is the newest record to list, or 0 for the end of the trail.
	from int64
}

func parseQuery(text string) (q query) {
	var from string
	fields := map[string]*string{
		"customer": &q.customer, "order": &q.order, "invoice": &q.order, "action": &q.action, "reviewer": &q.reviewer,
		"outcome": &q.outcome, "text": &q.text, "from": &from,
	}
	for word := range strings.FieldsSeq(text) {
		field, value, named := strings.Cut(word, ":")
		if into := fields[strings.ToLower(field)]; named && into != nil {
			*into = value
		} else {
			q.words = strings.TrimSpace(q.words + " " + word)
		}
	}
	q.from, _ = strconv.ParseInt(from, 10, 64) // one that is half typed narrows nothing
	return q
}

// oneWord writes a value so that it is one word of a query.
func oneWord(value string) string { return strings.ReplaceAll(view.Line(value), " ", "_") }

// term is a value as a query compares it.
func term(value string) string { return oneWord(widget.Fold(value)) }

// matches tests all but the order and the action, which choose the source.
func (q query) matches(e guard.Entry) bool {
	outcome, _ := view.Event(e)
	// An edit is an approval too.
	outcomes := term(outcome) + " " + string(e.Type)
	switch {
	case q.customer != "" && term(string(e.Customer)) != term(q.customer) && !strings.Contains(term(e.Name), term(q.customer)),
		!strings.HasPrefix(term(string(e.Actor)), term(q.reviewer)),
		!strings.Contains(" "+outcomes, " "+term(q.outcome)):
		return false
	case q.words+q.text == "":
		return true
	}
	var text strings.Builder
	for _, row := range view.Record(e) {
		fmt.Fprintln(&text, row.Text)
	}
	return widget.Matches(text.String(), widget.Fold(q.words+" "+q.text))
}

// outcomes are those that the picker offers.
func outcomes() []string {
	return []string{
		string(store.Held), string(store.Applied), string(store.Blocked), string(store.EventApproved), "edited",
		string(store.EventRejected), string(store.EventEscalated), string(store.EventExpired), string(store.EventReopened),
		string(store.EventHandedOff), string(store.EventReplyWithheld), "payout", string(store.EventContextChanged),
		string(store.EventPolicyApplied),
	}
}

// withTerm sets one field of a filter's text, and keeps the rest.
func withTerm(text, field, value string) string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		if !strings.HasPrefix(word, field+":") {
			words = append(words, word)
		}
	}
	return strings.Join(append(words, field+":"+oneWord(value)), " ")
}
