package policy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

func columns() []widget.Column {
	return []widget.Column{
		{Title: "Rule", Width: 18}, {Title: "Then", Width: 5}, {Title: "Says"},
		{Title: "Fired", Width: 5, Right: true}, {Title: "Approved", Width: 8, Right: true},
	}
}

func effect(rule guard.Rule) string {
	if rule.Then == store.Blocked {
		return "block"
	}
	return "hold"
}

func row(rule guard.Rule) []widget.Cell {
	count := func(n int64) widget.Cell {
		if n == 0 {
			return widget.Cell{Text: "·", Tone: view.Faint}
		}
		return widget.Cell{Text: strconv.FormatInt(n, 10)}
	}
	id := widget.Cell{Text: string(rule.ID)}
	if rule.Fixed {
		id.Tone = view.Faint
	}
	return []widget.Cell{id, {Text: effect(rule), Tone: view.StatusTone(rule.Then)}, {Text: rule.Says}, count(rule.Fired), count(rule.Overruled)}
}

func ruleRows(rule guard.Rule) []view.Row {
	rows := []view.Row{
		{Label: "Says", Text: view.Line(rule.Says)}, {Label: "When", Text: view.Line(rule.When)}, {Label: "Asks", Text: view.Line(rule.Ask)},
		{Label: "Then", Tone: view.StatusTone(rule.Then), Text: fmt.Sprintf("%s; it fired on %s, and people approved %d of them",
			effect(rule), view.Count(rule.Fired, "action"), rule.Overruled)},
	}
	return slices.DeleteFunc(rows, func(row view.Row) bool { return row.Text == "" })
}

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	if size.Wide() {
		list, below := size.Rows(size.Height - min(size.Height/2, 9))
		detail, today := below.Columns(below.Width * 3 / 5)
		return append(s.list(list), look.Beside(s.rule(detail), s.env.Styles.Pane(s.today(today.Inner().Width), today))...)
	}
	pane := s.today(size.Inner().Width)
	today, rest := size.Rows(min(max(len(pane.Body), 2)+2, size.Height/3))
	list, detail := rest.Rows(rest.Height / 2)
	return slices.Concat(s.env.Styles.Pane(pane, today), s.list(list), s.rule(detail))
}

func (s *Screen) list(size look.Size) look.Block {
	styles := s.env.Styles
	pane := look.Pane{
		Title: styles.Strong.Render("Rules"), Focused: true, Body: s.rules.View(styles, size.Inner()), Foot: styles.Faint.Render(s.rules.Position()),
	}
	if s.policy.Hash != "" {
		pane.Aside = styles.Faint.Render(view.Line(fmt.Sprintf("applied by %s, %s", s.policy.By, view.Time(s.policy.At))))
	}
	return styles.Pane(pane, size)
}

func (s *Screen) rule(size look.Size) look.Block {
	styles, pane := s.env.Styles, look.Pane{More: "enter"}
	if rule, ok := s.rules.Selected(); ok {
		pane.Title, pane.Body = styles.Strong.Render(view.Line(string(rule.ID))), styles.Rows(ruleRows(rule), size.Inner().Width)
		if pane.Aside = styles.Faint.Render("from your policy file"); rule.Fixed {
			pane.Aside = styles.Faint.Render("fixed in the gate")
		}
	}
	return styles.Pane(pane, size)
}

// today is the pane of what moves from day to day.
func (s *Screen) today(room int) look.Pane {
	styles, overview := s.env.Styles, s.env.Overview
	pane := look.Pane{Title: styles.Strong.Render("Today"), Aside: styles.Good.Render("● shift open")}
	if overview.ShiftClosed {
		pane.Aside = styles.Blocked.Bold(true).Render("✗ shift closed")
	}
	for _, budget := range s.policy.Budgets {
		pane.Body = append(pane.Body, styles.Faint.Render(look.Fit("Budget", look.LabelWidth))+bar(styles, budget, room-look.LabelWidth))
	}
	var rows []view.Row
	if overview.Parked > 0 {
		rows = append(rows, view.Row{Label: "Blocked", Tone: view.Held, Text: view.Count(overview.Parked, "request") + " to requeue: press u"})
	}
	for _, agent := range slices.Sorted(maps.Keys(s.context)) {
		rows = append(rows, contextRow(agent, s.context[agent]))
	}
	if s.policy.External {
		rows = append(rows, view.Row{Label: "Payouts", Text: fmt.Sprintf("by the shop's billing system, which owes %d", overview.Payouts)})
	}
	pane.Body = append(pane.Body, styles.Rows(rows, room)...)
	return pane
}

func contextRow(agent store.Name, context store.Context) view.Row {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(context)) {
		pairs = append(pairs, key+"="+context[key])
	}
	if agent == "" {
		return view.Row{Label: "Context", Text: view.Line(strings.Join(pairs, ", "))}
	}
	return view.Row{Text: view.Line(fmt.Sprintf("for %s: %s", agent, strings.Join(pairs, ", ")))}
}

func bar(styles *look.Styles, budget guard.Budget, width int) string {
	text := view.Line(budget.Currency.Format(budget.Paid) + " of " + budget.Currency.Format(budget.Limit))
	length, share, style := max(width-look.Width(text)-2, 0), 1.0, styles.Good
	if budget.Paid < budget.Limit {
		share = float64(max(budget.Paid, 0)) / float64(max(budget.Limit, 1))
	}
	if share == 1 {
		style = styles.Blocked
	} else if share >= 0.8 {
		style = styles.Held
	}
	filled := int(share * float64(length))
	if budget.Paid > 0 {
		filled = min(max(filled, 1), length) // so that a little differs from nothing
	}
	return style.Render(strings.Repeat("█", filled)) + styles.Faint.Render(strings.Repeat("░", length-filled)) + "  " + text
}
