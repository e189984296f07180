package guard

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"countersign/store"
)

// Errors of a Bearer.
var (
	ErrWrongToken = errors.New("this token is of the wrong kind: a customer's can chat, and an agent's can propose")
	errNoOrders   = marked{errors.New("this token wasn't given the right to read orders: ask a lead for a new one"), ErrWrongToken}
	// ErrInvalid marks input that could never be taken, and ErrConflict what the action is in no state for.
	ErrInvalid  = errors.New("invalid")
	ErrConflict = errors.New("conflict")
)

// marked is an error that is also one of the kinds above.
type marked struct{ cause, kind error }

func (m marked) Error() string   { return m.cause.Error() }
func (m marked) Unwrap() []error { return []error{m.cause, m.kind} }

// Bearer is whoever holds a good token, or was started with [Gate.Local]: one customer, or one outside agent. It can
// decide nothing.
type Bearer struct {
	gate  *Gate
	token store.Token
}

// Token says who that is.
func (b *Bearer) Token() store.Token { return b.token }

// Session is the customer's access to the store, under the token's cap on holds.
func (b *Bearer) Session() (*Session, error) {
	if b.token.Customer == "" {
		return nil, ErrWrongToken
	}
	session := &Session{&Reader{gate: b.gate, customer: b.token.Customer}}
	return session.Limited(CallerLimits{OpenHolds: b.token.MaxHolds}), nil
}

// DefaultRights are those of a customer or an agent for whom a lead names no others.
func DefaultRights(forCustomer bool) store.Rights {
	if forCustomer {
		return store.Rights{Orders: true, MaxHolds: 20, MaxReads: 200}
	}
	return store.Rights{Orders: true, MaxHolds: 200, MaxReads: 1000}
}

// Capped is the same bearer, with the default caps where its token has none.
func (b *Bearer) Capped() *Bearer {
	token, usual := b.token, DefaultRights(b.token.Customer != "")
	token.MaxHolds, token.MaxReads = cmp.Or(token.MaxHolds, usual.MaxHolds), cmp.Or(token.MaxReads, usual.MaxReads)
	return &Bearer{b.gate, token}
}

// Caps are the most turns of chat for one token, and for all tokens in a day of UTC.
type Caps struct{ Token, Day int64 }

// CapError is the error for a turn, a read or a hold past a cap.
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
			midnight := now.Truncate(24 * time.Hour).Add(24 * time.Hour)
			return &CapError{"chat has reached its limit for today: try again tomorrow", midnight.Sub(now)}
		}
		return nil
	})
	return func() {
		_ = b.gate.store.Update(func(tx *store.Tx) error { count(tx, own, -1); count(tx, day, -1); return nil }) // at worst it stays counted
	}, err
}

// takeRead counts a read before it is made, so one that finds nothing counts too.
func (b *Bearer) takeRead() error {
	if !b.token.Orders {
		return errNoOrders
	}
	now, most := b.gate.Now(), b.Capped().token.MaxReads
	return b.gate.store.Update(func(tx *store.Tx) error {
		reads, _ := store.Reads.Get(tx, subjectOf(b.token))
		if age := now.Sub(reads.Since); age >= time.Hour || age < -time.Hour { // the latter was a wrong clock's
			reads = store.HourCount{Since: now}
		}
		if reads.Count++; reads.Count > most {
			again := reads.Since.Add(time.Hour)
			why := fmt.Sprintf("the limit of %d reads in an hour is reached: try again after %s UTC", most, again.Format(time.TimeOnly))
			return &CapError{why, again.Sub(now)}
		}
		store.Reads.Put(tx, subjectOf(b.token), reads)
		return nil
	})
}
