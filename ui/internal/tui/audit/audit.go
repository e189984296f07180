// Package audit is the screen for reading and verifying the trail.
package audit

import (
	"context"
	"fmt"
	"strconv"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Screen lists the trail's records, the newest first.
type Screen struct {
	env    *screen.Env
	filter *widget.Filter
	list   widget.List[guard.Entry]
	search *search
	story  screen.Latest
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env, search: &search{want: screen.PageSize}}
	s.filter = widget.NewFilter("words, or customer:NAME order:N reviewer:NAME outcome:held from:RECORD", s.restart)
	s.list = widget.List[guard.Entry]{
		Columns: columns(), Row: s.row, Key: func(e guard.Entry) string { return strconv.FormatInt(e.N, 10) },
		Moved: func() tea.Cmd {
			if s.list.NearEnd() {
				s.search.want = len(s.search.found) + screen.PageSize
			}
			return s.advance()
		},
	}
	return s
}

func (s *Screen) restart() tea.Cmd {
	s.search = &search{query: parseQuery(s.filter.Value()), want: screen.PageSize}
	s.list.Set(nil)
	return s.advance()
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	s.search.stale = true
	return s.advance()
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	e, ok := s.list.Selected()
	none, bad := bind.Unless(ok, "No record is selected."), s.env.Trail.BadRecord
	narrow := func(field, value string) func() tea.Cmd {
		return func() tea.Cmd { return s.filter.Set(withTerm(s.filter.Value(), field, value)) }
	}
	jump := bind.Binding{Keys: bind.Keys("b"), Hint: "bad record", Help: "Go to the first bad record", Do: func() tea.Cmd {
		return s.filter.Set(fmt.Sprint("from:", bad))
	}}
	if bad == 0 {
		jump.Hint, jump.Disabled = "", "No record is known to be bad."
	}
	own := bind.Map{Title: "Audit", Off: s.filter.Typing(), Bindings: []bind.Binding{
		jump,
		{Keys: bind.Keys("s"), Hint: "story", Help: "Read the whole story of this record's action",
			Disabled: bind.Unless(e.Action != "", "This record isn't about an action."), Do: func() tea.Cmd { return s.showStory(e) }},
		{Keys: bind.Keys("c"), Hint: "customer", Help: "Keep only this customer's records",
			Disabled: bind.Unless(e.Customer != "", "This record isn't about a customer."), Do: narrow("customer", string(e.Customer))},
		{Keys: bind.Keys("r"), Hint: "reviewer", Help: "Keep only the records by whoever made this one", Disabled: none,
			Do: narrow("reviewer", string(e.Actor))},
		{Keys: bind.Keys("o"), Hint: "outcome", Help: "Keep only one outcome", Do: bind.Run(s.pickOutcome)},
		{Keys: bind.Keys("v"), Hint: "verify", Help: "Verify the whole trail and the books again", Do: s.env.Verify},
		{Keys: bind.Keys("enter"), Help: "Show the whole record", Disabled: none, Do: bind.Run(func() {
			s.env.Open(dialog.Rows(s.env, fmt.Sprint("Record ", e.N), view.Record(e)))
		})},
	}}
	return []bind.Map{s.filter.Keys(), own, s.list.Keys()}
}

func (s *Screen) pickOutcome() {
	list := widget.List[string]{
		Columns: []widget.Column{{}}, Key: term, Row: func(outcome string) []widget.Cell { return []widget.Cell{{Text: outcome}} },
	}
	list.Set(outcomes())
	s.env.Open(&dialog.Picker[string]{Env: s.env, Title: "Keep only", List: list, Picked: func(outcome string) tea.Cmd {
		return s.filter.Set(withTerm(s.filter.Value(), "outcome", outcome))
	}})
}

func (s *Screen) showStory(of guard.Entry) tea.Cmd {
	gate, styles := s.env.App.Gate, s.env.Styles
	return screen.Load(s.env, &s.story, func(context.Context) (screen.Page[guard.Entry], error) {
		return screen.Take(gate.Story(of.Action), func([]guard.Entry) bool { return false })
	}, func(story screen.Page[guard.Entry]) tea.Cmd {
		if s.env.Showing() != screen.Audit {
			return nil
		}
		s.env.Open(&dialog.Pager{Env: s.env, Title: "The story of " + string(of.Action), Text: func(width int) (lines look.Block) {
			for i, e := range story.Items {
				if i > 0 {
					lines = append(lines, "")
				}
				lines = append(append(lines, styles.Accent.Render(fmt.Sprint("Record ", e.N))), styles.Rows(view.Record(e), width)...)
			}
			return lines
		}})
		return nil
	})
}
