// Package chat is the screen where the reviewer talks to the agent as a customer.
package chat

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// Screen is one customer's conversation, with their account beside it.
type Screen struct {
	env *screen.Env
	conversation
	// browsing is set while the input doesn't have focus, so that letters are keys.
	browsing bool
	loads    screen.Latest
	// keystrokes counts what has been typed, so that a key can tell whether another came after it.
	keystrokes int
}

// conversation is all that starts afresh with each persona.
type conversation struct {
	playing *screen.Playing
	// thread is empty for a new one. Until resumed is set, the latest has yet to be looked up.
	thread  store.ThreadID
	resumed bool
	log     transcript
	input   *widget.Input
	turn    *turn
	// cued is waiting for its thread to load.
	cued *Cue
	// failure is why the last message got no answer.
	failure error

	account  guard.Account
	requests guard.Requests
	threads  []store.Thread
	// read is how many messages of each thread have been in view.
	read map[store.ThreadID]int64
}

// New makes the screen.
func New(env *screen.Env) *Screen {
	s := &Screen{env: env}
	s.begin(nil)
	return s
}

func (s *Screen) begin(playing *screen.Playing) {
	if s.turn != nil {
		s.turn.cancel()
	}
	s.loads.Drop()
	s.browsing = false
	s.conversation = conversation{playing: playing, input: widget.NewInput("Type as the customer, or press ↑ for a suggestion")}
}

// snapshot is what one load reads.
type snapshot struct {
	thread   store.ThreadID
	messages []store.Message
	threads  []store.Thread
	account  guard.Account
	requests guard.Requests
}

// Refresh implements screen.Screen.
func (s *Screen) Refresh() tea.Cmd {
	switch playing := s.env.Playing; {
	case playing == nil:
		return nil
	case s.playing == nil || s.playing.ID != playing.ID:
		s.begin(playing)
	}
	session, thread, resume, after := s.playing.Session, s.thread, !s.resumed && s.cued == nil, s.log.last()
	return screen.Load(s.env, &s.loads, func(context.Context) (now snapshot, err error) {
		if now.threads, err = session.Threads(); err != nil {
			return now, err
		}
		if now.thread = thread; resume && len(now.threads) > 0 {
			now.thread = now.threads[0].ID
		}
		if now.thread != "" {
			if now.messages, err = session.Messages(now.thread, after); err != nil {
				return now, err
			}
		}
		if now.account, err = session.Account(); err != nil {
			return now, err
		}
		now.requests, err = session.Requests()
		return now, err
	}, s.show)
}

func (s *Screen) show(now snapshot) tea.Cmd {
	s.thread, s.threads, s.account, s.requests = now.thread, now.threads, now.account, now.requests
	if !s.resumed {
		s.resumed, s.read = true, map[store.ThreadID]int64{}
		for _, thread := range now.threads {
			s.read[thread.ID] = thread.Messages
		}
	}
	for _, message := range now.messages {
		if message.N > s.log.last() {
			s.log.add(s.withReasons(message))
			s.turn.stored(message)
		}
	}
	if s.turn != nil && s.turn.over {
		s.turn = nil
	}
	if s.env.Showing() == screen.Chat {
		s.read[s.thread] = s.log.last()
	}
	return s.takeCue()
}

// withReasons adds to each blocked call the rules that blocked it. They are for the reviewer, so the reply never has them.
func (s *Screen) withReasons(message store.Message) store.Message {
	for i, call := range message.Calls {
		at := slices.IndexFunc(s.requests.Actions, func(a store.Action) bool { return a.ID == call.Action })
		if call.Verdict != store.Blocked || at < 0 {
			continue
		}
		for _, finding := range s.requests.Actions[at].Findings {
			if finding.Effect == store.Blocked {
				message.Calls[i].Result += "; " + view.Finding(finding)
			}
		}
	}
	return message
}

// unread says whether a thread has messages that haven't been in view.
func (s *Screen) unread(thread store.Thread) bool {
	if s.turn != nil || thread.ID == s.thread && s.env.Showing() == screen.Chat {
		return false // a turn in a new thread would count as news of its own
	}
	return thread.Messages > s.read[thread.ID]
}

// Badge implements screen.Badged.
func (s *Screen) Badge() string {
	if slices.ContainsFunc(s.threads, s.unread) {
		return "●"
	}
	return ""
}

// open shows another of the customer's threads, or a new one if id is empty.
func (s *Screen) open(id store.ThreadID) tea.Cmd {
	s.loads.Drop()
	s.thread, s.log, s.failure, s.browsing = id, transcript{}, nil, false
	return s.Refresh()
}

// hold is the customer's newest waiting action, from this thread if it has one.
func (s *Screen) hold() (id store.ActionID) {
	for _, action := range s.requests.Actions {
		switch {
		case action.Status != store.Held:
		case action.Thread == s.thread:
			return action.ID
		case id == "":
			id = action.ID
		}
	}
	return id
}
