// Package holds is the triage desk: the screen where a person decides what the gate has held.
package holds

import (
	"context"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
)

// pageSize takes in a busy day's queue at once.
const pageSize = 500

// countedHolds is the longest queue that is read through at each change, to count what needs a lead.
const countedHolds = 1000

// Screen is a list with the selected row's card.
type Screen struct {
	env     *screen.Env
	shelves []shelf
	shelf   int
	// page is what was loaded, and list what is shown of it.
	page   screen.Page[item]
	list   widget.List[item]
	limit  int
	loaded bool
	detail detail
	// needs counts what is waiting for a lead.
	needs int64

	filter *widget.Filter
	order  order
	// skipped are at the back of the queue, the latest last.
	skipped []store.ActionID
	// marked has the version at which each card was marked.
	marked map[store.ActionID]int

	pending []*pending
	// superseded has the latest version of each action that this console has written over. A row or card that old is stale.
	superseded map[store.ActionID]int
	// refusals says why a decision was not written, until the card is decided again. unread are those not yet looked at.
	refusals map[store.ActionID]string
	unread   []store.ActionID

	// sought is an action to select once it has been loaded.
	sought store.ActionID
	// errand is the action that the chat sent the reviewer to decide. Deciding it leads back there.
	errand store.ActionID

	listLoads, detailLoads, needLoads, markLoads screen.Latest
}

// detail is what is known of one row: an action's card, or a handoff's thread.
type detail struct {
	item
	card   guard.Card
	thread []store.Message
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env, shelves: shelves(), superseded: map[store.ActionID]int{}, refusals: map[store.ActionID]string{}}
	s.filter = widget.NewFilter("rule:CS-2 kind:refund customer:maren amount:>20 age:>2h", s.fromTheTop)
	s.turnTo(waiting)
	return s
}

func (s *Screen) turnTo(n int) {
	s.listLoads.Drop()
	s.detailLoads.Drop()
	s.markLoads.Drop()
	s.shelf, s.limit, s.loaded, s.detail = n, pageSize, false, detail{}
	s.page, s.marked = screen.Page[item]{}, map[store.ActionID]int{}
	s.list = widget.List[item]{Columns: s.shelves[n].columns, Key: item.key, Moved: s.moved, Row: s.row}
}

// fromTheTop reloads the list after its filter or order has changed.
func (s *Screen) fromTheTop() tea.Cmd {
	s.listLoads.Drop()
	s.markLoads.Drop()
	return s.load(func() { s.list.Set(nil) })
}

// Follow implements screen.Linked.
func (s *Screen) Follow(id store.ActionID) {
	if s.errand = id; id != "" {
		s.seek(id)
	}
}

// seek has the next load select an action, wherever it is.
func (s *Screen) seek(id store.ActionID) {
	s.filter.Set("") // its load is not needed, since the caller starts one
	s.sought = id
	s.turnTo(waiting)
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd { return tea.Batch(s.load(func() {}), s.countNeeds()) }

func (s *Screen) load(first func()) tea.Cmd {
	shelf, order, limit, a := s.shelves[s.shelf], s.order, s.limit, s.env.App
	wanted, _ := parseQuery(s.filter.Value())
	// An order, or the sum of a filtered queue, takes every row.
	whole := !order.natural() || shelf.queue && len(wanted) > 0
	// The load goes on past its page for the row that is to be selected, which new rows may have pushed down.
	keep := string(s.sought)
	if selected, ok := s.list.Selected(); keep == "" && ok && s.shelf == everything {
		keep = selected.key()
	}
	key := fmt.Sprintf("holds %d %s %d %q %q", s.shelf, order.name, limit, keep, s.filter.Value())
	if s.shelf == needsMe {
		key += string(a.Reviewer)
	}
	read := func(ctx context.Context) (screen.Page[item], error) {
		found, now := keep == "", a.Gate.Now()
		page, err := screen.Take(only(shelf.list(a), func(i item) bool { return ctx.Err() != nil || wanted.matches(i, now) }), func(items []item) bool {
			found = found || len(items) > 0 && items[len(items)-1].key() == keep
			return !whole && found && len(items) >= limit || ctx.Err() != nil
		})
		order.sort(page.Items)
		return page, err
	}
	return screen.Load(s.env, &s.listLoads, func(ctx context.Context) (screen.Page[item], error) {
		return app.Share(ctx, a, key, read)
	}, func(page screen.Page[item]) tea.Cmd {
		first()
		return s.show(page)
	})
}

func (s *Screen) countNeeds() tea.Cmd {
	if s.env.Overview.Role != store.RoleLead || s.env.Overview.Holds > countedHolds {
		s.needs = 0
		return nil
	}
	a := s.env.App
	return screen.Load(s.env, &s.needLoads, func(context.Context) (n int64, err error) {
		for _, err := range a.Gate.Needs(a.Reviewer) {
			if n++; err != nil {
				return 0, err
			}
		}
		return n, nil
	}, func(n int64) tea.Cmd { s.needs = n; return nil })
}

func (s *Screen) show(page screen.Page[item]) tea.Cmd {
	s.page, s.limit, s.loaded = page, max(s.limit, len(page.Items)), true
	s.arrange()
	if s.sought != "" && !s.list.Select(string(s.sought)) && s.shelf != everything {
		s.turnTo(everything) // someone has decided it meanwhile
		return s.Refresh()
	}
	s.sought = ""
	return s.loadDetail()
}

// arrange shows the loaded rows. A queue leaves out what has just been decided, and ends with what was skipped.
func (s *Screen) arrange() {
	items := slices.Clone(s.page.Items)
	if s.shelves[s.shelf].queue {
		items = slices.DeleteFunc(items, func(i item) bool { return s.isPending(i.action.ID) || s.stale(i.action.Action) })
		slices.SortStableFunc(items, func(a, b item) int {
			return slices.Index(s.skipped, a.action.ID) - slices.Index(s.skipped, b.action.ID)
		})
	}
	s.list.Set(items)
	s.list.More = s.page.More
}

func (s *Screen) selectedKey() string {
	selected, _ := s.list.Selected()
	return selected.key()
}

func (s *Screen) stale(a store.Action) bool { return a.ID != "" && a.Version <= s.superseded[a.ID] }

// open puts up a dialog.
func (s *Screen) open(dialog screen.Dialog) {
	s.carryOn()
	s.env.Open(dialog)
}

// carryOn notes that the reviewer has gone on working, and so must not be taken back to the chat a moment later.
func (s *Screen) carryOn() {
	if s.isPending(s.errand) {
		s.errand = ""
	}
}

func (s *Screen) moved() tea.Cmd {
	if s.carryOn(); s.list.NearEnd() && s.limit == len(s.page.Items) {
		s.limit += pageSize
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
