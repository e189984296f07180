package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// ScriptedName is how the model that follows a script is labelled.
const ScriptedName = "scripted, not a real model"

// Run is one playing of a step. For each beat in turn, its caller takes the Cue, sends the message if there is one, and
// hands the turn to Check.
type Run struct {
	Step
	// Rebuilt says that the store had to be put back as it was at first.
	Rebuilt bool
	// Persona and Session are the customer's, if the step has one.
	Persona store.Persona
	Session *guard.Session

	stage    *Stage
	gate     *guard.Gate
	reviewer store.Name
	turn     agent.Turn
	found    Result
	// about is the action that the step is about before any turn, and earlier the one that its set-up left applied.
	about   store.ActionID
	earlier store.Action
	// answered counts the agent's questions that the customer has answered in this beat.
	answered int
	// decided says that the tour, and not the presenter, decided the step's hold.
	decided bool
}

// Cue is a message to send as the step's customer. Says is empty for a beat without one.
type Cue struct {
	Says   string
	Thread store.ThreadID
	// Script answers in place of the model, unless it is nil.
	Script *agent.Agent
}

// Result is what the store holds after a beat.
type Result struct {
	// Found is what the check found, in a line.
	Found string
	// Said and Reply are the latest exchange as it was stored, and Notice is what the gate has added since.
	Said, Reply, Notice store.Message
	// Between are the agent's questions about what was Said, and the customer's answers.
	Between []store.Message
	// Action is the one that the step is about, once there is one.
	Action store.Action
	// Card is set for a beat whose scene it is.
	Card view.Card
	// Receipt is set for a beat whose scene it is.
	Receipt []view.Row
	// Copy is the altered scratch copy of the store, and Verdict what verifying it found.
	Copy    *app.App
	Verdict guard.Verdict
}

// Begin readies the store for a step, whatever has been done in it so far.
func (s *Stage) Begin(ctx context.Context, step Step) (*Run, error) {
	r := &Run{Step: step, stage: s, gate: s.app.Gate, reviewer: s.app.Reviewer}
	return r, s.alone(ctx, func() error {
		if step.customer == "" {
			return nil
		}
		if standard, err := s.standard(); err != nil {
			return err
		} else if !standard {
			if err := r.rebuild(); err != nil {
				return err
			}
		}
		if err := r.pickPersona(); err != nil {
			return err
		}
		if step.setUp != nil {
			return step.setUp(ctx, r)
		}
		return r.cleanSlate()
	})
}

func (r *Run) rebuild() error {
	r.Rebuilt = true
	return r.stage.rebuild()
}

// startAgain rebuilds the store under a customer who has been picked already.
func (r *Run) startAgain() error {
	if err := r.rebuild(); err != nil {
		return err
	}
	return r.pickPersona()
}

func (r *Run) pickPersona() error {
	played, err := r.gate.Play(r.reviewer, r.customer)
	if err != nil {
		return err
	}
	r.Session = played.Limited(guard.CallerLimits{}) // the words are the story's, so no card says that staff typed them
	account, err := r.Session.Account()
	r.Persona = account.Persona
	return err
}

// cleanSlate rebuilds the store if the customer has asked for anything, since the gate's decisions can't be undone.
func (r *Run) cleanSlate() error {
	requests, err := r.Session.Requests()
	if err != nil || len(requests.Actions) == 0 {
		return err
	}
	return r.startAgain()
}

// havePlayed plays a step out of sight, unless the customer's only request is one that it would have left applied.
func (r *Run) havePlayed(ctx context.Context, step Step, made func(store.Action) bool) error {
	requests, err := r.Session.Requests()
	if err != nil {
		return err
	}
	live := slices.DeleteFunc(requests.Actions, func(a store.Action) bool { return a.Status == store.Blocked })
	if len(live) == 1 && live[0].Status == store.Applied && made(live[0]) {
		r.earlier = live[0]
		return nil
	}
	if err := r.cleanSlate(); err != nil {
		return err
	}
	offstage := *r
	_, err = offstage.play(ctx, agent.Builtin(), step.Beats)
	r.earlier = offstage.found.Action
	return err
}

// asIs is the set-up of a step that only reads.
func asIs(context.Context, *Run) error { return nil }

// Cue does the reviewer's part of a beat, and returns the customer's.
func (r *Run) Cue(ctx context.Context, beat Beat) (cue Cue, err error) {
	err = r.stage.alone(ctx, func() error { cue, err = r.cue(beat); return err })
	return cue, err
}

// maxAnswers is how many questions a customer of the tour answers about one message.
const maxAnswers = 2

