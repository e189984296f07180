package chat

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/agent"
	"countersign/store"
)

// Cue is a message to send for the user, as a tour does.
type Cue struct {
	// Context cancels it.
	Context context.Context
	// Thread is empty for a new one. With nothing in Says, it is only opened.
	Thread store.ThreadID
	Says   string
	// By answers in place of the console's agent, unless it is nil.
	By *agent.Agent
	// Then is called once, when the turn has ended or failed.
	Then func(agent.Turn, error) tea.Cmd
}

// Cue opens a thread of the persona who is being played, and sends the message once the next Refresh has loaded it.
// Whatever the user has typed stays in the input.
func (s *Screen) Cue(cue Cue) {
	same := s.playing != nil && s.playing.ID == s.env.Playing.ID
	if input := s.input; !same || s.turn != nil || s.thread != cue.Thread {
		if s.begin(s.env.Playing); same {
			s.input = input
		}
	}
	s.loads.Drop()
	s.thread, s.cued = cue.Thread, &cue
}

// takeCue acts on the cue that was waiting for its thread.
func (s *Screen) takeCue() tea.Cmd {
	cue := s.cued
	if s.cued = nil; cue == nil || cue.Context.Err() != nil {
		return nil
	}
	if s.log.back = 0; cue.Says == "" {
		return cue.Then(agent.Turn{}, nil)
	}
	return s.start(*cue)
}

// finishCue is finish for a message that the user didn't type, so one that fails doesn't go in the input.
func (s *Screen) finishCue(cue Cue, t *turn, done outcome, err error) tea.Cmd {
	if s.turn != t {
		return cue.Then(agent.Turn{}, context.Canceled)
	}
	draft := s.input.Value()
	t.cancelled = t.cancelled || cue.Context.Err() != nil
	refresh := s.finish(t, done, err)
	if err != nil {
		s.failure = nil
		s.input.Set(draft)
	}
	return tea.Batch(refresh, cue.Then(done.Turn, err))
}
