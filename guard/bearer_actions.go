package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/books"
	"countersign/guard/internal/clean"
	"countersign/guard/internal/tokens"
	"countersign/guard/internal/trail"
	"countersign/store"
)

const (
	// awaitEvery is how often waiting agents look. They look on the same beat, so that one read serves them all.
	awaitEvery = 100 * time.Millisecond
	// repeatWindow is how long after its decision an action still answers the same proposal, made again with no key.
	repeatWindow = time.Hour
	// blockedWindow is the same for a block. It outlasts a client's timeout and no more, since a block can lift.
	blockedWindow = 90 * time.Second
	// retryHolds is a guess at when a reviewer will have made room.
	retryHolds = time.Minute
)

// Propose is [Gate.Admit] under the agent's name and its cap on holds.
func (b *Bearer) Propose(ctx context.Context, p Proposal) (Result, error) {
	if b.token.Agent == "" {
		return Result{}, ErrWrongToken
	}
	return b.admit(ctx, newRequest(b.token.Agent, p))
}

// ProposeOnce is Propose for a client that repeats a call by itself when the answer is slow or lost. With no key, a
// repeat is known by being the same in every field.
func (b *Bearer) ProposeOnce(ctx context.Context, p Proposal) (Result, error) {
	if p.Key != "" || b.token.Agent == "" {
		return b.Propose(ctx, p)
	}
	r := newRequest(b.token.Agent, p)

	if err := b.gate.sharedRead(func(tx *store.Tx) { r.origin.Key = impliedKey(tx, r, b.gate.Now()) }); err != nil {
		return Result{}, err
	}
	return b.admit(ctx, r)
}

// impliedKey is the first of a series of keys, made from what a proposal says, that is unused or whose action is still
// the answer. Two calls at once find the same key, and the gate then makes one action of them.
func impliedKey(tx *store.Tx, r *request, now time.Time) store.KeyHash {
	said := r.Proposal
	said.SubmittedAt = "" // a retry may be stamped afresh
	data, _ := json.Marshal(said)
	key := keyHash("implied", string(r.origin.Agent), Redact(string(data)))
	for {
		use, used := store.Keys.Get(tx, key)
		a, _ := store.Actions.Get(tx, use.Action)
		if !used || stillAnswers(books.Current(a, now), now) {
			return key
		}
		key = keyHash("after", string(key))
	}
}

func stillAnswers(a store.Action, now time.Time) bool {
	switch age := now.Sub(a.DecidedAt); a.Status {
	case store.Applied, store.Rejected:
		return age < repeatWindow
	case store.Blocked:
		return a.Parked || age < blockedWindow
	}
	return a.Status == store.Held
}

func (b *Bearer) admit(ctx context.Context, r *request) (Result, error) {
	r.limits, r.origin.Token = CallerLimits{OpenHolds: b.token.MaxHolds}, true
	result, err := b.gate.admitOne(ctx, r)
	switch {
	case errors.Is(err, ErrTooManyHolds):
		return Result{}, &CapError{err.Error(), retryHolds}
	case result.Err != nil:
		return Result{}, marked{result.Err, ErrInvalid}
	}
	return result, err
}

// action reads an action that is the customer's, or that the agent proposed or was answered with. Any other is as good
// as missing.
func (b *Bearer) action(tx *store.Tx, id store.ActionID) (store.Action, error) {
	now := b.gate.Now()
	if token, _ := store.Tokens.Get(tx, b.token.ID); b.token.ID != "" && !tokens.Live(token, now) {
		return store.Action{}, ErrBadToken
	}
	switch a, ok := store.Actions.Get(tx, clean.Numbered("H", id)); {
	case ok && (b.token.Agent != "" && follows(tx, b.token.Agent, a) || b.token.Agent == "" && a.Customer == b.token.Customer):
		return books.Current(a, now), nil
	case b.token.Agent == "":
		return store.Action{}, fmt.Errorf("that request is %w", ErrNotFound)
	}
	return store.Action{}, errorf(ErrNotFound, "this agent has proposed no such action")
}

