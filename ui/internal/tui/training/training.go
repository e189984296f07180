// Package training is the screen where a person practises on cards that touch no live books.
package training

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// phase is which of its faces the screen shows.
type phase int

const (
	choosing phase = iota
	deciding
	debriefing
	finished
)

// Screen takes a trainee from choosing a drill, through each card and its debrief, to the totals.
type Screen struct {
	env      *screen.Env
	practice app.Practice
	phase    phase
	// busy is set while the gate is making a card or marking an answer.
	busy bool

	room     room
	trainees widget.List[drill.Progress]
	loads    screen.Latest

	run     *drill.Run
	card    drill.Card
	retry   bool
	shownAt time.Time
	debrief drill.Debrief
}

// room is what the training folder holds. If it can't be read, err says why.
type room struct {
	home     drill.Home
	book     drill.Book
	missed   map[string]bool
	trainees []drill.Progress
	splits   []drill.Split
	err      error
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env, practice: env.App.Practice, trainees: traineeList()}
	s.practice.Role = cmp.Or(s.practice.Role, store.RoleReviewer)
	return s
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	if s.phase != choosing {
		return nil
	}
	a, p := s.env.App, s.practice
	return screen.Load(s.env, &s.loads, func(context.Context) (room, error) { return enter(a, p), nil }, func(r room) tea.Cmd {
		joined := len(s.trainees.Items()) != len(r.trainees)
		s.room = r
		if s.trainees.Set(r.trainees); joined {
			s.trainees.Select(string(a.Reviewer.Folded()))
		}
		return nil
	})
}

// otherShop changes whose cases are practised.
func (s *Screen) otherShop() tea.Cmd {
	at := slices.Index(fixtures.Shops, s.room.book.Shop)
	s.practice.Shop, s.room.home = fixtures.Shops[(at+1)%len(fixtures.Shops)], "" // no drill starts until they are loaded
	return s.Refresh()
}

func enter(a *app.App, p app.Practice) (r room) {
	if p.Shop == "" {
		p.Shop = a.DemoShop()
	}
	if r.home, r.err = drill.FindHome(); r.err != nil {
		return r
	}
	history, unread := r.home.History()
	r.missed, r.trainees = history.Missed(a.Reviewer), history.Trainees()
	r.splits = drill.Splits(r.trainees)
	r.book, r.err = r.home.Book(p.Cases, p.Shop)
	r.err = errors.Join(unread, r.err)
	return r
}

// cases are those that a drill would have as the screen is set.
func (s *Screen) cases(d drill.Drill) []drill.Case {
	cases := d.Order(s.room.missed)
	return cases[:min(len(cases), cmp.Or(s.practice.Count, len(cases)))]
}

func (s *Screen) start() tea.Cmd {
	a, p := s.env.App, s.practice
	d := drill.Drill{Book: s.room.book, Role: p.Role, Now: a.Gate.Now()}
	d.Seed = *cmp.Or(p.Seed, new(rand.Int64N(100_000))) //nolint:gosec // it only varies a drill
	s.busy = true
	return screen.Do(s.env, func(context.Context) (string, error) { return policy(a, p) }, func(text string, err error) tea.Cmd {
		if s.busy, d.Policy = false, text; err != nil {
			s.env.Fail(err)
			return nil
		}
		s.run = d.Start(a.Reviewer, s.cases(d))
		return s.deal()
	})
}

func policy(a *app.App, p app.Practice) (string, error) {
	switch {
	case !p.ShopPolicy:
		return "", nil
	case p.StandIn:
		return p.Policy, nil
	}
	inForce, err := a.Gate.Policy()
	return inForce.Text, err
}

func (s *Screen) deal() tea.Cmd {
	turn, ok := s.run.Next()
	if !ok {
		return s.finish()
	}
	s.busy = true
	work := func(ctx context.Context) (drill.Card, error) { return turn.Drill.Deal(ctx, turn.Case) }
	return screen.Do(s.env, work, func(card drill.Card, err error) tea.Cmd {
		s.busy = false
		if unfit, ok := errors.AsType[drill.Unfit](err); ok {
			s.run.LeaveOut(unfit)
			s.env.Say(view.Faint, view.Count(len(s.run.LeftOut), "case")+" left out so far; the end of the drill says why.")
			return s.deal()
		} else if err != nil {
			s.env.Fail(err)
			return nil
		}
		s.phase, s.card, s.retry, s.shownAt = deciding, card, turn.Retry, s.env.App.Gate.Now()
		return nil
	})
}

func (s *Screen) answer(a drill.Answer) tea.Cmd {
	card, home, now := s.card, s.room.home, s.env.App.Gate.Now()
	a.Took, s.busy = now.Sub(s.shownAt), true
	s.env.CloseAll()
	return screen.Do(s.env, func(ctx context.Context) (drill.Debrief, error) { return card.Mark(ctx, a) }, func(d drill.Debrief, err error) tea.Cmd {
		if err != nil {
			s.busy = false
			s.env.Fail(err)
			return nil
		}
		// The debrief waits for the result to be kept, so that quitting from it loses nothing.
		result, ctx := s.run.Answered(d.Score, now), s.env.Context
		return screen.Try(s.env, func() error { return home.Record(ctx, result) }, func(err error) tea.Cmd {
			if s.busy, s.phase, s.debrief = false, debriefing, d; err != nil {
				s.env.Fail(err)
			}
			return nil
		})
	})
}

func (s *Screen) finish() tea.Cmd {
	if len(s.run.Results)+len(s.run.LeftOut) == 0 {
		return s.leave()
	}
	s.phase = finished
	return nil
}

func (s *Screen) leave() tea.Cmd {
	s.phase = choosing
	return s.Refresh()
}
