package plan

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/understand"
	"countersign/agent/internal/word"
	"countersign/store"
)

const (
	eachYearWords cue = "each year, per year, by year, every year, yearly, annual*, which year, what year, expensive year, biggest year"
	compareWords  cue = "more, less, most, least, compar*, vs, versus, difference, biggest, expensive"
)

func (d *dialog) spend(intent understand.Intent) {
	text := withoutTitles(intent.Text)
	found, ok := d.selection(intent)
	if !ok || d.inquire(intent.Text, found) {
		return
	}
	_, allTime := resolve.Years(text, d.turn.Now())
	switch years := found.Years; {
	case says(text, "song*, music") && says(text, "episode*, tv, shows, video*"):
		d.spendByMedium(found.Years)
	case found.Narrowed:
		d.report("%s", word.List(fmt.Sprintf("You spent %s on that:", d.total(found.Picks)), d.briefs(found.Picks)))
		d.offered(found.Picks)
	case years == nil && says(text, eachYearWords) && len(d.invoices) > 0:
		d.spendIn(d.activeYears(), text)
	case years == nil:
		d.tell(tools.GetSpend, tools.Args{})
	default:
		if d.spendIn(years, text); allTime {
			d.tell(tools.GetSpend, tools.Args{})
		}
	}
}

// spendIn tells each year's spending, after the comparison or the total that was asked for.
func (d *dialog) spendIn(years []int, text string) {
	spent := func(years ...int) store.Sums {
		return d.total(keep(wholes(d.invoices), func(p resolve.Pick) bool {
			return slices.Contains(years, d.invoice(p.Invoice).Date.Year())
		}))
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
	case len(years) == 1:
	case len(all) == 0:
		d.report("You spent nothing with us%s.", during(years))
		return
	case !says(text, compareWords) || len(all) > 1:
		d.say("You spent %s in all%s.", all, during(years))
	case cents(most) == cents(least):
		d.say("You spent the same in each.")
	case len(years) == 2:
		d.say("You spent %s more in %d than in %d.", all[0].Currency.Format(cents(most)-cents(least)), most, least)
	case says(text, "least, less"):
		d.say("You spent the least in %d.", least)
	default:
		d.say("You spent the most in %d.", most)
	}
	if len(years) > 2 {
		years = keep(years, func(year int) bool { return cents(year) > 0 })
	}
	for _, year := range years[max(len(years)-listed, 0):] {
		d.tell(tools.GetSpend, tools.Args{Year: year})
	}
}

func (d *dialog) spendByMedium(years []int) {
	var songs, episodes store.Sums
	for _, invoice := range d.invoices {
		for _, line := range invoice.Lines {
			switch {
			case years != nil && !slices.Contains(years, invoice.Date.Year()), line.Kind != store.LineItem:
			case resolve.IsEpisode(line):
				episodes.Add(line.Amount, invoice.Currency)
			default:
				songs.Add(line.Amount, invoice.Currency)
			}
		}
	}
	d.report("You spent %s on music and %s on TV episodes%s.", cmp.Or(songs.String(), "nothing"), cmp.Or(episodes.String(), "nothing"), during(years))
}

// activeYears are those in which the customer bought something, the earliest first.
func (d *dialog) activeYears() (years []int) {
	for _, invoice := range slices.Backward(d.invoices) {
		years = append(years, invoice.Date.Year())
	}
	return slices.Compact(years)
}

func (d *dialog) total(picks []resolve.Pick) (sums store.Sums) {
	for _, pick := range picks {
		_, total := d.lines(pick)
		sums.Add(total.Amount, total.Currency)
	}
	return sums
}
