package holds

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// mark is what a card showed when it was marked.
type mark struct {
	version int
	goods   string
}

func markOf(card guard.Card) mark { return mark{card.Version, view.Goods(card)} }

// isMarked is false once a card has changed or a colleague has claimed it, since it was marked for what it showed then.
func (s *Screen) isMarked(a store.Action) bool {
	m, ok := s.marked[a.ID]
	return ok && m.version == a.Version && !s.claimedByOther(a)
}

// markedCards are only those in the list, so that a filter never hides part of a batch.
func (s *Screen) markedCards() (cards []guard.Listed) {
	if len(s.marked) == 0 {
		return nil
	}
	for _, i := range s.list.Items() {
		if s.isMarked(i.action.Action) {
			cards = append(cards, i.action)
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
	case card.AwaitingReturn:
		why = "it awaits a return"
	case view.Paused(card.Action):
		why = "the customer has yet to answer"
	case s.claimedByOther(card.Action):
		why = string(card.ClaimedBy) + " has claimed it"
	case card.Barred != nil:
		why = card.Barred.Error()
	case !card.Routine():
		why = "it is flagged (" + cmp.Or(strings.Join(s.flagsOf(card.Action), ", "), "a new address") + "), so decide it by itself"
	default:
		return ""
	}
	return fmt.Sprintf("%s can't be marked: %s.", card.ID, why)
}

func (s *Screen) toggleMark(card guard.Card) tea.Cmd {
	if s.isMarked(card.Action) {
		delete(s.marked, card.ID)
	} else {
		s.marked[card.ID] = markOf(card)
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
		for _, card := range cards {
			s.warnings[card.ID] = guard.Warnings(card.Signals)
		}
		cards = slices.DeleteFunc(cards, func(card guard.Card) bool { return s.unmarkable(card) != "" })
		for _, card := range cards {
			s.marked[card.ID] = markOf(card)
		}
		text := "Marked " + view.Count(len(cards), "routine hold") + "."
		if rest := len(items) - len(cards); rest > 0 {
			text += fmt.Sprintf(" Left %d to be decided one by one.", rest)
		}
		s.env.Say(view.Faint, text)
		return nil
	})
}

func actionsOf(cards []guard.Listed) []store.Action {
	actions := make([]store.Action, len(cards))
	for i, card := range cards {
		actions[i] = card.Action
	}
	return actions
}

// batchFace lists who, what and how much, for each card of a batch.
func (s *Screen) batchFace(cards []guard.Listed) view.Card {
	face := view.Card{Title: tally(actionsOf(cards))}
	for _, c := range cards {
		row := view.Row{Part: view.Item, Text: fmt.Sprintf("%s %s", c.ID, c.Name), Aside: view.Terms(c.Terms)}
		if c.Invoice != "" {
			row.Text += " · order " + string(c.Invoice)
		}
		if c.TypedBy != "" {
			row.Text += " · typed by " + string(c.TypedBy)
		}
		if goods := s.marked[c.ID].goods; goods != "" {
			row.Text += " · " + goods
		}
		face.Rows = append(face.Rows, row)
	}
	return face
}

// askToApproveAll scrolls, so that every card of the batch can be read before it is paid.
func (s *Screen) askToApproveAll(cards []guard.Listed) {
	styles, face := s.env.Styles, s.batchFace(cards)
	yes := bind.Binding{Keys: bind.Keys("y Y"), Hint: "approve all", Pace: bind.Alone, Do: func() tea.Cmd {
		s.env.CloseAll()
		return s.decide(guard.Decision{Choice: guard.Approve}, actionsOf(cards)...)
	}}
	no := bind.Binding{Keys: bind.Keys("n N"), Do: bind.Run(s.env.Close)}
	s.env.Open(&dialog.Pager{Env: s.env, Title: "Approve " + face.Title + "?", Extra: []bind.Binding{yes, no}, Text: func(width int) look.Block {
		then := look.Paragraph(styles.Faint, "Each is checked again. If one fails, none is paid.", width)
		return slices.Concat(then, look.Block{""}, card.Text(styles, face, width))
	}})
}

func (s *Screen) askToRejectAll(cards []guard.Listed) {
	face := s.batchFace(cards)
	card.Desk{
		Env: s.env, Card: guard.Card{Listed: cards[0], Wording: s.detail.card.Wording}, Face: face, Subject: face.Title,
		Decide: func(decision guard.Decision) tea.Cmd { return s.decide(decision, actionsOf(cards)...) },
	}.Reject()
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
