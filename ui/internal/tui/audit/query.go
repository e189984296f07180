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

// query is a filter's text, read: words to find anywhere, and terms such as customer:maren that name one field.
type query struct {
	words                       string
	customer, reviewer, outcome string
	// from is the newest record to list, or 0 for the end of the trail.
	from int64
}

func parseQuery(text string) (q query) {
	for word := range strings.FieldsSeq(widget.Fold(text)) {
		switch field, value, named := strings.Cut(word, ":"); {
		case named && field == "customer":
			q.customer = value
		case named && field == "reviewer":
			q.reviewer = value
		case named && field == "outcome":
			q.outcome = value
		case named && field == "from":
			q.from, _ = strconv.ParseInt(value, 10, 64) // one that is half typed narrows nothing
		default:
			q.words += word + " "
		}
	}
	return q
}

// term writes a value so that it is one word of a query.
func term(value string) string { return strings.ReplaceAll(widget.Fold(view.Line(value)), " ", "_") }

func (q query) matches(e guard.Entry) bool {
	outcome, _ := view.Event(e)
	// An edit is an approval too.
	outcomes := term(outcome) + " " + string(e.Type)
	switch {
	case q.customer != "" && term(string(e.Customer)) != q.customer && !strings.Contains(term(e.Name), q.customer),
		!strings.HasPrefix(term(string(e.Actor)), q.reviewer),
		!strings.Contains(" "+outcomes, " "+q.outcome):
		return false
	case q.words == "":
		return true
	}
	var text strings.Builder
	for _, row := range view.Record(e) {
		fmt.Fprintln(&text, row.Text)
	}
	return widget.Matches(text.String(), q.words)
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
	return strings.Join(append(words, field+":"+term(value)), " ")
}
