package audit

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/screen"
)

// stride is the most records that one step of a search reads, so that results appear as they are found.
const stride = 1000

// search is a walk back along the trail for the records that match one query. The trail only grows, so nothing is read
// twice: each step goes on from the oldest record read, or picks up what is newer than the newest.
type search struct {
	query
	found []guard.Entry
	// newest and oldest bound the records that have been read, and are 0 before the first step.
	newest, oldest int64
	want           int
	// stale says that the trail may have grown.
	stale, running, ended bool
	indexed               bool
}

// step is what one step read.
type step struct {
	found          []guard.Entry
	newest, oldest int64
	read           int
	ended, indexed bool
}

// walk reads back from the record before one, until it is told to stop.
func walk(ctx context.Context, a *app.App, q query, before int64, stop func(s step, next int64) bool) (s step, err error) {
	source, err := sourceOf(a, q)
	if err != nil {
		return s, err
	}
	s.indexed = source.indexed
	for e, err := range source.entries(before) {
		if err != nil || ctx.Err() != nil || stop(s, e.N) {
			return s, err
		}
		s.newest, s.oldest, s.read = max(s.newest, e.N), e.N, s.read+1
		if source.matches(e) {
			s.found = append(s.found, e)
		}
	}
	s.ended = true
	return s, nil
}

// advance takes the search's next step, if it needs one and none is under way.
func (s *Screen) advance() tea.Cmd {
	at, a := s.search, s.env.App
	before, stop, merge := at.older()
	switch {
	case at.running:
		return nil
	case at.stale && (at.newest > 0 || at.ended) && at.from == 0:
		before, stop, merge = at.newer()
	case at.ended || len(at.found) >= at.want:
		return nil
	}
	at.stale, at.running = false, true
	q := at.query
	read := func(ctx context.Context) (step, error) { return walk(ctx, a, q, before, stop) }
	return screen.Do(s.env, read, func(result step, err error) tea.Cmd {
		if at.running = false; at != s.search {
			return nil
		}
		if err != nil {
			s.env.Fail(err)
			return nil
		}
		merge(result)
		at.indexed = result.indexed
		s.list.Set(at.found)
		s.list.More = !at.ended
		return s.advance()
	})
}

func (at *search) older() (before int64, stop func(step, int64) bool, merge func(step)) {
	if before = at.oldest; before == 0 && at.from > 0 {
		before = at.from + 1
	}
	stop = func(s step, _ int64) bool { return len(s.found) == screen.PageSize || s.read == stride }
	return before, stop, func(s step) {
		at.found, at.newest, at.oldest, at.ended = append(at.found, s.found...), max(at.newest, s.newest), s.oldest, s.ended
	}
}

func (at *search) newer() (before int64, stop func(step, int64) bool, merge func(step)) {
	known := at.newest
	return 0, func(_ step, next int64) bool { return next <= known }, func(s step) {
		at.found, at.newest = append(s.found, at.found...), max(at.newest, s.newest)
	}
}
