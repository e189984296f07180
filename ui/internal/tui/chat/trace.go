package chat

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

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
		switch e.Role {
		case store.SpeakerCustomer:
			said = e.Text
		case store.SpeakerAgent:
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
	trace, cost := e.reply.Trace, ", with no call to a language model"
	if trace.ModelCalls > 0 {
		cost = fmt.Sprintf(", with %s: %d tokens read, %d written", view.Count(trace.ModelCalls, "model call"), trace.PromptTokens, trace.ReplyTokens)
	}
	rows := []view.Row{
		{Label: "Customer", Text: e.said},
		{Label: "Model", Text: cmp.Or(e.reply.Model, "none")},
		{Label: "Took", Text: view.Took(time.Duration(e.reply.Millis)*time.Millisecond) + cost},
	}
	if readers := view.Readers(e.reply.Reading); readers != "" {
		rows = append(rows, view.Row{Label: "Readers", Text: readers})
	}
	rows = append(rows, view.Row{Label: "Plan", Text: cmp.Or(trace.Plan, "none was recorded")})
	for _, call := range e.reply.Calls {
		rows = append(rows, view.Row{Label: "Call", Text: fmt.Sprintf("%s %s → %s", call.Name, call.Args, call.Result)})
	}
	if e.reply.Withheld != "" {
		rows = append(rows, view.Row{Label: "Withheld", Tone: view.Blocked, Text: "(unverified) " + e.reply.Withheld})
	}
	lines := styles.Rows(rows, width)
	if trace.Prompt == "" {
		return lines
	}
	// Breaking at the edge instead of between words keeps the prompt's own spacing.
	prompt := strings.Split(ansi.Hardwrap(view.Text(trace.Prompt), width, true), "\n")
	return append(append(lines, "", styles.Strong.Render("The prompt, as it was sent")), prompt...)
}
