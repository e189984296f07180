package index

import (
	"cmp"
	"iter"
	"strings"
	"time"

	"countersign/store"
)

// Series is a family of totals. Each has a total for every name and currency, on every day in UTC and for all time.
type Series string

// The series, with what each is named by.
const (
	Asked     Series = "asked"     // nothing: what was proposed on a day, and what was decided on it
	Rules     Series = "rule"      // the rule that fired
	Reasons   Series = "reason"    // the reviewer's reason
	Reviewers Series = "reviewer"  // who decided
	RuleRates Series = "rule rate" // the rule whose hold a person decided
	Waits     Series = "wait"      // a range of waits
	Sales     Series = "sales"     // nothing
	Refunds   Series = "refunds"   // the reason
	Returns   Series = "returns"   // the product, on the day that it was refunded
	Chats     Series = "chats"     // nothing
)

// SalesOf is the series of one product's sales, and of what came back from them, on the day of the order.
func SalesOf(product string) Series { return Series("product " + product) }

// Total is a sum. Each series uses the fields that make sense for it.
type Total struct {
	Count int `json:"n,omitempty"`
	// Part is how many of Count were approved unchanged, came back, or needed a person.
	Part  int `json:"part,omitempty"`
	Units int `json:"units,omitempty"`
	// Amount is what was proposed, sold or refunded, or is waiting.
	Amount  store.Cents `json:"amount,omitempty"`
	Paid    store.Cents `json:"paid,omitempty"`
	Trimmed store.Cents `json:"trimmed,omitempty"`
	Refused store.Cents `json:"refused,omitempty"`
	Blocked store.Cents `json:"blocked,omitempty"`
	Millis  int64       `json:"ms,omitempty"`
	// Title is a product's latest.
	Title string `json:"title,omitempty"`
}

// Add adds another total a number of times, which is -1 to take it out.
func (t *Total) Add(other Total, times int) {
	t.Count += times * other.Count
	t.Part += times * other.Part
	t.Units += times * other.Units
	t.Amount += store.Cents(times) * other.Amount
	t.Paid += store.Cents(times) * other.Paid
	t.Trimmed += store.Cents(times) * other.Trimmed
	t.Refused += store.Cents(times) * other.Refused
	t.Blocked += store.Cents(times) * other.Blocked
	t.Millis += int64(times) * other.Millis
	if times > 0 {
		t.Title = cmp.Or(other.Title, t.Title)
	}
}

func (t Total) empty() bool { return t == Total{Title: t.Title} }

// Cell names a total within a series. Day is empty for all time.
type Cell struct {
	Day, Name string
	Currency  store.Currency
}

type storedTotal struct {
	Total
	// Step is the last step of taking in batches that changed it. See takeBatches.
	Step int64 `json:"step,omitempty"`
}

var totals = store.NewDerived[storedTotal]("index_totals")

// posting is what one thing adds to a series.
type posting struct {
	Series   Series         `json:"series"`
	At       time.Time      `json:"at"`
	Name     string         `json:"name,omitempty"`
	Currency store.Currency `json:"currency,omitempty"`
	Total
}

// Day is how a series names the day of a moment. For the zero time it is empty.
func Day(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.UTC().Format(time.RFC3339)[:len(time.DateOnly)] // RFC3339 has a fast path
}

// delta is changes to the totals, by key, that have yet to be written.
type delta map[string]Total

func (d delta) add(series Series, cell Cell, total Total, times int) {
	key := keyOf(string(series), cell.Day, cell.Name, string(cell.Currency))
	sum := d[key]
	sum.Add(total, times)
	d[key] = sum
}

func (d delta) post(postings []posting, times int) {
	for _, p := range postings {
		d.add(p.Series, Cell{"", p.Name, p.Currency}, p.Total, times)
		if !p.At.IsZero() {
			d.add(p.Series, Cell{Day(p.At), p.Name, p.Currency}, p.Total, times)
		}
	}
}

// write adds some of the changes to the stored totals. With a step, it passes over the totals that have had it.
func (d delta) write(tx *store.Tx, keys []string, step int64) {
	tx.Prefetch(1, func(tx *store.Tx) {
		for _, key := range keys {
			totals.Get(tx, key)
		}
	})
	for _, key := range keys {
		if d[key].empty() {
			continue
		}
		row, _ := totals.Get(tx, key)
		if step > 0 && row.Step == step {
			continue
		}
		row.Add(d[key], 1)
		if row.Step = max(row.Step, step); row.empty() && row.Step == 0 {
			totals.Delete(tx, key)
		} else {
			totals.Put(tx, key, row)
		}
	}
}

func cells(rows iter.Seq2[string, storedTotal]) iter.Seq2[Cell, Total] {
	return func(yield func(Cell, Total) bool) {
		for key, row := range rows {
			parts := strings.Split(key, endOfPart)
			if len(parts) > 3 && !row.empty() && !yield(Cell{parts[1], parts[2], store.Currency(parts[3])}, row.Total) {
				return
			}
		}
	}
}

// Daily yields a series' totals for each day from that of since, in order.
func (s Series) Daily(tx *store.Tx, since time.Time) iter.Seq2[Cell, Total] {
	return cells(totals.Forward(tx, keyOf(string(s)), cmp.Or(Day(since), "0")))
}

// Since yields totals that add up to those from the day of since. For the zero time they are the ones for all time.
func (s Series) Since(tx *store.Tx, since time.Time) iter.Seq2[Cell, Total] {
	if since.IsZero() {
		return cells(totals.Forward(tx, keyOf(string(s), ""), ""))
	}
	return s.Daily(tx, since)
}
