package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/trail"
	"countersign/store"
)

// Errors of a Bearer.
var (
	ErrWrongToken = errors.New("this token is of the wrong kind: a customer's can chat, and an agent's can propose")
	// ErrInvalid marks input that could never be taken, and ErrConflict what the action is in no state for.
	ErrInvalid  = errors.New("invalid")
	ErrConflict = errors.New("conflict")
)

// marked is an error that is also one of the kinds above.
type marked struct{ cause, kind error }

func (m marked) Error() string   { return m.cause.Error() }
func (m marked) Unwrap() []error { return []error{m.cause, m.kind} }

// awaitEvery is how often waiting agents look. They look on the same beat, so that one read serves them all.
const awaitEvery = 100 * time.Millisecond

// Bearer is whoever holds a good token: one customer, or one outside agent. It can decide nothing.
type Bearer struct {
	gate  *Gate
	token store.Token
}

// Token says who that is.
func (b *Bearer) Token() store.Token { return b.token }

// Session is the customer's access to the store.
func (b *Bearer) Session() (*Session, error) {
	if b.token.Customer == "" {
		return nil, ErrWrongToken
	}
	return &Session{&Reader{gate: b.gate, customer: b.token.Customer}}, nil
}

// Caps are the most turns of chat for one token, and for all tokens in a day of UTC.
type Caps struct{ Token, Day int64 }

// CapError is the error for a turn past a cap.
type CapError struct {
	Why  string
	Wait time.Duration
}

func (e *CapError) Error() string { return e.Why }

// TakeTurn counts a turn before it is taken, or fails with a [CapError]. giveBack is for a turn that then did nothing.
func (b *Bearer) TakeTurn(caps Caps) (giveBack func(), err error) {
	now := b.gate.Now()
	own, day := "turns "+string(b.token.ID), "turns "+now.Format(time.DateOnly)
	count := func(tx *store.Tx, key string, turns int64) int64 {
		taken, _ := store.ChatCounter.Get(tx, key)
		store.ChatCounter.Put(tx, key, taken+turns)
		return taken + turns
	}
	err = b.gate.store.Update(func(tx *store.Tx) error {
		if count(tx, own, 1) > caps.Token {
			return &CapError{fmt.Sprintf("this token has had its %d turns: ask for a new one", caps.Token), b.token.Expires.Sub(now)}
		}
		if count(tx, day, 1) > caps.Day {
			return &CapError{"chat has reached its limit for today: try again tomorrow", now.Truncate(24 * time.Hour).Add(24 * time.Hour).Sub(now)}
		}
		return nil
	})
	return func() {
		_ = b.gate.store.Update(func(tx *store.Tx) error { count(tx, own, -1); count(tx, day, -1); return nil }) // at worst it stays counted
	}, err
}

// Propose is [Gate.Admit] under the agent's name.
func (b *Bearer) Propose(ctx context.Context, p Proposal) (Result, error) {
	if b.token.Agent == "" {
		return Result{}, ErrWrongToken
	}
	results, err := b.gate.AdmitAll(ctx, b.token.Agent, []Proposal{p})
	if err != nil {
		return Result{}, err
	} else if results[0].Err != nil {
		return Result{}, marked{results[0].Err, ErrInvalid}
	}
	return results[0], nil
}

// own reads one of the agent's actions. Another's is as good as missing.
func (b *Bearer) own(tx *store.Tx, id store.ActionID) (store.Action, error) {
	token, _ := store.Tokens.Get(tx, b.token.ID)
	a, ok := store.Actions.Get(tx, numbered("H", id))
	switch now := b.gate.Now(); {
	case b.token.Agent == "":
		return store.Action{}, ErrWrongToken
	case !live(token, now):
		return store.Action{}, ErrBadToken
	case !ok || a.Agent != b.token.Agent:
		return store.Action{}, marked{errors.New("this agent has proposed no such action"), ErrNotFound}
	default:
		return current(a, now), nil
	}
}

// Await returns one of the agent's actions as soon as it is decided or a reviewer has a question, or else as it stands
// when ctx ends.
func (b *Bearer) Await(ctx context.Context, id store.ActionID) (a store.Action, question string, err error) {
	for {
		if failure := b.gate.glance(func(tx *store.Tx) {
			if a, err = b.own(tx, id); awaitsAnswer(a) {
				question = lastRemark(tx, a, store.EventAsked)
			}
		}); failure != nil || err != nil || a.Status != store.Held || awaitsAnswer(a) {
			return a, question, cmp.Or(failure, err)
		}
		select {
		case <-ctx.Done():
			return a, "", nil
		case <-time.After(time.Until(time.Now().Truncate(awaitEvery).Add(awaitEvery))):
		}
	}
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
		if a, err = b.own(t.Tx, id); err != nil {
			return err
		}
		t.actor, t.role = b.token.Agent, store.RoleAgent
		if a, err = fn(t, a, text); err != nil {
			return marked{err, ErrConflict}
		}
		return nil
	})
	return a, err
}

// Answer gives the answer to a reviewer's question.
func (b *Bearer) Answer(id store.ActionID, answer string) (store.Action, error) {
	return b.act(id, "answer", answer, func(t *txn, a store.Action, answer string) (store.Action, error) {
		if !awaitsAnswer(a) {
			return a, fmt.Errorf("no question about %s is open: wait for one", a.ID)
		}
		return t.advance(a, store.EventAnswered, store.Record{Text: trail.SealNote(t.Tx, a.Customer, answer)}), nil
	})
}

// Settle records that the agent has carried out an applied action. Saying so again with the same reference changes
// nothing. Where our ledger is the books nothing was owed, and the reference is kept as a note.
func (b *Bearer) Settle(id store.ActionID, ref string) (store.Action, error) {
	return b.act(id, "reference", ref, func(t *txn, a store.Action, ref string) (store.Action, error) {
		switch {
		case a.Status != store.Applied:
			return a, fmt.Errorf("%s is %s, so it must not be carried out", a.ID, a.Status)
		case !a.Settled():
			return t.payoutEvent(a, store.EventSettled, ref), nil
		case a.Payout.State == "" && lastRemark(t.Tx, a, store.EventNoted) != "carried out: "+ref:
			return t.advance(a, store.EventNoted, store.Record{Text: trail.SealNote(t.Tx, a.Customer, "carried out: "+ref)}), nil
		case a.Payout.State != "" && trail.Note(t.Tx, a.Customer, a.Payout.Result) != ref:
			return a, fmt.Errorf("%s was already carried out under another reference: check that it wasn't paid twice", a.ID)
		}
		return a, nil
	})
}
