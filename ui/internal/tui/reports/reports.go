// Package reports is the screen that shows a lead how the desk is doing.
package reports

import (
	"context"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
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
}

// Screen is a page of figures that scrolls.
type Screen struct {
	env    *screen.Env
	period int
	// figures is nil until the period's have been read.
	figures *figures
	// cancel is set while a report is being read. A report reads every action, so changes meanwhile only set stale.
	cancel context.CancelFunc
	stale  bool

	lines look.Block
	room  look.Size
	top   int
}

// New makes the screen.
func New(env *screen.Env) *Screen { return &Screen{env: env} }

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	if s.stale = s.cancel != nil; s.stale {
		return nil
	}
	ctx, cancel := context.WithCancel(s.env.Context)
	s.cancel = cancel
	gate, days := s.env.App.Gate, periods[s.period].days
	return screen.Do(s.env, func(context.Context) (f figures, err error) {
		if f.today = gate.Now().UTC().Truncate(day); days > 0 {
			f.first = f.today.AddDate(0, 0, 1-days)
		}
		f.Report, err = gate.Report(ctx, f.first)
		return f, err
	}, func(f figures, err error) tea.Cmd {
		switch {
		case ctx.Err() != nil: // it was for another period
		case err != nil:
			s.env.Fail(err)
		default:
			s.figures, s.lines = &f, nil
		}
		cancel()
		if s.cancel = nil; s.stale {
			return s.Refresh()
		}
		return nil
	})
}

func (s *Screen) nextPeriod() tea.Cmd {
	if s.cancel != nil {
		s.cancel()
	}
	s.period, s.figures, s.lines, s.top = (s.period+1)%len(periods), nil, nil, 0
	return s.Refresh()
}

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	movement := widget.Movement(s.room.Height, len(s.lines), func(by int) tea.Cmd { s.top += by; s.clamp(); return nil })
	if len(s.lines) > s.room.Height {
		movement.Bindings[0].Hint, movement.Bindings[1].Hint = "down", "up"
	}
	return []bind.Map{{Title: "Reports", Bindings: []bind.Binding{
		{Keys: bind.Keys("p"), Hint: "period", Help: "Show the next period: 7 days, 30 days, all time, today", Do: s.nextPeriod},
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
	if s.figures == nil {
		pane.Body = styles.Empty("Adding it up…", "A report reads every action. You can work in another screen meanwhile.", size.Inner())
		return styles.Pane(pane, size)
	}
	if s.lines == nil || size.Inner().Width != s.room.Width {
		s.lines = page{styles, *s.figures}.lines(size.Inner().Width)
	}
	s.room = size.Inner()
	s.clamp()
	end := min(s.top+s.room.Height, len(s.lines))
	if pane.Body = s.lines[s.top:end]; len(pane.Body) < len(s.lines) {
		pane.Foot = styles.Faint.Render(fmt.Sprintf("%d–%d of %d", s.top+1, end, len(s.lines)))
	}
	return styles.Pane(pane, size)
}
