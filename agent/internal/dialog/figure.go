package dialog

import (
	"cmp"
	"fmt"
	"slices"

	"countersign/agent/internal/resolve"
	"countersign/agent/internal/word"
	"countersign/store"
)

// figure is something that is worked out from purchases: the dearest item, the number of orders, the top genre.
type figure struct {
	Measure string `json:"measure,omitempty"`
	// Of is "item", or a key of groupings, or empty for orders.
	Of string `json:"of,omitempty"`
}

// measures are tried in order. Those that need a grouping are skipped without one.
var measures = []struct {
	name, words string
	grouped     bool
	answer      func(d *dialog, t *task, f figure, picks []resolve.Pick) string
}{
	{"top", "favourite favorite fave most mostly top usually", true, (*dialog).top},
	{"each", "what whats which who whos list show how_many SPEND breakdown break by", true, (*dialog).each},
	{"dearest", "most_expensive biggest largest priciest dearest highest costliest the_most cost_most", false, (*dialog).extreme},
	{"cheapest", "cheapest smallest least lowest", false, (*dialog).extreme},
	{"count", "how_many number_of how_often", false, (*dialog).count},
	{"average", "average typical typically", false, (*dialog).average},
}

var groupings = []struct {
	name, words string
	of          func(store.Line) string
}{
	{"genre", "genre genres kind_of type_of sort_of category categories", func(l store.Line) string { return l.Genre }},
	{"album", "which_album what_album which_albums what_albums many_albums by_album favourite_album", func(l store.Line) string { return l.Album }},
	{"artist", "artist artists band bands singer who whos", func(l store.Line) string { return l.Artist }},
}

