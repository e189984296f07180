package holds

import (
	"fmt"
	"slices"
	"strings"

	"countersign/store"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles, section := s.env.Styles, s.sections[s.section]
	list, detail := card.Layout(size)
	empty := len(s.list.Items()) == 0 && s.loaded
	if empty {
		list = size
	}
	pane := look.Pane{Focused: true, Aside: s.total(), Foot: s.status(list.Width - 10)}
	pane.Title = s.sectionBar(list.Width - 10 - look.Width(pane.Aside))
	room := list.Inner()
	pane.Body = s.filterLine(room.Width)
	room.Height -= len(pane.Body)
	switch {
	case !empty:
		pane.Body = append(pane.Body, s.list.View(styles, room)...)
		return append(styles.Pane(pane, list), card.View(styles, s.face(), s.detail.context, "enter", detail)...)
	case s.page.partial:
		pane.Body = append(pane.Body, styles.Empty("Searching…", "Nothing matches among the first rows.", room)...)
	case s.filter.Value() != "":
		pane.Body = append(pane.Body, styles.Empty("Nothing here matches", "Change the filter with /, or clear it with esc.", room)...)
	case s.setupList(room) != nil:
		pane.Body = s.setupList(room)
	default:
		pane.Body = append(pane.Body, styles.Empty(section.empty, section.next, room)...)
	}
	return styles.Pane(pane, size)
}

func (s *Screen) filterLine(width int) look.Block {
	_, problem := parseQuery(s.filter.Value())
	if problem == "" {
		return s.filter.View(s.env.Styles, width)
	}
	problem = look.Cut(problem, width*2/3)
	return look.Block{look.Spread(s.filter.View(s.env.Styles, width-look.Width(problem)-1)[0], s.env.Styles.Held.Render(problem), width)}
}

// total is the count and sum of the rows in the list.
func (s *Screen) total() string {
	var sums store.Sums
	count := len(s.list.Items())
	for _, i := range s.list.Items() {
		if i.action.Amount > 0 && i.key() != s.kept.key() {
			sums.Add(i.action.Amount, i.action.Currency)
		}
	}
	switch {
	case s.page.more && s.page.whole:
		sums, count = s.page.sums, s.page.count
	case s.page.more && s.section == waiting && s.filter.Value() == "":
		sums = s.env.Overview.Held
	case s.page.more:
		return ""
	}
	text := view.Line(sums.String())
	if text == "" {
		return ""
	} else if s.filter.Value() != "" || s.section > payouts {
		text = fmt.Sprintf("%d for %s", count, text)
	}
	return s.env.Styles.Strong.Render(look.Cut(text, 28))
}

// sectionBar names as many of the lists as fit, around the one in view.
func (s *Screen) sectionBar(width int) string {
	overview := s.env.Overview
	counts := map[int]int64{
		waiting: overview.Holds - overview.Returns, needsMe: s.needs, returns: overview.Returns,
		handedOff: overview.Handoffs, payouts: overview.Payouts,
	}
	if s.sections[s.section].queue && s.loaded && !s.list.More && s.filter.Value() == "" && s.kept.key() == "" {
		counts[s.section] = int64(len(s.list.Items())) // less what is about to be written, like the sum beside it
	}
	var names []string
	current := 0
	for i, section := range s.sections {
		name := section.name
		if counts[i] > 0 {
			name += fmt.Sprint(" ", counts[i])
		}
		if i == s.section {
			current = len(names)
		}
		if s.offers(i) {
			names = append(names, name)
		}
	}
	return widget.Sections(s.env.Styles, names, current, width)
}

// status is the list's bottom border, where things can come and go without moving anything. The most urgent is first.
func (s *Screen) status(width int) string {
	styles := s.env.Styles
	var parts []string
	if len(s.unread) > 0 {
		parts = append(parts, styles.Blocked.Bold(true).Render("✗ "+view.Count(len(s.unread), "decision")+" refused"))
	}
	const named = 2
	for i, p := range slices.Backward(s.pending) {
		text := fmt.Sprintf("%s in %ds", p, p.left)
		if p.left == 0 {
			text = fmt.Sprintf("%s: writing", p)
		}
		if len(s.pending)-i > named {
			parts = append(parts, styles.Held.Render(fmt.Sprintf("%d more", i+1)))
			break
		}
		parts = append(parts, styles.Held.Bold(true).Render(text))
	}
	if marked := s.markedCards(); marked != nil {
		parts = append(parts, styles.Strong.Render("marked "+tally(actionsOf(marked))))
	}
	if s.page.partial {
		parts = append(parts, styles.Strong.Render("reading the rest…"))
	}
	if !s.order.natural() {
		parts = append(parts, styles.Faint.Render("by "+s.order.name))
	}
	if position := s.list.Position(); position != "" {
		parts = append(parts, styles.Faint.Render(position))
	}
	line := func() string { return strings.Join(parts, styles.Faint.Render(" · ")) }
	// The footer is the card's, and in a narrow window never gets as far as the list's keys.
	if keys := "/ filter · S sort · * mark routine · l lists"; len(parts) == 1 && len(s.pending)+len(s.unread) == 0 &&
		s.section == waiting && look.Width(keys+" · "+line()) <= width {
		parts = append([]string{styles.Faint.Render(keys)}, parts...)
	}
	for len(parts) > 1 && look.Width(line()) > width {
		parts = parts[:len(parts)-1]
	}
	return line()
}
