package dialog

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/store"
)

var spend = intent{
	Row:   read.Row{Name: "spend", Label: "total", About: "asks how much they have spent in all, or in a year"},
	offer: "See how much I have spent", topic: "spending",
	do: func(d *dialog, t *task) {
		var years []int
		for _, period := range t.match.Periods {
			years = append(years, period.Year)
		}
		if years == nil && t.words.Has("each_year per_year by_year every_year yearly annual which_year what_year") && !t.words.Has("average") {
			years = d.activeYears()
		}
		// A year in which nothing was bought has an answer too.
		if byYear := years != nil && !slices.Contains(years, 0) && !t.match.Items && !t.match.Stranger; byYear {
			if t.match.Picks == nil && t.match.Periods != nil || !d.workOut(t, t.match.Picks) {
				d.spendIn(t, years)
			}
			return
		}
		if !t.match.Named && !t.match.Stranger {
			if !d.workOut(t, nil) {
				d.tell(tools.GetSpend, tools.Args{})
			}
		} else if picks, ok := d.selection(t); ok && !d.workOut(t, picks) {
			d.reread()
			d.say("%s", word.List(fmt.Sprintf("You spent %s on that:", d.total(picks)), d.briefs(picks)))
			d.listed(picks)
		}
	},
}

// spendIn tells each year's spending, after the comparison or the total that was asked for.
func (d *dialog) spendIn(t *task, years []int) {
	spent := func(years ...int) store.Sums {
		return d.total(slices.DeleteFunc(wholes(d.orders), func(p resolve.Pick) bool { return !slices.Contains(years, d.order(p.Invoice).Date.Year()) }))
	}
	cents := func(year int) (sum store.Cents) {
		for _, money := range spent(year) {
			sum += money.Amount
		}
		return sum
	}
	byAmount := func(a, b int) int { return cmp.Compare(cents(a), cents(b)) }
	most, least := slices.MaxFunc(years, byAmount), slices.MinFunc(years, byAmount)
	switch all := spent(years...); {
	case len(years) == 1, len(all) == 0:
	case !t.words.Has("more less most least compare compared vs versus difference") || len(all) > 1:
		d.say("You spent %s in those years.", all)
	case cents(most) == cents(least):
		d.say("You spent the same in each.")
	case len(years) == 2:
		d.say("You spent %s more in %d than in %d.", all[0].Currency.Format(cents(most)-cents(least)), most, least)
	case t.words.Has("least less"):
		d.say("You spent the least in %d.", least)
	default:
		d.say("You spent the most in %d.", most)
	}
	for _, year := range years[max(len(years)-mostListed+2, 0):] {
		d.tell(tools.GetSpend, tools.Args{Year: year})
	}
	if t.words.Has("and_overall and_altogether all_time and_in_total lifetime") {
		d.tell(tools.GetSpend, tools.Args{})
	}
}

// activeYears are those in which the customer bought something, the earliest first.
func (d *dialog) activeYears() (years []int) {
	for _, order := range slices.Backward(d.orders) {
		years = append(years, order.Date.Year())
	}
	return slices.Compact(years)
}
