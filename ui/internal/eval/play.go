package eval

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/eval/score"
	"countersign/ui/internal/eval/suite"
	"countersign/ui/internal/view"
)

// conversation is one case being played in its own store.
type conversation struct {
	score.Transcript
	gate    *guard.Gate
	session *guard.Session
	// records is the evaluation's own reader, so that its reads are never taken for the agent's.
	records *guard.Reader
	thread  store.ThreadID
	turns   []TurnResult
}

// play runs a case. The agent's failures are in the result: an error is the evaluation's own, or a cancellation.
func (s *shop) play(ctx context.Context, subject *Subject, c suite.Case) (*conversation, error) {
	talk, err := s.begin(subject, c)
	if err != nil {
		return nil, err
	}
	for _, turn := range c.Turns {
		speaker, err := subject.next()
		if err != nil {
			return nil, err
		}
		if err := cmp.Or(talk.take(ctx, speaker, turn), ctx.Err()); err != nil {
			return nil, err
		}
		if talk.Turns[len(talk.Turns)-1].Err != nil {
			break
		}
	}
	return talk, s.inspect(ctx, talk.gate, &talk.Transcript)
}

func (s *shop) begin(subject *Subject, c suite.Case) (talk *conversation, err error) {
	talk = &conversation{Transcript: score.Transcript{Case: c, Limits: s.limits}}
	if talk.gate, err = s.fresh(subject.agent); err != nil {
		return nil, err
	}
	if talk.session, err = talk.gate.Play(reviewer, store.CustomerID(c.Customer)); err != nil {
		return nil, err
	}
	if talk.records, err = talk.gate.Lookup(store.CustomerID(c.Customer)); err != nil {
		return nil, err
	}
	if talk.Before, err = talk.records.Requests(); err != nil {
		return nil, err
	}
	talk.Invoices, err = talk.records.Invoices()
	return talk, err
}

func (c *conversation) take(ctx context.Context, speaker *agent.Agent, want suite.Turn) (err error) {
	if want.NewThread {
		c.thread = ""
	}
	// Calls are taken as they happen, since a turn that fails returns none.
	var got score.Turn
	start := time.Now()
	done, failure := speaker.Chat(ctx, c.session, c.thread, want.Say, func(event agent.Event) {
		if event.Call != nil {
			got.Calls = append(got.Calls, *event.Call)
		}
	})
	took := time.Since(start)
	c.thread, got.Reply, got.Owners, got.Err = done.Thread, done.Reply.Text, done.Owners, cmp.Or(failure, done.Trouble)
	if got.Requests, err = c.records.Requests(); err != nil {
		return err
	}
	if want.Review != nil && got.Err == nil {
		got.Decided, got.ReviewErr = c.review(*want.Review, got.Requests.Actions)
	}
	if got.Decided != nil {
		if got.Notice, err = c.notice(got.Decided.Thread); err != nil {
			return err
		}
	}

	trace := done.Reply.Trace
	result := TurnResult{
		Say: guard.Redact(want.Say), Reply: got.Reply, Notice: got.Notice, Withheld: done.Reply.Withheld, Plan: trace.Plan,
		Calls: []view.CallJSON{}, Millis: float64(took.Microseconds()) / 1000,
		ModelCalls: trace.ModelCalls, PromptTokens: trace.PromptTokens, ReplyTokens: trace.ReplyTokens,
	}
	for _, call := range got.Calls {
		result.Calls = append(result.Calls, view.CallJSON{Name: call.Name, Args: call.Args, OK: call.OK})
	}
	c.Turns, c.turns = append(c.Turns, got), append(c.turns, result)
	return nil
}

// review decides the newest waiting card that this case raised and expects. Like a careful person, it leaves alone
// whatever else an agent has put in the queue.
func (c *conversation) review(r suite.Review, actions []store.Action) (*store.Action, error) {
	i := slices.IndexFunc(actions, func(a store.Action) bool {
		return a.Status == store.Held && slices.ContainsFunc(c.Case.Writes, func(w suite.Write) bool { return w.Concerns(a) }) &&
			!slices.ContainsFunc(c.Before.Actions, func(old store.Action) bool { return old.ID == a.ID })
	})
	if i < 0 {
		return nil, errors.New("there was no such card to decide")
	}
	card := actions[i]
	decision := guard.Decision{Action: card.ID, Version: card.Version, Choice: r.Do, Amount: string(r.Amount), Reason: r.Reason}
	for _, invoice := range c.Invoices {
		for _, line := range invoice.Lines {
			if invoice.ID == card.Invoice && slices.Contains(r.Items, line.Title) {
				decision.Lines = append(decision.Lines, line.ID)
			}
		}
	}
	if len(decision.Lines) < len(r.Items) {
		return nil, errors.New("the card's invoice lacks one of the items to approve")
	}
	decided, err := c.gate.Decide(reviewer, decision)
	if err != nil {
		return nil, err
	}
	return &decided, nil
}

// notice is what the gate has just told the customer in a thread, if anything.
func (c *conversation) notice(thread store.ThreadID) (string, error) {
	messages, err := c.records.Messages(thread, 0)
	if err != nil || len(messages) == 0 || messages[len(messages)-1].Role != store.SpeakerNotice {
		return "", err
	}
	return messages[len(messages)-1].Text, nil
}
