package holds

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// isMarked is false once a card has changed or a colleague has claimed it, since it was marked for what it showed then.
func (s *Screen) isMarked(a store.Action) bool {
	version, ok := s.marked[a.ID]
	return ok && version == a.Version && !s.claimedByOther(a)
}

// markedCards are only those in the list, so that a filter never hides part of a batch.
func (s *Screen) markedCards() (cards []store.Action) {
	for _, i := range s.list.Items() {
		if s.isMarked(i.action.Action) {
			cards = append(cards, i.action.Action)
		}
	}
	return cards
}

// unmarkable says why a card must be decided by itself.
func (s *Screen) unmarkable(card guard.Card) string {
	var why string
	switch {
	case card.Status != store.Held:
		why = "it isn't waiting"
	case view.Paused(card.Action):
		why = "the customer has yet to answer"
	case s.claimedByOther(card.Action):
		why = string(card.ClaimedBy) + " has claimed it"
	case card.Barred != nil:
		why = card.Barred.Error()
	case !guard.Routine(card.Action):
		why = "it is flagged (" + view.Flags(card.Action) + "), so decide it by itself"
	default:
		return ""
	}
	return fmt.Sprintf("%s can't be marked: %s.", card.ID, why)
}

func (s *Screen) toggleMark(card guard.Card) tea.Cmd {
	if s.isMarked(card.Action) {
		delete(s.marked, card.ID)
	} else {
		s.marked[card.ID] = card.Version
	}
	s.selectNext()
	return s.moved()
}

// markAll marks the routine cards in the list, or unmarks if any are marked. It reads each card, because one that the
// reviewer may not approve would stop the whole batch.
func (s *Screen) markAll() tea.Cmd {
	if s.markedCards() != nil {
		clear(s.marked)
		return nil
	}
	a, items := s.env.App, s.list.Items()
	s.env.Say(view.Faint, "Checking which are routine…")
	return screen.Load(s.env, &s.markLoads, func(ctx context.Context) (cards []guard.Card, err error) {
		for _, i := range items {
			if !guard.Routine(i.action.Action) || ctx.Err() != nil {
				continue
			}
			card, err := a.Gate.Card(a.Reviewer, i.action.ID)
			if err != nil {
				return nil, err
			}
			cards = append(cards, card)
		}
		return cards, nil
	}, func(cards []guard.Card) tea.Cmd {
		cards = slices.DeleteFunc(cards, func(card guard.Card) bool { return s.unmarkable(card) != "" })
		for _, card := range cards {
			s.marked[card.ID] = card.Version
		}
		text := "Marked " + view.Count(len(cards), "routine hold") + "."
		if rest := len(items) - len(cards); rest > 0 {
			text += fmt.Sprintf(" Left %d: flagged, claimed, or not yours to approve.", rest)
		}
		s.env.Say(view.Faint, text)
		return nil
	})
}

func (s *Screen) askToApproveAll(cards []store.Action) {
	const named = 12
	var ids []string
	largest, customers := cards[0], map[store.CustomerID]bool{}
	for i, card := range cards {
		if customers[card.Customer] = true; card.Amount > largest.Amount {
			largest = card
		}
		if i < named {
			ids = append(ids, string(card.ID))
		} else if i == named {
			ids = append(ids, fmt.Sprintf("and %d more", len(cards)-named))
		}
	}
	s.open(&dialog.Confirm{
		Env: s.env, Title: "Approve " + tally(cards) + "?", Verb: "approve",
		Rows: []view.Row{
			{Label: "Holds", Text: strings.Join(ids, ", ")}, {Label: "For", Text: view.Count(len(customers), "customer")},
			{Label: "Largest", Text: fmt.Sprintf("%s, %s", largest.ID, view.Terms(largest.Terms))},
			{Label: "Then", Tone: view.Held, Text: "each is checked again and gets its own trail record; if one fails, none is paid"},
		},
		Yes: func() tea.Cmd { return s.decide(guard.Decision{Choice: guard.Approve}, cards...) },
	})
}

// tally is a count and a sum: 3 holds, $12.50.
func tally(cards []store.Action) string {
	return strings.TrimSuffix(view.Count(len(cards), "hold")+", "+sum(cards), ", ")
}

func sum(cards []store.Action) string {
	var sums store.Sums
	for _, card := range cards {
		if card.Amount > 0 {
			sums.Add(card.Amount, card.Currency)
		}
	}
	return view.Line(sums.String())
}
