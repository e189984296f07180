package holds

import (
	"slices"

	"countersign/guard"
	"countersign/ui/internal/tui/look"
)

// step is one thing that a new store's owner does.
type step struct {
	done          bool
	what, command string
}

func steps(r guard.Readiness) []step {
	return []step{
		{r.Customers, "Import your orders", "console import orders.csv"},
		{r.Policy, "Set your limits and rules", "console policy show"},
		{slices.Contains(r.Pages, "answers"), "Add your help page", "console answers apply help.md"},
		{r.Colleagues, "Add your colleagues", "console reviewer add NAME"},
		{r.Requests, "Try a request", "press 1, and chat as a customer"},
	}
}

// setupList is what is left to set up, or nothing once all of it is done.
func (s *Screen) setupList(size look.Size) look.Block {
	if s.readiness == nil || s.section != waiting {
		return nil
	}
	styles, all := s.env.Styles, steps(*s.readiness)
	if !slices.ContainsFunc(all, func(s step) bool { return !s.done }) {
		return nil
	}
	const whatWidth, width = 27, 60
	lines := look.Block{styles.Strong.Render("Nothing is waiting"), styles.Faint.Render("Left to set up, from another terminal:"), ""}
	for _, step := range all {
		line := "○ " + look.Fit(step.what, whatWidth) + styles.Accent.Bold(false).Render(step.command)
		if step.done {
			line = styles.Good.Render("✓ ") + styles.Faint.Render(step.what)
		}
		lines = append(lines, line)
	}
	for i, line := range lines {
		lines[i] = look.Spaces((size.Width-width)/2) + line
	}
	return append(make(look.Block, max((size.Height-len(lines))/2, 0)), lines...)
}
