package holds

import (
	"fmt"
	"slices"
	"strings"

	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

const (
	// cardHeight is enough for a usual card, which comes before the length of the list.
	cardHeight = 15
	// shortList keeps its height when a message takes a line from a small window, so that the card doesn't jump.
	shortList = 8
)

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles, shelf := s.env.Styles, s.shelves[s.shelf]
	list, detail := size.Split(max(size.Height-cardHeight, min(shortList, size.Height*4/9)))
	empty := len(s.list.Items()) == 0 && s.loaded
	if empty {
		list = size
	}
	pane := look.Pane{Focused: true, Aside: s.total(), Foot: s.status(list.Width - 10)}
	pane.Title = s.shelfBar(list.Width - 10 - look.Width(pane.Aside))
	room := list.Inner()
	pane.Body = s.filterLine(room.Width)
	room.Height -= len(pane.Body)
	switch {
	case !empty:
		pane.Body = append(pane.Body, s.list.View(styles, room)...)
		return size.Join(styles.Pane(pane, list), s.cardPane(detail))
	case s.filter.Value() != "":
		pane.Body = append(pane.Body, styles.Empty("Nothing here matches", "Change the filter with /, or clear it with esc.", room)...)
	default:
		pane.Body = append(pane.Body, styles.Empty(shelf.empty, shelf.next, room)...)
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
	var cards []store.Action
	for _, i := range s.list.Items() {
		cards = append(cards, i.action.Action)
	}
	text := sum(cards)
	switch {
	case s.list.More && s.shelf == waiting:
		text = view.Line(s.env.Overview.Held.String())
	case s.list.More || text == "":
		return ""
	case s.filter.Value() != "" || s.shelf > payouts:
		text = fmt.Sprintf("%d for %s", len(cards), text)
	}
	return s.env.Styles.Strong.Render(look.Cut(text, 28))
}

// shelfBar names as many of the lists as fit, around the one in view.
func (s *Screen) shelfBar(width int) string {
	styles, overview := s.env.Styles, s.env.Overview
	counts := map[int]int64{waiting: overview.Holds, needsMe: s.needs, handedOff: overview.Handoffs, payouts: overview.Payouts}
	if s.shelves[s.shelf].queue && s.loaded && !s.list.More && s.filter.Value() == "" {
		counts[s.shelf] = int64(len(s.list.Items())) // less what is about to be written, like the sum beside it
	}
	var names []string
	current := 0
	for i, shelf := range s.shelves {
		name := shelf.name
		if counts[i] > 0 {
			name += fmt.Sprint(" ", counts[i])
		}
		if i == s.shelf {
			current, names = len(names), append(names, styles.Accent.Render("▸ "+name))
		} else if s.offers(i) {
			names = append(names, styles.Faint.Render(name))
		}
	}
	for from, to := 0, len(names); ; {
		bar := strings.Join(names[from:to], styles.Faint.Render(" · "))
		if from > 0 {
			bar = styles.Faint.Render("‹ ") + bar
		}
		if to < len(names) {
			bar += styles.Faint.Render(" ›")
		}
		switch {
		case look.Width(bar) <= width || to-from == 1:
			return bar
		case to-1-current >= current-from:
			to--
		default:
			from++
		}
	}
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
		parts = append(parts, styles.Good.Render("marked "+tally(marked)))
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
		s.shelf == waiting && look.Width(keys+" · "+line()) <= width {
		parts = append([]string{styles.Faint.Render(keys)}, parts...)
	}
	for len(parts) > 1 && look.Width(line()) > width {
		parts = parts[:len(parts)-1]
	}
	return line()
}
