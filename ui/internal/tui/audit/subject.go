package audit

import (
	"iter"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/widget"
)

// mostSubjects is how many customers a name may stand for.
const mostSubjects = 200

// source is the records that a query can match, and what is left of the query to test them with.
type source struct {
	query
	entries func(before int64) iter.Seq2[guard.Entry, error]
	// indexed says that it lists only the records about some customers, orders or actions.
	indexed bool
}

// sourceOf spares a query about a customer, an order or an action from reading the whole trail.
func sourceOf(a *app.App, q query) (source, error) {
	var subjects []guard.Match
	var err error
	switch {
	case q.action != "":
		subjects, err = find(a, q.action, guard.MatchAction)
	case q.order != "":
		subjects, err = find(a, q.order, guard.MatchInvoice)
		subjects = append(subjects, guard.Match{Type: guard.MatchInvoice, ID: q.order}) // it may not have been imported
	case q.customer != "":
		subjects, err = find(a, q.customer, guard.MatchCustomer)
		// An erased customer, or one whom only an agent has named, is known by their id alone.
		subjects = append(subjects, guard.Match{Type: guard.MatchCustomer, Customer: store.CustomerID(q.customer).Stored()})
		q.customer = ""
	default:
		if q.words != "" {
			subjects, err = a.Gate.Find(a.Reviewer, q.words, mostSubjects)
		}
		if subjects = slices.DeleteFunc(subjects, func(m guard.Match) bool { return !names(q.words, m) }); len(subjects) == 0 {
			return source{query: q, entries: a.Gate.Trail}, err
		}
		q.words = ""
	}
	return source{q, func(before int64) iter.Seq2[guard.Entry, error] { return a.Gate.About(subjects, before) }, true}, err
}

// find looks for things of one sort. One that has the very id stands alone.
func find(a *app.App, term string, sort guard.MatchType) ([]guard.Match, error) {
	found, err := a.Gate.Find(a.Reviewer, term, mostSubjects)
	if len(found) == 0 && err == nil { // a term has no spaces
		found, err = a.Gate.Find(a.Reviewer, strings.ReplaceAll(term, "_", " "), mostSubjects)
	}
	found = slices.DeleteFunc(found, func(m guard.Match) bool { return m.Type != sort })
	if i := slices.IndexFunc(found, func(m guard.Match) bool { return sameID(m.ID, term) }); i >= 0 {
		return found[i : i+1], err
	}
	return found, err
}

func sameID(id, typed string) bool { return store.InvoiceID(id).Key() == store.InvoiceID(typed).Key() }

// names says whether some words are a match's whole id, or whole words of its name, ticket, email or reference.
func names(words string, m guard.Match) bool {
	_, about, _ := strings.Cut(m.About, " ")
	text := " " + widget.Fold(m.Name+" "+about) + " "
	return sameID(m.ID, words) || strings.Contains(text, " "+widget.Fold(words)+" ")
}
