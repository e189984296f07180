package agent

import (
	"context"
	"errors"
	"time"

	"countersign/agent/internal/judge"
	"countersign/guard"
)

// lull is how long the model must be idle before its prompt is warmed again, so that a run of questions isn't slowed.
const lull = 300 * time.Millisecond

// Judge answers a rule's question about a session, which makes an Agent a [guard.Judge].
func (a *Agent) Judge(ctx context.Context, question guard.Question) (yes bool, model string, err error) {
	yes, err = a.consult(ctx, func(m judge.Model) (bool, error) { return m.Session(ctx, question) })
	return yes, a.name, err
}

// Ask answers a yes-or-no question about a text. If the model fails or is unsure, that is an error, never a guess.
func (a *Agent) Ask(ctx context.Context, question, about string) (yes bool, err error) {
	return a.consult(ctx, func(m judge.Model) (bool, error) { return m.Ask(ctx, question, about) })
}

func (a *Agent) consult(ctx context.Context, ask func(judge.Model) (bool, error)) (bool, error) {
	if a.client == nil {
		return false, errors.New(a.name + " is not a language model")
	}
	defer a.rewarm(ctx)
	return ask(judge.Model{Client: a.client, Name: a.name})
}

// rewarm puts the chat's prompt back in the server's cache, which holds only one, if [Agent.Warm] had put it there.
func (a *Agent) rewarm(ctx context.Context) {
	if !a.warmed.Load() {
		return
	}
	chats := a.client.Chats()
	time.AfterFunc(lull, func() {
		if a.client.Chats() == chats {
			_ = a.Warm(context.WithoutCancel(ctx)) // if it fails, the next turn says why
		}
	})
}
