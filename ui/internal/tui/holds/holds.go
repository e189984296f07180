// Package holds is the triage desk: the screen where a person decides what the gate has held.
package holds

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
)

// countedHolds is the longest queue that is read through at each change, to count what needs a lead.
const countedHolds = 1000

// Screen is a list with the selected row's card.
type Screen struct {
	env      *screen.Env
	sections []section
	section  int
	// page is what was loaded, and list what is shown of it.
	page   page
	list   widget.List[item]
	limit  int
	loaded bool
	// kept is a row that stays in the list, at keptAt, though the page doesn't have it. It is one that was looked up, or
	// that left while it was selected: if the next card slid under the cursor, it could be decided unread.
	kept   item
	keptAt int
	detail detail
	// warnings are those of the holds that have been in sight.
	warnings map[store.ActionID][]string
	// needs counts what is waiting for a lead.
	needs     int64
	readiness *guard.Readiness

	filter *widget.Filter
	order  order
	// skipped are at the back of the queue, the latest last.
	skipped []store.ActionID
	marked  map[store.ActionID]mark

	pending []*pending
	// superseded has the latest version of each action that this console has written over. A row or card that old is stale.
	superseded map[store.ActionID]int
	// refusals says why a decision was not written, until the card is decided again. unread are those not yet looked at.
	refusals map[store.ActionID]string
	unread   []store.ActionID
	// finished is the key of the latest handoff or payout that this console has ended, which needn't be kept in view.
	finished string

	// sought is an action to look up and select.
	sought store.ActionID

	listLoads, detailLoads, warningLoads, needLoads, markLoads, setupLoads screen.Latest
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{
		env: env, sections: sections(), warnings: map[store.ActionID][]string{},
		superseded: map[store.ActionID]int{}, refusals: map[store.ActionID]string{},
	}
	s.filter = widget.NewFilter("a name, an order, or kind:refund amount:>20 age:>2h rule:CS-2", s.fromTheTop)
	s.turnTo(waiting)
	return s
}

func (s *Screen) turnTo(n int) {
	s.listLoads.Drop()
	s.detailLoads.Drop()
	s.markLoads.Drop()
	s.section, s.limit, s.loaded, s.detail, s.kept = n, pageSize, false, detail{}, item{}
	s.page, s.marked = page{}, map[store.ActionID]mark{}
	s.list = widget.List[item]{Columns: s.sections[n].columns, Key: item.key, Moved: s.moved, Row: s.row}
}

// fromTheTop reloads the list after its filter or order has changed.
func (s *Screen) fromTheTop() tea.Cmd {
	s.listLoads.Drop()
	s.markLoads.Drop()
	s.kept, s.limit, s.loaded = item{}, pageSize, false
	return s.load()
}

// Follow implements screen.Linked.
func (s *Screen) Follow(id store.ActionID) {
	if s.sought = id; id != "" {
		s.filter.Set("") // its load is not needed, since Refresh comes next
		s.turnTo(waiting)
	}
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	if s.sought != "" {
		return s.seek()
	}
	return tea.Batch(s.load(), s.countNeeds())
}

// seek reads the sought action by itself, since it may be far down its list.
func (s *Screen) seek() tea.Cmd {
	a, id := s.env.App, s.sought
	s.sought = ""
	read := func(context.Context) (guard.Card, error) { return a.Gate.Card(a.Reviewer, id) }
	return screen.Load(s.env, &s.listLoads, read, func(found guard.Card) tea.Cmd {
		s.turnTo(sectionOf(found.Action))
		s.kept, s.keptAt = item{action: found.Listed}, 0
		s.arrange()
		return tea.Batch(s.loadDetail(), s.Refresh())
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

func (s *Screen) show(loaded page) tea.Cmd {
	selected, had := s.list.Selected()
	switch fresh := !s.loaded || s.page.partial && !s.order.natural(); {
	case fresh && s.kept.key() == "":
		s.list.Set(nil) // so that the first row is selected
	case had && !fresh && !loaded.has(selected) && selected.key() != s.finished:
		s.kept, s.keptAt = selected, s.list.Index()
	}
	s.page, s.loaded = loaded, true
	s.arrange()
	return tea.Batch(s.loadDetail(), s.loadReadiness())
}

// arrange shows the loaded rows. A queue leaves out what has just been decided here, and ends with what was skipped.
func (s *Screen) arrange() {
	items := slices.Clone(s.page.items)
	if s.sections[s.section].queue && s.skipped != nil {
		slices.SortStableFunc(items, func(a, b item) int {
			return slices.Index(s.skipped, a.action.ID) - slices.Index(s.skipped, b.action.ID)
		})
	}
	if s.sections[s.section].queue && s.justDecided(s.kept) || s.page.has(s.kept) {
		s.kept = item{}
	}
	if s.kept.key() != "" {
		items = slices.Insert(items, min(s.keptAt, len(items)), s.kept)
	}
	if s.sections[s.section].queue {
		items = slices.DeleteFunc(items, s.justDecided)
	}
	s.list.Set(items)
	s.list.More = s.page.more
}

func (s *Screen) justDecided(i item) bool {
	return s.isPending(i.action.ID) || s.stale(i.action.Action)
}

func (s *Screen) selectedKey() string {
	selected, _ := s.list.Selected()
	return selected.key()
}

func (s *Screen) stale(a store.Action) bool { return a.ID != "" && a.Version <= s.superseded[a.ID] }

// letGo drops the kept row.
func (s *Screen) letGo() tea.Cmd {
	s.kept = item{}
	s.arrange()
	return s.loadDetail()
}

func (s *Screen) moved() tea.Cmd {
	if s.kept.key() != "" && s.kept.key() != s.selectedKey() {
		return s.letGo()
	}
	if s.list.NearEnd() && s.limit == len(s.page.items) {
		s.limit += pageSize
		return tea.Batch(s.Refresh(), s.loadDetail())
	}
	return s.loadDetail()
}
