package agent

import (
	"context"
	"errors"
	"slices"
	"time"

	"countersign/agent/internal/planner"
	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

// Event is something that has just happened in a turn: a finished call with its verdict, or the next piece of the reply.
type Event struct {
	Call *store.Call
	// Text has passed the reply check. The pieces, joined, are the reply.
	Text string
}

// Turn is a finished turn.
type Turn struct {
	Thread store.ThreadID
	// Reply is the agent's message as stored, with its calls.
	Reply store.Message
	// Actions are those that the turn proposed, or was answered with.
	Actions []store.Action
	// Notices are what the gate or a person has told the customer in this thread since the agent last spoke.
	Notices []string
	// Trouble is why the turn was cut short after it had acted. The reply then says, from the records, what was done.
	Trouble error
	Took    time.Duration
	// Owners is the data layer's log: whose rows the turn read.
	Owners []store.CustomerID
}

// Chat takes one turn in a customer's thread, or in a new one if thread is empty. It passes each event to on, which may
// be nil. If it fails or is cancelled before it has acted, nothing is stored, and the message can be sent again.
func (a *Agent) Chat(ctx context.Context, session *guard.Session, thread store.ThreadID, message string, on func(Event)) (Turn, error) {
	start := time.Now()
	if on == nil {
		on = func(Event) {}
	}
	inner, err := session.Begin(thread, message)
	if err != nil {
		return Turn{}, err
	}
	done := Turn{Notices: unanswered(inner.History)}
	turn := planner.NewTurn(inner, func(result tools.Result) {
		if raised := result.Raised; raised != nil && !slices.ContainsFunc(done.Actions, func(a store.Action) bool { return a.ID == result.Action }) {
			done.Actions = append(done.Actions, raised.Action)
		}
		on(Event{Call: &result.Call})
	}, func(text string) { on(Event{Text: text}) })

	done.Trouble = a.take(ctx, inner, turn)
	if done.Trouble != nil && (!inner.Acted() || errors.Is(done.Trouble, guard.ErrForeignRow)) {
		return Turn{}, done.Trouble
	}
	reply := turn.Close(done.Trouble != nil)
	reply.Model = a.name
	if done.Reply, err = inner.Finish(reply); err != nil {
		return Turn{}, err
	}
	done.Thread, done.Owners, done.Took = inner.Thread, inner.Owners(), time.Since(start)
	return done, nil
}

// take passes the message to a reviewer who has asked the customer something, and otherwise to the planner.
func (a *Agent) take(ctx context.Context, inner *guard.Turn, turn *planner.Turn) error {
	answered, err := inner.Answer()
	if err != nil {
		return err
	}
	for _, action := range answered {
		turn.Say("Thank you, I've passed your answer on. " + guard.Tell(action))
	}
	if answered != nil {
		return nil
	}
	return a.planner.Plan(ctx, turn)
}

func unanswered(history []store.Message) (notices []string) {
	for _, message := range history {
		switch message.Role {
		case store.SpeakerNotice, store.SpeakerPerson:
			notices = append(notices, message.Text)
		case store.SpeakerAgent:
			notices = nil
		}
	}
	return notices
}
