package drill

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// Answer is what a trainee does with a card.
type Answer struct {
	Decision Decision
	// Amount, as people type it, lowers a decision that pays. So do Lines, and Units, which leaves the lines that it
	// doesn't name as they are. A line is named by its id or its number.
	Amount string
	Lines  []store.LineID
	Units  map[store.LineID]int
	Reason store.Reason
	Took   time.Duration
}

// AnswerOf is what the desk's dialogs decided, as an answer.
func AnswerOf(d guard.Decision) Answer {
	a := Answer{Decision: Decision(d.Choice), Amount: d.Amount, Lines: d.Lines, Units: d.Units, Reason: d.Reason}
	if d.OnReturn {
		a.Decision = OnReturn
	}
	return a
}

// tidy puts an answer in the card's terms, and gives what it means to pay or send. Its error is about the answer's form,
// and says nothing of whether it is right.
func (c Card) tidy(a Answer) (_ Answer, pays store.Cents, err error) {
	hold, asked, byItem := c.Hold, worth(c.Hold), a.Lines != nil || len(a.Units) > 0
	switch {
	case !c.allows(a.Decision):
		return a, 0, fmt.Errorf("a %s can't %s this %s card: use one of %s", c.Role, a.Decision.Words(), hold.Status, join(c.Choices(), ", "))
	case a.Decision == Reject && a.Reason == "" && hold.Status == store.Held:
		return a, 0, errors.New("a rejection needs a reason, such as no_fault")
	case a.Amount != "" && byItem:
		return a, 0, errors.New("name lines or an amount, not both")
	case a.Amount != "":
		if pays, err = hold.Currency.Parse(a.Amount); err != nil {
			return a, 0, err
		}
	case byItem:
		if a, pays, err = c.pick(a); err != nil {
			return a, 0, err
		}
	case a.Decision.Pays():
		pays = asked
	}
	switch {
	case !a.Decision.Pays() && pays > 0:
		return a, 0, fmt.Errorf("to %s pays nothing: leave out the amount and lines", a.Decision)
	case !a.Decision.Pays():
		a.Amount, a.Lines, a.Units = "", nil, nil
	case a.Amount != "" && hold.Is(store.Replacement):
		return a, 0, errors.New("a replacement sends goods, and no money: name lines or units")
	case pays > asked:
		return a, 0, fmt.Errorf("%s is more than the %s that was proposed: an edit can only lower it", hold.Currency.Format(pays), hold.Money())
	case pays <= 0 && asked > 0:
		return a, 0, errors.New("that leaves nothing to pay: reject it instead")
	}
	return a, pays, nil
}

// allows says whether a decision can be put to the gate, which may still refuse it.
func (c Card) allows(d Decision) bool {
	switch d {
	case Approve, Escalate, Ask:
		return true
	case OnReturn:
		return c.returnable()
	}
	return slices.Contains(c.Choices(), d)
}

// pick prices the lines and units that an answer names, and restates it by line id: as whole lines, or else as the units
// of every line.
func (c Card) pick(a Answer) (_ Answer, pays store.Cents, err error) {
	portions, counts := view.Portions(c.Hold), map[store.LineID]int{}
	for _, portion := range portions {
		if counts[portion.ID] = 0; a.Lines == nil {
			counts[portion.ID] = portion.Count
		}
	}
	for _, name := range slices.Concat(a.Lines, slices.Sorted(maps.Keys(a.Units))) {
		portion, err := c.portion(portions, name)
		if err != nil {
			return a, 0, err
		}
		count, counted := a.Units[name]
		if !counted {
			count = portion.Count
		} else if count < 0 || count > portion.Count {
			return a, 0, fmt.Errorf("line %s has %s proposed: an edit can only lower that", name, view.Count(portion.Count, "unit"))
		}
		counts[portion.ID] = count
	}
	a.Lines = nil
	for _, portion := range portions {
		if portion.Count = counts[portion.ID]; portion.Count > 0 {
			a.Lines, pays = append(a.Lines, portion.ID), pays+portion.Cost()
		}
	}
	if len(a.Units) > 0 {
		a.Lines, a.Units = nil, counts
	}
	return a, min(pays, worth(c.Hold)), nil
}

func (c Card) portion(proposed []view.Portion, name store.LineID) (view.Portion, error) {
	if n, err := strconv.Atoi(string(name)); err == nil {
		name = lineID(Text(c.Hold.Invoice), n)
	}
	if i := slices.IndexFunc(proposed, func(p view.Portion) bool { return p.ID == name }); i >= 0 {
		return proposed[i], nil
	}
	return view.Portion{}, fmt.Errorf("line %s isn't among those proposed: choose from [%s], or give an amount", name, join(c.Hold.Lines, ", "))
}
