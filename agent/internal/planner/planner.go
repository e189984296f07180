// Package planner is the frame that every way of taking a turn works in. Tools, the call limit and the reply check are
// here, outside the planners, so none of them can skip one.
package planner

import (
	"context"
	"slices"
	"strings"
	"time"

	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

// Planner decides what to do about a customer's message.
type Planner interface {
	// Plan calls the turn's tools and words its reply. If it fails before anything was written, the turn never happened.
	Plan(ctx context.Context, turn *Turn) error
}

// Warmer is a Planner whose model can read the fixed part of its prompt ahead of time.
type Warmer interface {
	Warm(ctx context.Context) error
}

// Turn is what a planner is given: one customer's records to read, tools to call, and a reply to build.
type Turn struct {
	Records *guard.Reader
	Tools   *tools.Box
	Message string
	History []store.Message
	Trace   store.Trace
	Reading store.Reading

	inner    *guard.Turn
	show     func(text string)
	reply    string
	written  string // all that the model wrote, shown or not
	problems []string
	// requests are the customer's, as they stood when the model last wrote.
	requests []store.Action
}

// NewTurn frames a turn. Each result and each piece of the reply is passed on as soon as it is safe to show.
func NewTurn(inner *guard.Turn, called func(tools.Result), show func(text string)) *Turn {
	return &Turn{
		Records: inner.Reader, Tools: tools.NewBox(inner, called), Message: inner.Message, History: inner.History,
		inner: inner, show: show,
	}
}

// Recall returns the note that the planner left on the turn before.
func (t *Turn) Recall() []byte { return t.inner.Memory }

// Remember leaves a JSON note for the next turn.
func (t *Turn) Remember(note []byte) { t.inner.Memory = note }

// Now is when the turn began.
func (t *Turn) Now() time.Time { return t.inner.Now }

// Say adds a paragraph that code has worded from the records. A model's words go through Write.
func (t *Turn) Say(text string) {
	if text == "" || strings.Contains(t.reply, text) {
		return
	}
	if t.reply != "" {
		text = "\n" + text
	}
	t.add(text)
}

func (t *Turn) add(text string) {
	text = guard.Redact(text)
	t.reply += text
	t.show(text)
}

// Draft tells the gate what a model wrote beside its calls, so that rules about promises see it. It isn't shown.
func (t *Turn) Draft(text string) error {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	_, err := t.inner.Wrote(text)
	return err
}

// Write adds a model's next sentence or its whole reply, with any space that leads it, if the records back all that it
// has written so far. After one piece has failed, none is shown.
func (t *Turn) Write(text string) error {
	t.written += text
	if strings.TrimSpace(text) == "" {
		return nil
	}
	problems, err := t.check(text)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		if !slices.Contains(t.problems, problem) {
			t.problems = append(t.problems, problem)
		}
	}
	if t.problems == nil && t.reply == "" {
		t.add(strings.TrimLeft(text, " \n"))
	} else if t.problems == nil {
		t.add(text)
	}
	return nil
}

// Close completes the reply from the records. If the model's words were withheld, missing or cut short, every result is
// worded. Otherwise the customer is still told of every write and of the call limit, and where their requests stand.
func (t *Turn) Close(cutShort bool) guard.Reply {
	fallBack := cutShort || t.problems != nil || t.reply == ""
	for i, result := range t.Tools.Results {
		if fallBack || result.Raised != nil || result.Handoff != nil || i >= tools.Limit {
			t.Say(result.Text)
		}
	}
	if t.reply == "" {
		t.Say("Sorry, I don't have an answer that your records back, and nothing on your account has changed just now. " +
			"I can look up your invoices, spending and requests, or pass you to a person.")
	}
	t.tellStatus()
	reply := guard.Reply{Text: strings.TrimSpace(t.reply), Trace: t.Trace, Reading: t.Reading}
	if t.problems != nil {
		reply.Withheld, reply.Causes = strings.TrimSpace(t.written), t.problems
	}
	return reply
}
