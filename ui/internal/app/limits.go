package app

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/view"
)

// Limits are a new store's limits in one currency.
type Limits struct {
	Currency                                                store.Currency
	Ceiling, Trainee, Reviewer, SecondApprover, DailyBudget store.Cents
}

// sales are the orders in one currency.
type sales struct {
	totals []store.Cents
	days   map[int64]bool
}

// limitsFor sizes limits to a shop's orders, for each of its currencies. The one with most orders comes first.
func limitsFor(shop store.Shop) (limits []Limits) {
	all := map[store.Currency]*sales{}
	add := func(invoice store.Invoice) {
		currency := invoice.Currency.ISO()
		if all[currency] == nil {
			all[currency] = &sales{days: map[int64]bool{}}
		}
		if s := all[currency]; invoice.Total > 0 {
			s.totals = append(s.totals, currency.Convert(invoice.Total, invoice.Currency))
			s.days[invoice.Date.Unix()/(24*60*60)] = true
		}
	}
	for _, invoice := range shop.Invoices {
		add(invoice)
	}
	for i := 0; shop.Orders != nil && i < shop.Orders.Len(); i++ {
		add(shop.Orders.Invoice(i))
	}
	byOrders := func(a, b store.Currency) int { return cmp.Or(len(all[b].totals)-len(all[a].totals), cmp.Compare(a, b)) }
	for _, currency := range slices.SortedFunc(maps.Keys(all), byOrders) {
		limits = append(limits, all[currency].limits(currency))
	}
	return limits
}

// limits lets a reviewer refund the median order whole, and keeps the default policy's proportions from there. The
// budget grows with a busy shop, to a fifth of a day's sales.
func (s *sales) limits(currency store.Currency) Limits {
	slices.Sort(s.totals)
	median, daily := 50*currency.Unit(), 0.0
	for _, total := range s.totals {
		daily += float64(total) / float64(len(s.days))
	}
	if len(s.totals) > 0 {
		median = s.totals[(len(s.totals)-1)/2]
	}
	reviewer := view.RoundUp(min(max(median, 10*currency.Unit()), store.MaxCents/100))
	return Limits{
		Currency: currency, Trainee: reviewer / 10, Reviewer: reviewer, Ceiling: 2 * reviewer, SecondApprover: 20 * reviewer,
		DailyBudget: max(40*reviewer, view.RoundUp(store.Cents(min(daily/5, float64(store.MaxCents))))),
	}
}

var (
	defaultLimits = regexp.MustCompile(`(?m)^\[limits\.USD\]\n(.+\n)+`)
	limitLine     = regexp.MustCompile(`(?m)^(\w+) = [\d.]+ *`)
)

// platformPolicy is the default policy, settling externally and with these limits. It gives no credit without a person,
// since a platform has no account to put one in.
func platformPolicy(limits []Limits) string {
	text := strings.Replace(fixtures.Policy, "\nsettlement = \"ledger\"", "\nsettlement = \"external\"", 1)
	if len(limits) == 0 {
		limits = []Limits{new(sales).limits(store.USD)}
	}
	text = strings.Replace(text, "\ncurrency = \"USD\"", fmt.Sprintf("\ncurrency = %q", limits[0].Currency.Code()), 1)
	return defaultLimits.ReplaceAllStringFunc(text, func(template string) string {
		tables := make([]string, len(limits))
		for i, l := range limits {
			tables[i] = l.table(template)
		}
		return strings.Join(tables, "\n")
	})
}

// table puts the figures into the default policy's table, which keeps its comments.
func (l Limits) table(template string) string {
	figures := map[string]store.Cents{
		"ceiling": l.Ceiling, "trainee": l.Trainee, "reviewer": l.Reviewer, "second_approver_over": l.SecondApprover,
		"daily_budget": l.DailyBudget, "auto_credit": 0, "auto_credit_30_days": 0,
	}
	table := limitLine.ReplaceAllStringFunc(template, func(line string) string {
		key, _, _ := strings.Cut(line, " ")
		setting := fmt.Sprint(key, " = ", int64(figures[key]/l.Currency.Unit()))
		if strings.HasSuffix(line, " ") { // a comment follows
			return fmt.Sprintf("%-*s ", len(line)-1, setting)
		}
		return setting
	})
	return strings.Replace(table, "USD", l.Currency.Code(), 1)
}
