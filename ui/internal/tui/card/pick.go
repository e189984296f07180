package card

import (
	"fmt"
	"slices"
	"strings"

	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Picking describes a dialog that chooses units of some lines, or an amount.
type Picking struct {
	Title string
	// Portions are the most that can be picked of each line. With All, they are picked at first.
	Portions []view.Portion
	All      bool
	// Most is the most that can be paid, and is zero for a request that moves no money. MostIs says why: "proposed".
	Most   store.Money
	MostIs string
	// Nothing is what to say while nothing is picked.
	Nothing string
	Done    func(Picked)
}

// Picked is an Amount as it was typed, or else Lines, with the Units of those that have several.
type Picked struct {
	Amount string
	Lines  []store.LineID
	Units  map[store.LineID]int
	// Pays is for showing: the gate works the sum out again for itself.
	Pays store.Cents
	// Whole says that nothing was left out.
	Whole bool
}

type picker struct {
	Desk
	Picking
	list     widget.List[view.Portion]
	counts   map[store.LineID]int
	amount   *widget.Input
	byAmount bool
}

// Pick opens the dialog.
func (d Desk) Pick(p Picking) { d.Env.Open(d.picker(p)) }

func (d Desk) picker(what Picking) *picker {
	p := &picker{Desk: d, Picking: what, counts: map[store.LineID]int{}, amount: widget.NewInput("at most " + what.Most.String())}
	p.list = widget.List[view.Portion]{
		Columns: []widget.Column{{Width: 3}, {}, {Width: 1, Right: true, Whole: true}, {Width: 1, Right: true, Whole: true}},
		Key:     func(portion view.Portion) string { return string(portion.ID) }, Row: p.row,
	}
	p.list.Set(what.Portions)
	single := len(what.Portions) == 1 && what.Portions[0].Count == 1
	if what.All || single {
		p.toggleAll()
	}
	// Lowering one unit can only be by amount.
	p.byAmount = what.Most.Amount > 0 && (len(what.Portions) == 0 || single && what.All)
	return p
}

func (p *picker) row(portion view.Portion) []widget.Cell {
	most := portion.Count
	portion.Count = p.counts[portion.ID]
	tick, tone := widget.Cell{Text: "[x]", Tone: view.Good}, view.Plain
	if portion.Count == 0 {
		tick, tone = widget.Cell{Text: "[ ]", Tone: view.Faint}, view.Faint
	}
	var units, cost string
	if most > 1 {
		units = fmt.Sprintf("‹ %d of %d ›", portion.Count, most)
	}
	if p.Most.Amount > 0 {
		cost = p.Most.Currency.Format(portion.Cost())
	}
	return []widget.Cell{tick, {Text: portion.Name(), Tone: tone}, {Text: units, Tone: tone}, {Text: cost, Tone: tone}}
}

// picked is the choice as it stands, or else what is wrong with it.
func (p *picker) picked() (picked Picked, problem string) {
	if p.byAmount {
		return p.typed()
	}
	picked.Whole = true
	for _, portion := range p.Portions {
		count := p.counts[portion.ID]
		picked.Whole = picked.Whole && count == portion.Count
		if portion.Count = count; count == 0 {
			continue
		}
		picked.Lines, picked.Pays = append(picked.Lines, portion.ID), picked.Pays+portion.Cost()
		if portion.Units() > 1 {
			if picked.Units == nil {
				picked.Units = map[store.LineID]int{}
			}
			picked.Units[portion.ID] = count
		}
	}
	if picked.Pays = min(picked.Pays, p.Most.Amount); picked.Whole && p.All {
		picked.Pays = p.Most.Amount
	}
	return picked, bind.Unless(picked.Lines != nil, p.Nothing)
}

func (p *picker) typed() (picked Picked, problem string) {
	var err error
	picked.Amount = strings.TrimSpace(p.amount.Value())
	picked.Pays, err = p.Most.Currency.Parse(picked.Amount)
	picked.Whole = picked.Pays == p.Most.Amount
	switch {
	case picked.Amount == "":
		problem = "Type the amount to pay."
	case err != nil:
		problem = err.Error()
	case picked.Pays > p.Most.Amount:
		problem = fmt.Sprintf("That is more than the %s %s.", p.Most, p.MostIs)
	case picked.Pays <= 0:
		problem = "That leaves nothing to pay."
	}
	return picked, problem
}

// Keys implements screen.Dialog.
func (p *picker) Keys() []bind.Map {
	picked, problem := p.picked()
	portion, _ := p.list.Selected()
	fewer, more, other := "fewer", "more", "by amount"
	if portion.Count < 2 {
		fewer, more = "", ""
	}
	if p.byAmount {
		other = "by items"
	}
	noOther := bind.Unless(len(p.Portions) > 0 && p.Most.Amount > 0, "There is no other way to choose here.")
	if noOther != "" {
		other = ""
	}
	set := func(count int) { p.counts[portion.ID] = max(min(count, portion.Count), 0) }
	count := p.counts[portion.ID]
	toggled := portion.Count
	if count > 0 {
		toggled = 0
	}
	byItems := []bind.Binding{
		{Keys: bind.Keys("space x"), Hint: "tick", Help: "Tick or untick an item", Do: bind.Run(func() { set(toggled) })},
		{Keys: bind.Keys("- left h"), Hint: fewer, Help: "Take one unit fewer", Do: bind.Run(func() { set(count - 1) })},
		{Keys: bind.Keys("+ right l ="), Hint: more, Help: "Take one unit more", Do: bind.Run(func() { set(count + 1) })},
		{Keys: bind.Keys("a"), Hint: "all or none", Help: "Tick all items, or none", Do: bind.Run(p.toggleAll)},
	}
	always := []bind.Binding{
		{Keys: bind.Keys("enter"), Hint: "continue", Help: "Go on to confirm", Disabled: problem, Pace: bind.Last,
			Do: bind.Run(func() { p.Done(picked) })},
		{Keys: bind.Keys("tab"), Hint: other, Help: "Switch between items and an amount", Disabled: noOther,
			Do: bind.Run(func() { p.byAmount = !p.byAmount })},
		{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(p.Env.Close)},
	}
	const title = "Picking items"
	if p.byAmount {
		return []bind.Map{{Title: title, Bindings: always, Type: p.amount.Type}}
	}
	return []bind.Map{{Title: title, Bindings: slices.Concat(byItems[:3], always, byItems[3:])}, p.list.Keys()}
}

func (p *picker) toggleAll() {
	picked, _ := p.picked()
	for _, portion := range p.Portions {
		if p.counts[portion.ID] = portion.Count; picked.Whole {
			p.counts[portion.ID] = 0
		}
	}
}

// View implements screen.Dialog.
func (p *picker) View(size look.Size) look.Block {
	styles := p.Env.Styles
	_, most := room(size)
	picked, problem := p.picked()
	sum := look.Block{look.Spread(styles.Faint.Render(p.hidden(most.Height-1)), p.sum(picked), most.Width)}
	if problem != "" {
		sum = styles.Marked(view.Held, problem, most.Width)
	}
	body := p.list.View(styles, look.Size{Width: most.Width, Height: most.Height - len(sum)})
	if p.byAmount {
		body = look.Block{styles.Strong.Render(look.Fit("Amount", look.LabelWidth)) + p.amount.View(styles, most.Width-look.LabelWidth, true)}
	}
	return p.dock(p.Title, withLast(body, sum, size), size)
}

// hidden says where the selection is, if the list is longer than its room.
func (p *picker) hidden(height int) string {
	if p.byAmount || len(p.Portions) <= height {
		return ""
	}
	return "  item " + p.list.Position()
}

func (p *picker) sum(picked Picked) string {
	strong := p.Env.Styles.Strong
	if p.Most.Amount > 0 {
		return fmt.Sprintf("Pays %s of the %s %s", strong.Render(p.Most.Currency.Format(picked.Pays)), p.Most, p.MostIs)
	}
	units := 0
	for _, count := range p.counts {
		units += count
	}
	return "Sends " + strong.Render(view.Count(units, "unit"))
}
