package chat

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

const (
	sideWidth   = 46
	inputHeight = 3
)

// View implements screen.Screen.
func (s *Screen) View(size look.Size) look.Block {
	styles := s.env.Styles
	if s.playing == nil {
		return styles.Pane(look.Pane{Body: styles.Empty("You aren't playing anyone yet",
			"Here you talk to the support agent as one of the shop's customers. Press enter to pick one.", size.Inner())}, size)
	}
	if !size.Wide() {
		return s.talk(size)
	}
	talk, side := size.Columns(size.Width - sideWidth)
	return look.Beside(s.talk(talk), s.side(side))
}

func (s *Screen) talk(size look.Size) look.Block {
	styles := s.env.Styles
	top, bottom := size.Rows(size.Height - inputHeight)
	pane := look.Pane{Title: styles.Strong.Render(view.Line(s.playing.Details.Name)), Aside: s.threadCaption(), Focused: s.browsing}
	tail := s.tail(top.Inner().Width)
	if s.resumed && s.thread == "" && s.turn == nil {
		tail = append(s.welcome(top.Inner().Width), tail...)
	}
	pane.Body = s.log.view(styles, tail, top.Inner())
	if hold := s.hold(); s.log.back > 0 {
		pane.Foot = styles.Held.Render(fmt.Sprintf("↓ %s below", view.Count(s.log.back, "line")))
	} else if hold != "" {
		pane.Foot = styles.Held.Render("◆ ") + view.Line(string(hold)) + " waits: " + styles.Accent.Render("ctrl+o") + " reviews it"
	}
	input := look.Pane{Focused: !s.browsing, Body: look.Block{s.input.View(styles, bottom.Inner().Width, !s.browsing)}}
	input.Title = s.choiceHint()
	if s.env.Model.State == screen.Warming && !s.env.Model.Builtin() {
		input.Foot = styles.Faint.Render("the model is still warming")
	} else if s.env.Model.Builtin() {
		input.Foot = styles.Faint.Render("for a language model: install Ollama, run `console model pull`")
	}
	return append(styles.Pane(pane, top), styles.Pane(input, bottom)...)
}

func (s *Screen) threadCaption() string {
	styles := s.env.Styles
	switch {
	case slices.ContainsFunc(s.threads, s.unread):
		return styles.Held.Render("● news in another thread: ctrl+t")
	case s.thread == "":
		return styles.Faint.Render("new thread")
	}
	return styles.Faint.Render("thread " + view.Line(string(s.thread)))
}

func (s *Screen) welcome(width int) look.Block {
	styles, lines := s.env.Styles, look.Block{""}
	if story := s.playing.Details.Story; story != "" {
		lines = append(append(lines, look.Paragraph(styles.Faint, story, width)...), "")
	}
	return append(lines, s.suggestionList(width)...)
}

// tail is what comes after the stored messages: the turn that is running, or why there was no answer.
func (s *Screen) tail(width int) (lines look.Block) {
	styles, model := s.env.Styles, s.env.Model
	note := func(tone view.Tone, text string) look.Block {
		return append(look.Block{""}, styles.Marked(tone, text, width)...)
	}
	switch t := s.turn; {
	case t != nil:
		if !t.saidStored {
			lines = draw(styles, t.said, width)
		}
		if !t.replyStored {
			lines = append(append(lines, drawReply(styles, t.reply, width)...), s.progress(t))
		}
	case errors.Is(s.failure, errCancelled):
		return note(view.Held, "Cancelled. Nothing was stored, and your message is back in the input.")
	case s.failure != nil:
		return append(note(view.Blocked, "No answer: "+s.failure.Error()),
			look.Hang("  ", styles.Faint, "Your message is back in the input, and enter tries again.", width)...)
	case model.State == screen.Down:
		return append(note(view.Blocked, model.Err.Error()),
			look.Hang("  ", styles.Faint, "The queue works without it, and sending a message tries again.", width)...)
	}
	return lines
}

func (s *Screen) progress(t *turn) string {
	styles, elapsed, frames := s.env.Styles, time.Since(t.started), []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	doing := "thinking"
	if t.cancelled {
		doing = "cancelling"
	} else if s.env.Model.State == screen.Warming {
		doing = "the model is warming up"
	}
	return look.Spaces(gutter) + styles.Accent.Render(string(frames[int(elapsed/spinEvery)%len(frames)])) +
		styles.Faint.Render(fmt.Sprintf(" %s, %.1f s", doing, elapsed.Seconds()))
}

// side is the account and what has been asked for on it.
func (s *Screen) side(size look.Size) look.Block {
	const mostRequests = 8
	styles, width := s.env.Styles, size.Inner().Width
	pane := look.Pane{Title: styles.Strong.Render("Account")}
	if !s.resumed {
		return styles.Pane(pane, size)
	}
	pane.Body = append(styles.Rows(widget.Account(s.account), width), "", styles.Strong.Render("Requests"))
	var requests look.Block
	for _, action := range s.requests.Actions[:min(len(s.requests.Actions), mostRequests)] {
		tone := view.StatusTone(action.Status)
		requests = append(requests, look.Spread(styles.Tone(tone).Render(look.Mark(tone))+" "+view.Line(string(action.ID))+" "+
			view.Terms(action.Terms), styles.Tone(tone).Render(view.Line(view.Status(action))), width))
	}
	for _, handoff := range s.requests.Handoffs[:min(len(s.requests.Handoffs), mostRequests)] {
		requests = append(requests, handoffLine(styles, handoff))
	}
	if requests == nil {
		requests = look.Block{styles.Faint.Render("None yet")}
	}
	if pane.Body = append(pane.Body, requests...); s.thread != "" {
		pane.Body = append(append(pane.Body, ""), s.suggestionList(width)...)
	}
	return styles.Pane(pane, size)
}

func handoffLine(styles *look.Styles, handoff store.Handoff) string {
	return styles.Held.Render(look.Mark(view.Held)) + " " + view.Line(string(handoff.ID)) + " passed to a person"
}