// workOut answers a question that asks for a figure, or that carries the last one on, and reports whether it did.
func (d *dialog) workOut(t *task, picks []resolve.Pick) bool {
	var f figure
	for _, g := range slices.Backward(groupings) {
		if t.words.Has(g.words) {
			f.Of = g.name
		}
	}
	if picks == nil {
		picks = wholes(d.orders)
	}
	for _, m := range measures {
		asked := f
		if !m.grouped && (t.words.Has("ITEM thing things") || t.match.Items) && !t.words.Has("orders invoices expensive_INVOICE biggest_INVOICE") {
			asked.Of = "item"
		}
		if t.followUp && d.before.Figure.Measure == m.name {
			asked = d.before.Figure
		} else if !t.words.Has(m.words) || m.grouped && f.Of == "" || t.words.Has("most_recent which_year what_year") {
			continue
		}
		asked.Measure = m.name
		if answer := m.answer(d, t, asked, picks); answer != "" {
			d.reread()
			d.say("%s", answer)
			d.next.Figure = asked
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
}

func (g group) String() string {
	return fmt.Sprintf("%s: %s for %s", g.name, g.spent, word.Count(g.items, "item"))
}

// groups come in order of spending if the question is about money, and otherwise of items.
func (d *dialog) groups(t *task, f figure, picks []resolve.Pick) (groups []group) {
	for _, by := range groupings {
		for _, pick := range picks {
			for _, line := range d.lines(pick) {
				if name := by.of(line); by.name == f.Of && name != "" {
					i := slices.IndexFunc(groups, func(g group) bool { return g.name == name })
					if i < 0 {
						i, groups = len(groups), append(groups, group{name: name})
					}
					groups[i].items += line.Units()
					groups[i].spent.Add(line.Amount, d.order(pick.Invoice).Currency)
				}
			}
		}
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		if t.Intent == "spend" {
			return cmp.Compare(b.spent[0].Amount, a.spent[0].Amount)
		}
		return b.items - a.items
	})
	return groups
}

func (d *dialog) top(t *task, f figure, picks []resolve.Pick) string {
	var names []string
	for i, g := range d.groups(t, f, picks) {
		if i < max(resolve.Count(t.words), 1) || i < 3 && t.words.Has(f.Of+"s") {
			names = append(names, fmt.Sprintf("%s (%s, %s)", g.name, word.Count(g.items, "item"), g.spent))
		}
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("Your top %s%s is %s.", f.Of, during(t.match.Periods), names[0])
	}
	return fmt.Sprintf("Your top %ss%s are %s.", f.Of, during(t.match.Periods), word.Join(names, "and"))
}

func (d *dialog) each(t *task, f figure, picks []resolve.Pick) string {
	groups := d.groups(t, f, picks)
	var lines []string
	for _, g := range groups[:min(len(groups), 3*mostListed)] {
		lines = append(lines, g.String())
	}
	switch len(groups) {
	case 0:
		return ""
	case 1:
		d.listed(picks)
		return fmt.Sprintf("The %s is %s, for %s on %s.", f.Of, groups[0].name, word.Items(d.lines(picks[0]), 2), d.shop.Name(d.order(picks[0].Invoice)))
	}
	return word.List(fmt.Sprintf("You spent %s%s, on %s:", d.total(picks), during(t.match.Periods), word.Count(len(groups), f.Of)), lines)
}

// counted is the picks as the things that a figure is of, and their noun.
func (d *dialog) counted(f figure, picks []resolve.Pick) (things []resolve.Pick, noun string) {
	if f.Of != "item" {
		return picks, d.shop.Noun
	}
	for _, pick := range picks {
		for _, line := range d.lines(pick) {
			if line.Kind == store.LineItem {
				things = append(things, resolve.Pick{Invoice: pick.Invoice, Lines: []store.LineID{line.ID}})
			}
		}
	}
	return things, "item"
}

func (d *dialog) extreme(t *task, f figure, picks []resolve.Pick) string {
	if len(picks) == 1 && len(d.orders) > 1 {
		f.Of = "item"
	}
	things, noun := d.counted(f, picks)
	if things == nil {
		return ""
	}
	byCost := func(a, b resolve.Pick) int { return cmp.Compare(d.cost(a).Amount, d.cost(b).Amount) }
	best, adjective := slices.MinFunc(things, byCost), "cheapest"
	if f.Measure == "dearest" {
		best, adjective = slices.MaxFunc(things, byCost), "most expensive"
	}
	d.focus(best)
	order := d.order(best.Invoice)
	return fmt.Sprintf("Your %s %s%s was %s, on %s of %s: %s.", adjective, noun, during(t.match.Periods), d.cost(best), d.shop.Name(order),
		word.Date(order.Date), word.Items(d.lines(best), 2))
}

func (d *dialog) count(t *task, f figure, picks []resolve.Pick) string {
	d.listed(picks)
	when, orders := during(t.match.Periods), word.Count(len(picks), d.shop.Noun)
	things, _ := d.counted(f, picks)
	if f.Of != "item" || things == nil {
		return fmt.Sprintf("You have %s%s, for %s in all.", orders, when, d.total(picks))
	}
	counts := map[string]int{}
	for _, thing := range things {
		switch line := d.lines(thing)[0]; {
		case resolve.IsEpisode(line):
			counts["episode"] += line.Units()
		case line.Artist != "":
			counts["song"] += line.Units()
		default:
			counts["item"] += line.Units()
		}
	}
	var parts []string
	for _, noun := range []string{"song", "episode", "item"} {
		if counts[noun] > 0 {
			parts = append(parts, word.Count(counts[noun], noun))
		}
	}
	if len(picks) == 1 {
		orders = d.shop.Name(d.order(picks[0].Invoice))
	}
	return fmt.Sprintf("You bought %s%s, on %s.", word.Join(parts, "and"), when, orders)
}

func (d *dialog) average(t *task, f figure, picks []resolve.Pick) string {
	things, noun := d.counted(f, picks)
	n, sums := store.Cents(len(things)), d.total(things)
	if t.words.Has("a_year per_year yearly annually") {
		n, noun = store.Cents(len(d.activeYears())), "year in which you bought something"
	}
	if len(sums) != 1 {
		return "" // currencies don't average
	}
	return fmt.Sprintf("On average you spent %s for each %s.", sums[0].Currency.Format((sums[0].Amount+n/2)/n), noun)
}
