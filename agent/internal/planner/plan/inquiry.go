package plan

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/agent/internal/resolve"
	"countersign/agent/internal/word"
	"countersign/store"
)

const (
	dearestWords cue = "most expensive, biggest, largest, priciest, dearest, highest, costliest, cost the most, cost me the most, cost most, " +
		"most i ve spent on, most i have spent on, in one go, in one order, at once, single order, single purchase, single invoice"
	cheapestWords cue = "cheapest, smallest, least expensive, lowest, cost the least, the least i"
	mostWords     cue = "favourite*, favorite*, fav*, most, mostly, top, usually"
	howManyWords  cue = "how many, number of, count, how often"
	itemWords     cue = "track*, song*, item*, episode*, thing*"
	moneyWords    cue = "spend*, spent, money, paid, pay, cost*"
)

// facet is something that items are grouped by.
type facet struct {
	noun  string
	words cue
	of    func(store.Line) string
}

var facets = []facet{
	{"genre", "genre*, kind of, kinds of, type of, types of, sort of, style*, categor*", func(l store.Line) string { return l.Genre }},
	{"album", "which album*, what album*, many albums, by album, favourite album, favorite album", func(l store.Line) string { return l.Album }},
	{"artist", "artist*, band*, singer*, who, whos", func(l store.Line) string { return l.Artist }},
}

// inquiry is a question that is answered by working something out from purchases.
type inquiry struct {
	words cue
	// facet is set if it needs one.
	facet  bool
	answer func(d *dialog, text string, found resolve.Selection, by facet) string
}

// inquiries are tried in order.
var inquiries = []inquiry{
	{mostWords + ", " + dearestWords, true, (*dialog).favourite},
	{moneyWords + ", breakdown, break down", true, (*dialog).breakdown},
	{"what, whats, which, who, whos, list, show, " + howManyWords, true, (*dialog).distinct},
	{dearestWords + ", " + cheapestWords, false, (*dialog).extreme},
	{howManyWords, false, (*dialog).count},
	{"average, typical*, usually", false, (*dialog).average},
}

// inquire answers the text if it is an inquiry, or continues the last one with other purchases.
func (d *dialog) inquire(text string, found resolve.Selection) bool {
	if d.continuing && d.before.Inquiry != "" && !isQuestion(d.withoutLead(text)) {
		text = d.before.Inquiry
	}
	text = withoutTitles(text)
	at := slices.IndexFunc(facets, func(f facet) bool { return says(text, f.words) })
	for _, q := range inquiries {
		if len(found.Picks) == 0 || !says(text, q.words) || q.facet && at < 0 {
			continue
		}
		if answer := q.answer(d, text, found, facets[max(at, 0)]); answer != "" {
			d.report("%s", answer)
			d.next.Inquiry = text
			return true
		}
	}
	return false
}

// group is the items that share an artist, an album or a genre.
type group struct {
	name  string
	items int
	spent store.Sums
	cents store.Cents
}

