package chat

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

const spinEvery = 120 * time.Millisecond

var errCancelled = errors.New("cancelled")

// turn is a message that is being answered. It stays on screen until its stored messages have been loaded.
type turn struct {
	said, reply store.Message
	started     time.Time
	cancel      context.CancelFunc

	cancelled, over bool
	// The gate stores the customer's message as soon as the turn acts, which can be well before the reply.
	saidStored, replyStored bool
}

func (t *turn) stored(message store.Message) {
	if t != nil {
		t.saidStored = t.saidStored || message.Role == store.SpeakerCustomer
		t.replyStored = t.replyStored || message.Role == store.SpeakerAgent
	}
}

// outcome is a finished turn, with the agent that took it if one was found.
type outcome struct {
	agent.Turn
	by *agent.Agent
}

func (s *Screen) send() tea.Cmd {
	text := s.outgoing()
	if text == "" {
		return nil
	}
	s.input.Set("")
	return s.start(Cue{Context: s.env.Context, Says: text})
}

func (s *Screen) start(cue Cue) tea.Cmd {
	ctx, cancel := context.WithCancel(cue.Context)
	t := &turn{said: store.Message{Role: store.SpeakerCustomer, Text: guard.Redact(cue.Says)}, started: time.Now(), cancel: cancel}
	s.turn, s.failure, s.log.back = t, nil, 0

	a, session, thread, events := s.env.App, s.playing.Session, s.thread, make(chan agent.Event)
	take := func(context.Context) (done outcome, err error) {
		defer cancel()
		if done.by = cue.By; done.by == nil {
			if done.by, err = a.Agent(ctx); err != nil {
				return done, err
			}
		}
		done.Turn, err = done.by.Chat(ctx, session, thread, cue.Says, func(event agent.Event) {
			select {
			case events <- event:
			case <-ctx.Done():
			}
		})
		return done, err
	}
	finish := func(done outcome, err error) tea.Cmd {
		if cue.Then != nil {
			return s.finishCue(cue, t, done, err)
		}
		return s.finish(t, done, err)
	}
	return tea.Batch(screen.Do(s.env, take, finish), t.listen(ctx, events), s.spin(t))
}

// listen shows the turn's events one by one, as they happen.
func (t *turn) listen(ctx context.Context, events <-chan agent.Event) tea.Cmd {
	return func() tea.Msg {
		select {
		case <-ctx.Done():
			return nil
		case event := <-events:
			return screen.Then(func() tea.Cmd {
				if t.reply.Text += event.Text; event.Call != nil {
					t.reply.Calls = append(t.reply.Calls, *event.Call)
				}
				return t.listen(ctx, events)
			})
		}
	}
}

// spin redraws the screen for as long as the turn runs.
func (s *Screen) spin(t *turn) tea.Cmd {
	if s.turn != t || t.over {
		return nil
	}
	return tea.Tick(spinEvery, func(time.Time) tea.Msg { return screen.Then(func() tea.Cmd { return s.spin(t) }) })
}

func (s *Screen) finish(t *turn, done outcome, err error) tea.Cmd {
	if s.turn != t {
		return nil // the persona has changed
	}
	// A turn that went ahead without the model says nothing of how the model is.
	if !t.cancelled && (done.Reply.Warming == nil || done.by != s.env.Model.Agent) {
		s.env.Model.Report(done.by, errors.Join(err, done.Trouble))
	}
	if err != nil {
		if s.turn, s.failure = nil, err; t.cancelled {
			s.failure = errCancelled
		}
		s.input.Set(strings.TrimSpace(t.said.Text + " " + s.input.Value()))
		return nil
	}
	switch {
	case done.Trouble != nil && t.cancelled:
		s.env.Say(view.Held, "Cancelled, but the agent had already acted. Its reply says what was done.")
	case done.Trouble != nil:
		s.env.Say(view.Held, "The turn was cut short after the agent had acted: "+done.Trouble.Error())
	}
	s.loads.Drop()
	t.over, s.thread = true, done.Thread
	// The help page is in the model's prompt, so another page makes it warm again.
	if s.env.Model.State == screen.Ready && slices.Contains(done.Reply.Warming, store.ByModel) {
		return tea.Batch(s.Refresh(), s.env.WarmModel())
	}
	return s.Refresh()
}