// Answer is the customer's next message, if the agent has asked what they want or whether it has that right. A model that
// is unsure asks, and the story goes on from there.
func (r *Run) Answer(beat Beat, turn agent.Turn) (_ Cue, asked bool) {
	says := answerTo(turn.Reply.Asks, beat.means)
	if says == "" || r.answered == maxAnswers {
		return Cue{}, false
	}
	r.answered++
	return Cue{Says: says, Thread: turn.Thread}, true
}

func answerTo(asks *store.Asks, means string) string {
	switch {
	case asks == nil || means == "":
		return ""
	case asks.Proposal != nil && string(asks.Proposal.Kind) == means:
		return "Yes."
	}
	for _, choice := range asks.Choices {
		if string(choice.Intent) == means || choice.Answer == means {
			return choice.Key
		}
	}
	return ""
}

func (r *Run) cue(beat Beat) (cue Cue, err error) {
	if beat.says != "" {
		r.answered = 0
	}
	if beat.act != nil {
		if err := beat.act(r); err != nil {
			return cue, err
		}
	}
	if cue.Says, cue.Thread = beat.says, r.turn.Thread; beat.script != "" {
		cue.Script, err = agent.Scripted(ScriptedName, beat.script)
	}
	return cue, err
}

// Check reads what a beat left in the store. Its error says how that differs from what was told.
func (r *Run) Check(ctx context.Context, beat Beat, turn agent.Turn) (result Result, err error) {
	err = r.stage.alone(ctx, func() error { result, err = r.check(ctx, beat, turn); return err })
	return result, err
}

func (r *Run) check(ctx context.Context, beat Beat, turn agent.Turn) (Result, error) {
	if beat.says != "" {
		r.turn = turn
	}
	if err := r.read(beat); err != nil {
		return r.found, err
	}
	for _, owner := range r.turn.Owners {
		if owner != r.customer {
			return r.found, fmt.Errorf("the turn read a row of customer %s", owner)
		}
	}
	found, err := beat.check(ctx, r)
	if err == nil {
		r.found.Found = found
	}
	return r.found, err
}

// read takes the exchange and its action from the store, so that no check rests on the agent's own account.
func (r *Run) read(beat Beat) error {
	r.found = Result{}
	if err := r.readExchange(); err != nil {
		return err
	}
	id := r.about
	for _, call := range r.found.Reply.Calls {
		id = cmp.Or(call.Action, id)
	}
	if id == "" {
		return nil
	}
	card, err := r.gate.Card(r.reviewer, id)
	if r.found.Action = card.Action; err == nil && beat.Scene == Card {
		r.found.Card = view.CardOf(card, r.gate.Now())
	}
	return err
}

func (r *Run) readExchange() error {
	if r.turn.Thread == "" {
		return nil
	}
	messages, err := r.Session.Messages(r.turn.Thread, 0)
	if err != nil {
		return err
	}
	var spoken []store.Message
	for _, message := range messages {
		switch after := message.N > r.turn.Reply.N; {
		case message.Role == store.SpeakerNotice && after:
			r.found.Notice = message
		case (message.Role == store.SpeakerCustomer || message.Role == store.SpeakerAgent) && !after:
			spoken = append(spoken, message)
		}
	}
	first, last := len(spoken)-2*(r.answered+1), len(spoken)-1
	if first < 0 {
		return errors.New("the exchange wasn't stored")
	}
	r.found.Said, r.found.Between, r.found.Reply = spoken[first], spoken[first+1:last], spoken[last]
	return nil
}

// Played is a beat that was played without a screen.
type Played struct {
	Beat
	Result
	// Spoke says that the customer sent a message in it, and Scripted that a script answered.
	Spoke, Scripted bool
}

// Play plays a whole step without a screen. It stops at the first beat that doesn't go as told, which it returns too.
func (s *Stage) Play(ctx context.Context, step Step) ([]Played, error) {
	model, err := s.app.Agent(ctx)
	if err != nil {
		return nil, err
	}
	r, err := s.Begin(ctx, step)
	if err != nil {
		return nil, err
	}
	var played []Played
	err = s.alone(ctx, func() error { played, err = r.play(ctx, model, step.Beats); return err })
	return played, err
}

func (r *Run) play(ctx context.Context, model *agent.Agent, beats []Beat) (played []Played, err error) {
	for _, beat := range beats {
		cue, err := r.cue(beat)
		if err != nil {
			return played, err
		}
		var turn agent.Turn
		for next, speaks := cue, cue.Says != ""; speaks; next, speaks = r.Answer(beat, turn) {
			if turn, err = cmp.Or(next.Script, model).Chat(ctx, r.Session, next.Thread, next.Says, nil); err != nil {
				return played, err
			}
		}
		result, err := r.check(ctx, beat, turn)
		if played = append(played, Played{beat, result, cue.Says != "", cue.Script != nil}); err != nil {
			return played, errors.Join(err, turn.Trouble)
		}
	}
	return played, nil
}
