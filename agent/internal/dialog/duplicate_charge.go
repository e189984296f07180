package dialog

import (
	"slices"
	"time"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/word"
	"countersign/store"
)

var duplicateCharge = intent{
	Row:   read.Row{Name: "duplicate_charge", Label: "double", About: "says they were charged twice", Role: read.Reason},
	offer: "Look into a double charge",
	do: func(d *dialog, t *task) {
		pick, ok := d.repeatedCharge(t)
		if !ok {
			d.say("Our records don't show the same purchase charged twice. A second entry at your bank may be a pending " +
				"authorisation, which drops off by itself.")
			d.offerPerson(t.Said)
			return
		}
		t.Picks, t.Unsure, t.words = []resolve.Pick{pick}, true, nil
		d.become(t, "refund")
	},
}

// repeatedCharge finds the second of two like orders within days of each other, or else of two like songs, and says so.
func (d *dialog) repeatedCharge(t *task) (resolve.Pick, bool) {
	const within = 3 * 24 * time.Hour
	d.reread()
	same := func(a, b store.Line) bool { return a.Title == b.Title && a.Amount == b.Amount }
	for i, later := range d.orders {
		for _, earlier := range d.orders[i+1:] {
			if later.Date.Sub(earlier.Date) > within {
				break
			} else if later.Total == earlier.Total && slices.EqualFunc(later.Lines, earlier.Lines, same) {
				d.say("Yes, %ss %s and %s are for the same things, at %s each.", d.shop.Noun, earlier.Name(), later.Name(), later.Currency.Format(later.Total))
				return resolve.Pick{Invoice: later.ID}, true
			}
		}
	}
	picks := t.match.Picks
	if picks == nil {
		picks = wholes(d.orders)
	}
	items, _ := d.counted(figure{Of: "item"}, picks)
	seen := map[string]resolve.Pick{}
	for _, item := range items {
		line := d.lines(item)[0]
		if other, ok := seen[word.Item(line)]; ok && line.Artist != "" { // people do buy a second mug
			d.say("%s", word.List("Yes, you have paid for that title more than once:", d.briefs([]resolve.Pick{other, item})))
			return other, true
		}
		seen[word.Item(line)] = item
	}
	return resolve.Pick{}, false
}