// groups are in order of spending if the text is about money, and otherwise of items.
func (d *dialog) groups(text string, picks []resolve.Pick, by facet) (groups []group) {
	for _, pick := range picks {
		lines, total := d.lines(pick)
		for _, line := range lines {
			name := by.of(line)
			if name == "" {
				continue
			}
			i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
			if i < 0 {
				i, groups = len(groups), append(groups, group{name: name})
			}
			groups[i].items += line.Quantity
			groups[i].cents += line.Amount
			groups[i].spent.Add(line.Amount, total.Currency)
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int { return b.rank(text) - a.rank(text) })
	return groups
}

func (g group) rank(text string) int {
	if says(text, moneyWords) {
		return int(g.cents)
	}
	return g.items
}

func (g group) String() string {
	return fmt.Sprintf("%s (%s, %s)", g.name, word.Count(g.items, "item"), g.spent)
}

func (d *dialog) favourite(text string, found resolve.Selection, by facet) string {
	groups := d.groups(text, found.Picks, by)
	if groups == nil || says(text, "most recent*") {
		return ""
	}
	count, _ := resolve.Count(text + " things")
	var top []string
	for i, g := range groups {
		if i < count || g.rank(text) == groups[0].rank(text) || i < 3 && says(text, cue(by.noun+"s")) {
			top = append(top, g.String())
		}
	}
	if len(top) == 1 {
		return fmt.Sprintf("Your top %s%s is %s.", by.noun, during(found.Years), top[0])
	}
	return fmt.Sprintf("Your top %ss%s are %s.", by.noun, during(found.Years), word.Join(top, "and"))
}

func (d *dialog) breakdown(text string, found resolve.Selection, by facet) string {
	var lines []string
	for _, g := range d.groups(text, found.Picks, by) {
		lines = append(lines, fmt.Sprintf("%s: %s for %s", g.name, g.spent, word.Count(g.items, "item")))
	}
	if lines == nil || found.Items && len(lines) == 1 {
		return ""
	}
	return word.List(fmt.Sprintf("You spent %s%s. By %s:", d.total(found.Picks), during(found.Years), by.noun), lines)
}

// distinct names the artists, albums or genres of some purchases.
func (d *dialog) distinct(text string, found resolve.Selection, by facet) string {
	var names []string
	for _, g := range d.groups(text, found.Picks, by) {
		names = append(names, g.name)
	}
	if names == nil {
		return ""
	}
	if d.offered(found.Picks); len(names) > 1 {
		return fmt.Sprintf("%s: %s.", word.Count(len(names), by.noun), word.Join(names, "and"))
	}
	lines, _ := d.lines(found.Picks[0])
	return fmt.Sprintf("The %s is %s, for %s on invoice %s.", by.noun, names[0], word.Items(lines, 2), found.Picks[0].Invoice)
}

func (d *dialog) extreme(text string, found resolve.Selection, _ facet) string {
	if says(text, "year") && says(text, "which year, what year, expensive year, biggest year, cheapest year") {
		return ""
	}
	picks, noun := found.Picks, "order"
	if says(text, itemWords) && !says(text, "order, invoice") || len(picks) == 1 && found.Narrowed {
		picks, noun = d.singly(picks), "item"
	}
	amount := func(p resolve.Pick) store.Cents {
		_, total := d.lines(p)
		return total.Amount
	}
	byAmount := func(a, b resolve.Pick) int { return cmp.Compare(amount(a), amount(b)) }
	best, adjective := slices.MinFunc(picks, byAmount), "cheapest"
	if says(text, dearestWords) {
		best, adjective = slices.MaxFunc(picks, byAmount), "most expensive"
	}
	d.focus(best)
	lines, total := d.lines(best)
	answer := fmt.Sprintf("Your %s %s%s was %s, on invoice %s of %s: %s.", adjective, noun, during(found.Years), total,
		best.Invoice, word.Date(d.invoice(best.Invoice).Date), word.Items(lines, 2))
	if ties := len(keep(picks, func(p resolve.Pick) bool { return amount(p) == amount(best) })) - 1; ties > 0 {
		answer += fmt.Sprintf(" %s cost the same.", word.Count(ties, "other "+noun))
	}
	return answer
}

// singly has a pick for each line.
func (d *dialog) singly(picks []resolve.Pick) (items []resolve.Pick) {
	for _, pick := range picks {
		lines, _ := d.lines(pick)
		for _, line := range lines {
			items = append(items, resolve.Pick{Invoice: pick.Invoice, Lines: []store.LineID{line.ID}})
		}
	}
	return items
}

func (d *dialog) count(text string, found resolve.Selection, _ facet) string {
	d.offered(found.Picks)
	if !says(text, itemWords+", lines") && (!found.Items || says(text, pluralWords)) && (len(found.Picks) > 1 || !found.Narrowed) {
		return fmt.Sprintf("You have %s%s, for %s in all.", word.Count(len(found.Picks), "invoice"), during(found.Years), d.total(found.Picks))
	}
	var songs, episodes int
	for _, pick := range found.Picks {
		lines, _ := d.lines(pick)
		for _, line := range lines {
			if resolve.IsEpisode(line) {
				episodes += line.Quantity
			} else if line.Kind == store.LineItem {
				songs += line.Quantity
			}
		}
	}
	where := "across " + word.Count(len(found.Picks), "invoice")
	if len(found.Picks) == 1 {
		where = "on invoice " + string(found.Picks[0].Invoice)
	}
	return fmt.Sprintf("You bought %s%s, %s.", word.Media(songs, episodes), during(found.Years), where)
}

func (d *dialog) average(text string, found resolve.Selection, _ facet) string {
	picks, noun := found.Picks, "an order"
	if says(text, itemWords) {
		picks, noun = d.singly(picks), "an item"
	}
	n := store.Cents(len(picks))
	if says(text, "year*, annual*") && found.Years == nil {
		n, noun = store.Cents(len(d.activeYears())), "a year, in the years that you bought something"
	}
	sums := d.total(picks)
	if len(sums) != 1 {
		return "" // currencies don't average
	}
	return fmt.Sprintf("On average you spent %s %s.", sums[0].Currency.Format((sums[0].Amount+n/2)/n), noun)
}

// during words some years: " in 2023 and 2025", " from 2021 to 2024".
func during(years []int) string {
	if years == nil {
		return ""
	}
	if first, last := slices.Min(years), slices.Max(years); len(years) > 2 && last-first == len(years)-1 {
		if len(years) > listed {
			return fmt.Sprint(" up to ", last)
		}
		return fmt.Sprintf(" from %d to %d", first, last)
	}
	var names []string
	for _, year := range years {
		names = append(names, fmt.Sprint(year))
	}
	return " in " + word.Join(names, "and")
}
