package card

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// reasonKeys pick the reasons, in order. Any after those are reached by moving.
const reasonKeys = "1234567890abcdef"

// menu chooses a reason. It is laid out in columns, to fit where the list was.
type menu struct {
	Desk
	title, mode string
	reasons     []guard.Reason
	pace        bind.Pace
	picked      func(guard.Reason) tea.Cmd
	enter       bind.Binding
	extra       []bind.Binding
	// notes, if it is set, gives rows to show under the reasons.
	notes func() []view.Row

	cursor, perColumn int
}

// AskReason opens a menu of reasons. Picking one closes every dialog.
func (d Desk) AskReason(title string, reasons []guard.Reason, picked func(guard.Reason) tea.Cmd) {
	d.Env.Open(d.menu(title, reasons, bind.Last, func(reason guard.Reason) tea.Cmd {
		d.Env.CloseAll()
		return picked(reason)
	}))
}

func (d Desk) menu(title string, reasons []guard.Reason, pace bind.Pace, picked func(guard.Reason) tea.Cmd) *menu {
	m := &menu{Desk: d, title: title, reasons: reasons, pace: pace, picked: picked}
	m.enter = bind.Binding{Keys: bind.Keys("enter"), Hint: "choose", Pace: pace, Do: func() tea.Cmd { return picked(m.selected()) }}
	return m
}

func (m *menu) selected() guard.Reason { return m.reasons[m.cursor] }

func keyOf(reason int) string {
	return reasonKeys[min(reason, len(reasonKeys)):min(reason+1, len(reasonKeys))]
}

// Keys implements screen.Dialog.
func (m *menu) Keys() []bind.Map {
	move := func(keys string, by int) bind.Binding {
		return bind.Binding{Keys: bind.Keys(keys), Do: bind.Run(func() { m.cursor = max(min(m.cursor+by, len(m.reasons)-1), 0) })}
	}
	keyed := m.reasons[:min(len(m.reasons), len(reasonKeys))]
	listed := slices.Concat(
		[]bind.Binding{{Keys: bind.Keys("1…" + keyOf(len(keyed)-1)), Hint: "pick", Help: "Reject it for the reason with that key"}, m.enter}, m.extra,
		[]bind.Binding{{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(m.Env.Close)}})
	if m.mode != "" {
		listed[0].Hint = "reject"
	}
	rest := []bind.Binding{move("j down", 1), move("k up", -1), move("l right", m.perColumn), move("h left", -m.perColumn)}
	for i, reason := range keyed {
		rest = append(rest, bind.Binding{Keys: []string{keyOf(i)}, Pace: m.pace, Do: func() tea.Cmd { return m.picked(reason) }})
	}
	return []bind.Map{{Title: m.mode, Bindings: listed}, {Bindings: rest}}
}

// View implements screen.Dialog.
func (m *menu) View(size look.Size) look.Block {
	const narrowest, withMeaning = 22, 52
	styles, n := m.Env.Styles, len(m.reasons)
	usual, most := room(size)
	fitting := max(usual.Width/narrowest, 1)
	m.perColumn = max(min(max((n+fitting-1)/fitting, usual.Height-2), most.Height-1, n), 1)
	columns := (n + m.perColumn - 1) / m.perColumn
	if columns <= fitting { // even them out
		m.perColumn = (n + columns - 1) / columns
	}
	width := min(usual.Width/min(columns, fitting), 64)
	first := max(m.cursor/m.perColumn-fitting+1, 0) * m.perColumn
	last := min(first+fitting*m.perColumn, n)

	body := make(look.Block, m.perColumn)
	for i := first; i < last; i++ {
		mark, name := " ", look.Fit(view.Line(view.Words(m.reasons[i].Code)), narrowest-4)
		if i == m.cursor {
			mark, name = styles.Accent.Render("▌"), styles.Strong.Render(name)
		}
		if width >= withMeaning {
			name += " " + styles.Faint.Render(view.Line(m.reasons[i].Means))
		}
		body[i%m.perColumn] += look.Fit(mark+styles.Accent.Render(look.Fit(keyOf(i), 2))+name, width)
	}
	if m.notes != nil {
		body = append(body, styles.Rows(m.notes(), usual.Width)...)
	}
	about := []string{m.selected().Means}
	if told := m.selected().Told; told != "" {
		about = []string{"they read: “" + told + "”"}
	}
	if last-first < n {
		about = append([]string{view.Count(n-last+first, "more reason") + " to the side"}, about...)
	}
	line := styles.Faint.Render(look.Cut(" "+view.Line(strings.Join(about, " · ")), usual.Width))
	return m.dock(m.title, withLast(body, look.Block{line}, size), size)
}
