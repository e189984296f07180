package holds

import (
	"cmp"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// order is a way to sort a list. The zero value leaves it as the gate lists it.
type order struct {
	name, means string
	compare     func(a, b item) int
}

func (o order) natural() bool { return o.compare == nil }

// sort leaves rows that tie in the gate's order.
func (o order) sort(items []item) {
	if !o.natural() {
		slices.SortStableFunc(items, o.compare)
	}
}

func orders() []order {
	by := func(text func(item) string) func(a, b item) int {
		return func(a, b item) int { return strings.Compare(text(a), text(b)) }
	}
	smallest := func(a, b item) int {
		return cmp.Or(cmp.Compare(a.action.Currency, b.action.Currency), cmp.Compare(a.action.Amount, b.action.Amount))
	}
	oldest := func(a, b item) int { return a.since().Compare(b.since()) }
	return []order{
		{"due time", "the first due first; other lists in their usual order", nil},
		{"largest", "by amount", func(a, b item) int { return smallest(b, a) }},
		{"smallest", "by amount", smallest},
		{"oldest", "by age", oldest},
		{"newest", "by age", func(a, b item) int { return oldest(b, a) }},
		{"customer", "by name", by(func(i item) string { return widget.Fold(i.name()) })},
		{"kind", "refunds together, credits together", by(func(i item) string { return string(i.action.Kind) })},
		{"rule", "by flags, with the routine ones last", by(func(i item) string { return cmp.Or(strings.ToLower(view.Flags(i.action.Action)), "~") })},
	}
}

func (s *Screen) pickOrder() {
	picker := &dialog.Picker[order]{Env: s.env, Title: "Sort by", Picked: func(o order) tea.Cmd {
		s.order = o
		return s.fromTheTop()
	}}
	picker.List = widget.List[order]{
		Columns: []widget.Column{{Width: 10}, {}}, Key: func(o order) string { return o.name },
		Row: func(o order) []widget.Cell { return []widget.Cell{{Text: o.name}, {Text: o.means, Tone: view.Faint}} },
	}
	picker.List.Set(orders())
	picker.List.Select(s.order.name)
	s.env.Open(picker)
}

// skip sends the selected card to the back of this console's queue, and selects the one after it.
func (s *Screen) skip() tea.Cmd {
	selected, _ := s.list.Selected()
	s.skipped = append(slices.DeleteFunc(s.skipped, is(selected.action.ID)), selected.action.ID)
	s.selectNext()
	s.arrange()
	return s.moved()
}

func (s *Screen) selectNext() {
	items, key := s.list.Items(), s.selectedKey()
	if at := slices.IndexFunc(items, func(i item) bool { return i.key() == key }); at+1 < len(items) {
		s.list.Select(items[at+1].key())
	}
}

func is[T comparable](want T) func(T) bool { return func(got T) bool { return got == want } }
