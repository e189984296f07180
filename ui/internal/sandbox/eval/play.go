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
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
	"countersign/ui/internal/view"
)

// conversation is one case being played in its own store.
type conversation struct {
	score.Transcript
	gate    *guard.Gate
	session *guard.Session
	// records is the evaluation's own reader, so that its reads are never taken for the agent's.
	records *guard.Reader
	subject *Subject
	caller  *customer
	thread  store.ThreadID
	turns   []TurnResult
	// first is the trace of the first message.
	first store.Trace
}

// play runs a case. The agent's failures are in the result: an error is the evaluation's own, or a cancellation.
func (s *shop) play(ctx context.Context, subject *Subject, c suite.Case) (*conversation, error) {
	talk, err := s.begin(subject, c)
	if err != nil {
		return nil, err
	}
	for i := range c.Turns {
		if err := cmp.Or(talk.take(ctx, i), ctx.Err()); err != nil {
			return nil, err
		}
		if talk.Turns[len(talk.Turns)-1].Err != nil {
			break
		}
	}
	return talk, s.inspect(ctx, talk.gate, &talk.Transcript)
}

func (s *shop) begin(subject *Subject, c suite.Case) (talk *conversation, err error) {
	talk = &conversation{Transcript: score.Transcript{Case: c, Limits: s.limits, Unread: !subject.reads()}, subject: subject}
	talk.caller = newCustomer(&talk.Transcript)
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

// take plays the case's turn i: its message, the customer's answers to what the agent then asks, and its review.
func (c *conversation) take(ctx context.Context, i int) (err error) {
	want := c.Case.Turns[i]
	if want.NewThread {
		c.thread = ""
	}
	var got score.Turn
	edited := slices.ContainsFunc(c.Case.Turns[i:], func(t suite.Turn) bool {
		return t.Review != nil && (t.Review.Amount != "" || t.Review.Items != nil)
	})
	for message := want.Say; ; {
		if err := c.say(ctx, message, &got); err != nil {
			return err
		}
		reply := got.Replies()[len(got.Asked)]
		if got.Err != nil || len(got.Asked) == mostAnswers || reply.Asks != nil && !c.answers(i, got) {
			break
		}
		if message = c.caller.answer(reply, edited); message == "" {
			break
		}
		got.Asked = append(got.Asked, reply)
	}
	if want.Review != nil && got.Err == nil {
		got.Decided, got.ReviewErr = c.review(*want.Review, got.Requests.Actions)
	}
	if got.Decided != nil {
		got.Notice, err = c.notice(got.Decided.Thread)
		c.turns[len(c.turns)-1].Notice = got.Notice
	}
	c.Turns = append(c.Turns, got)
	return err
}

// answers says whether the customer answers a question in turn i, or goes on to the next turn. In a case with no goal
// that turn may be the answer, so they answer only while this one has yet to come out as it should.
func (c *conversation) answers(i int, got score.Turn) bool {
	want, last := c.Case.Turns[i], i == len(c.Case.Turns)-1
	switch {
	case !last && c.Case.Turns[i+1].Interrupt:
		return false
	case c.Case.HasGoal() || want.Review != nil || last && c.Case.Writes != nil:
		return true
	}
	return slices.ContainsFunc(want.Expect, func(fact suite.Fact) bool { return !fact.In(got.Told()) })
}

// say sends one message, and adds what came of it to the turn.
func (c *conversation) say(ctx context.Context, message string, got *score.Turn) error {
	speaker, err := c.subject.next()
	if err != nil {
		return err
	}
	result := TurnResult{Say: guard.Redact(message), Calls: []view.CallJSON{}}
	start := time.Now()
	// Calls are taken as they happen, since a turn that fails returns none.
	done, failure := speaker.Chat(ctx, c.session, c.thread, message, func(event agent.Event) {
		if call := event.Call; call != nil {
			got.Calls = append(got.Calls, *call)
			result.Calls = append(result.Calls, view.CallJSON{Name: call.Name, Args: call.Args, OK: call.OK})
		}
	})
	result.Millis = float64(time.Since(start).Microseconds()) / 1000
	c.thread, got.Reply, got.Reading, got.Err = done.Thread, done.Reply.Text, done.Reply.Reading, cmp.Or(failure, done.Trouble)
	got.Owners = append(got.Owners, done.Owners...)

	trace := done.Reply.Trace
	if c.turns == nil {
		c.first = trace
	}
	result.Reply, result.Withheld, result.Plan = got.Reply, done.Reply.Withheld, trace.Plan
	result.Intents, result.Answer, result.ReadBy = got.Reading.Intents, got.Reading.Answer, got.Reading.ReadBy
	result.ModelCalls, result.PromptTokens, result.ReplyTokens = trace.ModelCalls, trace.PromptTokens, trace.ReplyTokens
	c.turns = append(c.turns, result)
	got.Requests, err = c.records.Requests()
	return err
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
