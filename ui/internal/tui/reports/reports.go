// Package reports is the screen that shows a lead how the desk is doing.
package reports

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

const day = 24 * time.Hour

// period is today and the days before it, in UTC. With no days it is all time.
type period struct {
	name string
	days int
}

var periods = []period{{"7 days", 7}, {"30 days", 30}, {"All time", 0}, {"Today", 1}}

// figures is a report with the days that it covers. For all time, first is zero.
type figures struct {
	guard.Report
	first, today time.Time
	currencies   []store.Currency
}

// Screen is a page of figures that scrolls.
type Screen struct {
	env    *screen.Env
	period int
	// figures is nil until the period's have been read.
	figures *figures
	// chosen is the currency that was last picked.
	chosen store.Currency
	loads  screen.Latest

	lines look.Block
	room  look.Size
	top   int
}

// New makes the screen.
func New(env *screen.Env) *Screen { return &Screen{env: env} }

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	gate, days := s.env.App.Gate, periods[s.period].days
	return screen.Load(s.env, &s.loads, func(ctx context.Context) (f figures, err error) {
		if f.today = gate.Now().UTC().Truncate(day); days > 0 {
			f.first = f.today.AddDate(0, 0, 1-days)
		}
		f.Report, err = gate.Report(ctx, f.first)
		f.currencies = view.Currencies(f.Report)
		return f, err
	}, func(f figures) tea.Cmd {
		s.figures, s.lines = &f, nil
		return nil
	})
}

func (s *Screen) nextPeriod() tea.Cmd {
	s.loads.Drop()
	s.period, s.figures, s.lines, s.top = (s.period+1)%len(periods), nil, nil, 0
	return s.Refresh()
}

func (s *Screen) currencies() []store.Currency {
	if s.figures == nil {
		return nil
	}
	return s.figures.currencies
}

// currency is the one in view, or with ahead 1 the next.
func (s *Screen) currency(ahead int) store.Currency {
	all := s.currencies()
	if len(all) == 0 {
		return ""
	}
	return all[(max(slices.Index(all, s.chosen), 0)+ahead)%len(all)]
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	movement := widget.Movement(s.room.Height, len(s.lines), func(by int) tea.Cmd { s.top += by; s.clamp(); return nil })
	if len(s.lines) > s.room.Height {
		movement.Bindings[0].Hint, movement.Bindings[1].Hint = "down", "up"
	}
	currency := bind.Binding{
		Keys: bind.Keys("c"), Hint: "currency", Help: "Show the next currency", Do: bind.Run(func() { s.chosen, s.lines = s.currency(1), nil }),
	}
	if len(s.currencies()) < 2 {
		currency.Hint, currency.Disabled = "", "This period has no other currency."
	}
	return []bind.Map{{Title: "Reports", Bindings: []bind.Binding{
		{Keys: bind.Keys("p"), Hint: "period", Help: "Show the next period: 7 days, 30 days, all time, today", Do: s.nextPeriod},
		currency,
	}}, movement}
}

func (s *Screen) clamp() { s.top = max(min(s.top, len(s.lines)-s.room.Height), 0) }

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles := s.env.Styles
	var names []string
	for i, p := range periods {
		if i == s.period {
			names = append(names, styles.Accent.Render("▸ "+p.name))
		} else {
			names = append(names, styles.Faint.Render(p.name))
		}
	}
	pane := look.Pane{Title: strings.Join(names, styles.Faint.Render(" · ")), Aside: styles.Faint.Render("days in UTC"), Focused: true}
	if all := s.currencies(); len(all) > 1 {
		place := fmt.Sprintf(" (%d of %d) · ", slices.Index(all, s.currency(0))+1, len(all))
		pane.Aside = styles.Accent.Render(view.Line(s.currency(0).Code())) + styles.Faint.Render(place) + pane.Aside
	}
	if s.figures == nil {
		pane.Body = styles.Empty("Adding it up…", "A large store takes a while, the first time. You can work in another screen meanwhile.", size.Inner())
		return styles.Pane(pane, size)
	}
	if s.lines == nil || size.Inner().Width != s.room.Width {
		s.lines = newPage(styles, *s.figures, s.currency(0)).lines(size.Inner().Width)
	}
	s.room = size.Inner()
	s.clamp()
	end := min(s.top+s.room.Height, len(s.lines))
	if pane.Body = s.lines[s.top:end]; len(pane.Body) < len(s.lines) {
		pane.Foot = styles.Faint.Render(fmt.Sprintf("%d–%d of %d", s.top+1, end, len(s.lines)))
	}
	return styles.Pane(pane, size)
}
