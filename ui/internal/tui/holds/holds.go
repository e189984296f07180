// Package holds is the screen where a person decides what the gate has held.
package holds

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
)

// Screen is a list with the selected row's card.
type Screen struct {
	env     *screen.Env
	shelves []shelf
	shelf   int
	list    widget.List[item]
	limit   int
	loaded  bool
	detail  detail
	// sought is an action to select once it has been loaded.
	sought store.ActionID
	// errand is the action that the chat sent the reviewer to decide. Deciding it leads back there.
	errand store.ActionID
	// deciding is set while a decision is being written.
	deciding bool

	listLoads, detailLoads screen.Latest
}

// detail is what is known of one row: an action's card, or a handoff's thread.
type detail struct {
	item
	card   guard.Card
	thread []store.Message
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env, shelves: shelves()}
	s.turnTo(waiting)
	return s
}

func (s *Screen) turnTo(n int) {
	s.listLoads.Drop()
	s.detailLoads.Drop()
	shelf := s.shelves[n]
	s.shelf, s.limit, s.loaded, s.detail = n, screen.PageSize, false, detail{}
	s.list = widget.List[item]{
		Columns: shelf.columns, Key: item.key, Moved: s.moved,
		Row: func(i item) []widget.Cell { return shelf.row(i, s.env.App.Gate.Now()) },
	}
}

// Follow implements screen.Linked.
func (s *Screen) Follow(id store.ActionID) {
	if s.errand = id; id != "" {
		s.sought = id
		s.turnTo(waiting)
	}
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	rows, limit := s.shelves[s.shelf].list(s.env.App.Gate), s.limit
	// The load goes on past its page for the row that is to be selected, which new rows may have pushed down.
	keep := string(s.sought)
	if selected, ok := s.list.Selected(); keep == "" && ok && s.shelf == everything {
		keep = selected.key()
	}
	return screen.Load(s.env, &s.listLoads, func(context.Context) (screen.Page[item], error) {
		found := keep == ""
		return screen.Take(rows, func(items []item) bool {
			found = found || len(items) > 0 && items[len(items)-1].key() == keep
			return found && len(items) >= limit
		})
	}, s.show)
}

func (s *Screen) show(page screen.Page[item]) tea.Cmd {
	s.list.Set(page.Items)
	s.list.More, s.limit, s.loaded = page.More, max(s.limit, len(page.Items)), true
	if s.sought != "" && !s.list.Select(string(s.sought)) && s.shelf != everything {
		s.turnTo(everything) // someone has decided it meanwhile
		return s.Refresh()
	}
	s.sought = ""
	return s.loadDetail()
}

func (s *Screen) moved() tea.Cmd {
	if s.list.NearEnd() && s.limit == len(s.list.Items()) {
		s.limit += screen.PageSize
		return tea.Batch(s.Refresh(), s.loadDetail())
	}
	return s.loadDetail()
}

func (s *Screen) loadDetail() tea.Cmd {
	selected, ok := s.list.Selected()
	if !ok {
		s.detailLoads.Drop()
		s.detail = detail{}
		return nil
	}
	a := s.env.App
	return screen.Load(s.env, &s.detailLoads, func(context.Context) (d detail, err error) {
		if d.item = selected; selected.action.ID != "" {
			d.card, err = a.Gate.Card(a.Reviewer, selected.action.ID)
			return d, err
		}
		reader, err := a.Gate.Lookup(selected.handoff.Customer)
		if err != nil {
			return d, err
		}
		d.thread, err = reader.Messages(selected.handoff.Thread, 0)
		return d, err
	}, func(d detail) tea.Cmd { s.detail = d; return nil })
}
