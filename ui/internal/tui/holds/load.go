package holds

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

const (
	// pageSize takes in a busy day's queue at once.
	pageSize = 500
	// firstLook is how many rows a filter or a sort reads before it shows what it has.
	firstLook = 600
	// inSight is how far from the selection a row can be and still show.
	inSight = 20
)

// page is the start of a list.
type page struct {
	items []item
	// more says that the list goes on, and partial that it has yet to be read to its end.
	more, partial bool
	// whole says that count and sums are those of every row that matches.
	whole bool
	count int
	sums  store.Sums
}

func (p page) has(i item) bool {
	key := i.key()
	return slices.ContainsFunc(p.items, func(other item) bool { return other.key() == key })
}

// search is what to read of a list.
type search struct {
	wanted query
	order  order
	limit  int
	// whole reads past the limit, as an order or the sum of a filtered queue must.
	whole bool
}

// run reads the list, giving up after budget rows unless that is 0. It never holds more than twice its limit.
func (q search) run(ctx context.Context, list iter.Seq2[item, error], now time.Time, budget int) (p page, err error) {
	trim := func() {
		q.order.sort(p.items)
		p.items = p.items[:min(len(p.items), q.limit)]
	}
	read, complete := 0, true
	for i, err := range list {
		if err != nil || ctx.Err() != nil {
			return p, err
		}
		read++
		matches := q.wanted.matches(i, now)
		p.partial = budget > 0 && read > budget
		if p.partial || matches && !q.whole && p.count == q.limit {
			complete = false
			break
		}
		if !matches {
			continue
		}
		if p.items, p.count = append(p.items, i), p.count+1; i.action.Amount > 0 {
			p.sums.Add(i.action.Amount, i.action.Currency)
		}
		if len(p.items) == 2*q.limit {
			trim()
		}
	}
	trim()
	p.whole, p.more = complete, !complete || p.count > len(p.items)
	return p, nil
}

// load reads the list. The first time, a long search shows its first rows and then goes on.
func (s *Screen) load() tea.Cmd {
	section, a, budget := s.sections[s.section], s.env.App, 0
	q := search{order: s.order, limit: s.limit}
	q.wanted, _ = parseQuery(s.filter.Value())
	q.whole = !q.order.natural() || section.queue && len(q.wanted) > 0
	if section.keep != nil {
		q.wanted = append(q.wanted, func(i item, _ time.Time) bool { return section.keep(i.action.Action) })
	}
	if !s.loaded {
		budget = firstLook
	}
	key := fmt.Sprintf("holds %d %s %d %d %q", s.section, q.order.name, q.limit, budget, s.filter.Value())
	if s.section == needsMe {
		key += string(a.Reviewer)
	}
	read := func(ctx context.Context) (page, error) { return q.run(ctx, section.list(a), a.Gate.Now(), budget) }
	return screen.Load(s.env, &s.listLoads, func(ctx context.Context) (page, error) {
		return app.Share(ctx, a, key, read)
	}, func(loaded page) tea.Cmd {
		shown := s.show(loaded)
		if loaded.partial {
			return tea.Batch(shown, s.load())
		}
		return shown
	})
}

// loadWarnings looks into the holds in sight, once each, so that the list flags what their cards will warn of.
func (s *Screen) loadWarnings() tea.Cmd {
	var unknown []store.Action
	for _, i := range s.list.Around(inSight) {
		if _, known := s.warnings[i.action.ID]; !known && i.action.Status == store.Held {
			unknown = append(unknown, i.action.Action)
		}
	}
	if unknown == nil {
		return nil
	}
	gate := s.env.App.Gate
	read := func(context.Context) (map[store.ActionID][]string, error) { return gate.Warnings(unknown) }
	return screen.Load(s.env, &s.warningLoads, read, func(warnings map[store.ActionID][]string) tea.Cmd {
		maps.Copy(s.warnings, warnings)
		return nil
	})
}

// loadReadiness is for the list of what is left to set up, which an empty queue shows.
func (s *Screen) loadReadiness() tea.Cmd {
	if s.section != waiting || len(s.list.Items()) > 0 || s.env.Overview.Demo {
		return nil
	}
	gate := s.env.App.Gate
	read := func(context.Context) (guard.Readiness, error) { return gate.Readiness() }
	return screen.Load(s.env, &s.setupLoads, read, func(r guard.Readiness) tea.Cmd { s.readiness = &r; return nil })
}
