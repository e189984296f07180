package chat

import (
	"fmt"
	"time"

	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// exchange is an agent's turn with the message that it answered.
type exchange struct {
	said  string
	reply store.Message
}

func (s *Screen) showTrace() {
	var turns []exchange
	said := ""
	for _, e := range s.log.entries {
		if e.Role == store.SpeakerCustomer {
			said = e.Text
		} else if e.Role == store.SpeakerAgent {
			turns = append(turns, exchange{said, e.Message})
		}
	}
	s.openTrace(turns, len(turns)-1)
}

func (s *Screen) openTrace(turns []exchange, i int) {
	step := func(key, hint string, to int) bind.Binding {
		return bind.Binding{
			Keys: bind.Keys(key), Hint: hint, Disabled: bind.Unless(to >= 0 && to < len(turns), "There is no "+hint+" in this thread."),
			Do: bind.Run(func() { s.env.Close(); s.openTrace(turns, to) }),
		}
	}
	s.env.Open(&dialog.Pager{
		Env: s.env, Title: fmt.Sprintf("Turn %d of %d", i+1, len(turns)),
		Text:  func(width int) look.Block { return turns[i].trace(s.env.Styles, width) },
		Extra: []bind.Binding{step("h left", "earlier turn", i-1), step("l right", "later turn", i+1)},
	})
}

func (e exchange) trace(styles *look.Styles, width int) look.Block {
	rows := []view.Row{
		{Label: "Customer", Text: e.said},
		{Label: "Model", Text: e.reply.Model},
		{Label: "Took", Text: took(time.Duration(e.reply.Millis) * time.Millisecond)},
	}
	for _, call := range e.reply.Calls {
		rows = append(rows, view.Row{Label: "Call", Text: fmt.Sprintf("%s %s → %s", call.Name, call.Args, call.Result)})
	}
	if e.reply.Withheld != "" {
		rows = append(rows, view.Row{Label: "Withheld", Tone: view.Blocked, Text: "(unverified) " + e.reply.Withheld})
	}
	return styles.Rows(append(rows, view.Row{Label: "Reply", Text: e.reply.Text}), width)
}