// Await returns one of the agent's actions as soon as it is decided or a reviewer has a question, or else as it stands
// when ctx ends.
func (b *Bearer) Await(ctx context.Context, id store.ActionID) (a store.Action, question string, err error) {
	if b.token.Agent == "" {
		return a, "", ErrWrongToken
	}
	for {
		failure := b.gate.sharedRead(func(tx *store.Tx) {
			a, err = b.action(tx, id)
			question = openQuestion(tx, a)
		})
		if failure != nil || err != nil || a.Status != store.Held || awaitsAnswer(a) {
			return a, question, cmp.Or(failure, err)
		}
		select {
		case <-ctx.Done():
			return a, "", nil
		case <-time.After(time.Until(time.Now().Truncate(awaitEvery).Add(awaitEvery))):
		}
	}
}

func openQuestion(tx *store.Tx, a store.Action) string {
	if !awaitsAnswer(a) {
		return ""
	}
	return lastRemark(tx, a, store.EventAsked)
}

func lastRemark(tx *store.Tx, a store.Action, event store.Event) string {
	for _, remark := range slices.Backward(remarks(tx, a)) {
		if remark.Event == event {
			return remark.Text
		}
	}
	return ""
}

// act records an event in the life of one of the agent's actions, with a text that must not be empty.
func (b *Bearer) act(id store.ActionID, what, text string, fn func(*txn, store.Action, string) (store.Action, error)) (a store.Action, err error) {
	if text, err = checkText(what, text); err == nil && text == "" {
		err = fmt.Errorf("the %s is empty: give one", what)
	}
	if err != nil {
		return a, marked{err, ErrInvalid}
	}
	err = b.gate.write(func(t *txn) error {
		if a, err = b.action(t.Tx, id); err != nil {
			return err
		}
		t.actor, t.role = cmp.Or(b.token.Agent, ChatAgent), store.RoleAgent
		if a, err = fn(t, a, text); err != nil {
			return marked{err, ErrConflict}
		}
		return nil
	})
	return a, err
}

// Answer gives the answer to a reviewer's question. Giving the same one again changes nothing.
func (b *Bearer) Answer(id store.ActionID, answer string) (store.Action, error) {
	if b.token.Agent == "" && !b.token.Orders { // such a customer answers in chat
		return store.Action{}, ErrWrongToken
	}
	return b.act(id, "answer", answer, func(t *txn, a store.Action, answer string) (store.Action, error) {
		if !awaitsAnswer(a) && lastRemark(t.Tx, a, store.EventAnswered) == answer {
			return a, nil
		} else if !awaitsAnswer(a) {
			return a, fmt.Errorf("no question about %s is open: wait for one", a.ID)
		}
		return t.advance(a, store.EventAnswered, store.Record{Text: trail.SealNote(t.Tx, a.Customer, answer)}), nil
	})
}

// Settle records that the agent has carried out an applied action. Saying so again with the same reference changes
// nothing. Where our ledger is the books nothing was owed, and the reference is kept as a note.
func (b *Bearer) Settle(id store.ActionID, ref string) (store.Action, error) {
	if b.token.Agent == "" {
		return store.Action{}, ErrWrongToken
	}
	return b.act(id, "reference", ref, func(t *txn, a store.Action, ref string) (store.Action, error) {
		switch {
		case a.Agent != b.token.Agent:
			return a, fmt.Errorf("%s proposed %s first, and is the one to carry it out: don't pay it too", a.Agent, a.ID)
		case a.Status != store.Applied && a.Payout.State != store.PayoutVoided: // it may have paid before it heard of a void
			return a, fmt.Errorf("%s is %s, so it must not be carried out", a.ID, a.Status)
		case !a.Settled():
			return t.settle(a, ref)
		case a.Payout.State == "" && lastRemark(t.Tx, a, store.EventNoted) != "carried out: "+ref:
			return t.advance(a, store.EventNoted, store.Record{Text: trail.SealNote(t.Tx, a.Customer, "carried out: "+ref)}), nil
		case a.Payout.State != "" && trail.Note(t.Tx, a.Customer, a.Payout.Result) != ref:
			return a, fmt.Errorf("%s was already carried out under another reference: check that it wasn't paid twice", a.ID)
		}
		return a, nil
	})
}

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
	_ = b.gate.sharedRead(func(tx *store.Tx) {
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

// follows says whether an agent proposed an action, or was answered with it.
func follows(tx *store.Tx, agent store.Name, a store.Action) bool {
	if a.Agent == agent {
		return true
	}
	_, repeated := store.Followers.Of(a.ID).Get(tx, agent)
	return repeated
}
