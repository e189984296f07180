package guard

import (
	"strings"

	"countersign/store"
)

// Followed is an action with what an outside agent needs to see it through.
type Followed struct {
	store.Action
	// Question is a reviewer's, while it is unanswered.
	Question string
	// Tell is where it stands, as its customer would read it in our own chat.
	Tell string
	// PayoutKey is set once it is applied, and only for the agent that proposed it. Stop then says why it must not be
	// carried out as things stand, if it mustn't.
	PayoutKey, Stop string
}

// Follow adds to one of the agent's actions what the store knows about it. It can't fail, because a caller must hear of an
// action that has been recorded: without the store, it has only what the action says itself.
func (b *Bearer) Follow(a store.Action) Followed { return b.follow([]store.Action{a})[0] }

func (b *Bearer) follow(actions []store.Action) []Followed {
	followed := make([]Followed, len(actions))
	for i, a := range actions {
		followed[i] = Followed{Action: a, Tell: Tell(a)}
	}
	_ = b.gate.glance(func(tx *store.Tx) {
		t, err := b.gate.begin(tx)
		if err != nil {
			return
		}
		for i, a := range actions {
			if follows(tx, b.token.Agent, a) {
				followed[i] = t.followed(b.token.Agent, a)
			}
		}
	})
	return followed
}

func (t *txn) followed(agent store.Name, a store.Action) Followed {
	f := Followed{Action: a, Question: openQuestion(t.Tx, a), Tell: t.notice(a).String()}
	switch {
	case a.Status != store.Applied || a.Agent != agent:
	case a.Payout.State == "": // nothing is owed, so there is nothing to check
		f.PayoutKey = keyPrefix(t.Tx) + string(a.ID)
	default:
		in := t.instruction(a, false)
		f.PayoutKey, f.Stop = in.Key, in.Stop
	}
	if a.DecidedBy == "" {
		return f
	}
	// A reviewer's message is kept only in the thread, at the end of the notice.
	for _, message := range store.Messages.Of(t.threadOf(a).ID).Backward().List(t.Tx, history) {
		if message.Role == store.SpeakerNotice && !message.At.Before(a.DecidedAt) && strings.HasPrefix(message.Text, f.Tell) {
			f.Tell = message.Text
			break
		}
	}
	return f
}
