package guard

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"countersign/guard/internal/tokens"
	"countersign/store"
)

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
		return errorf(ErrWrongToken, "this token wasn't given the right to read orders: ask a lead for a new one")
	}
	now, most := b.gate.Now(), b.Capped().token.MaxReads
	return b.gate.store.Update(func(tx *store.Tx) error {
		reads, _ := store.Reads.Get(tx, tokens.Subject(b.token))
		if age := now.Sub(reads.Since); age >= time.Hour || age < -time.Hour { // the latter was a wrong clock's
			reads = store.HourCount{Since: now}
		}
		if reads.Count++; reads.Count > most {
			again := reads.Since.Add(time.Hour)
			why := fmt.Sprintf("the limit of %d reads in an hour is reached: try again after %s UTC", most, again.Format(time.TimeOnly))
			return &CapError{why, again.Sub(now)}
		}
		store.Reads.Put(tx, tokens.Subject(b.token), reads)
		return nil
	})
}

// ToolTurn is one tool call by a client that brings its own model. The gate sees neither the customer's words nor the
// client's replies, so the turn has no message, and all that it proposes is held.
type ToolTurn struct {
	*Turn
	// Notices are what the gate or a person has told the customer since the client was last told. Finishing the turn
	// marks them as told.
	Notices []string
	// Asked has the customer's holds that wait for the answer to a reviewer's question.
	Asked []Followed
}

// BeginTool starts a tool call for the customer, and counts it as a read. A customer has one thread for all such calls,
// which is made by the first that writes.
func (b *Bearer) BeginTool(writes bool) (ToolTurn, error) {
	session, err := b.Session()
	if err != nil {
		return ToolTurn{}, err
	}
	if err := b.takeRead(); err != nil {
		return ToolTurn{}, err
	}
	reader := session.Limited(CallerLimits{Hold: true, OpenHolds: b.Capped().token.MaxHolds}).Reader
	reader.log = new(owners)
	thread := store.Thread{ID: store.ThreadID("M-" + reader.customer), Customer: reader.customer, Title: "Through an MCP client"}
	if writes {
		if err := b.gate.store.Update(func(tx *store.Tx) error {
			if _, ok := store.Threads.Of(thread.Customer).Get(tx, thread.ID); !ok {
				thread.Updated = b.gate.Now()
				store.Threads.Of(thread.Customer).Put(tx, thread.ID, thread)
			}
			return nil
		}); err != nil {
			return ToolTurn{}, err
		}
	}
	return guarded(reader, func(t *txn, seen *owners) (ToolTurn, error) {
		turn := ToolTurn{Turn: &Turn{Reader: reader, Thread: thread.ID, Now: t.now, started: time.Now(), stored: true}}
		thread, ok := store.Threads.Of(thread.Customer).Get(t.Tx, thread.ID)
		if !ok {
			return turn, nil
		}
		seen.note(thread.Customer)
		turn.Notices = untold(t.Tx, thread.ID)
		for _, id := range thread.Asking {
			if a, err := t.action(id); err == nil && awaitsAnswer(a) {
				seen.note(a.Customer)
				turn.Asked = append(turn.Asked, Followed{Action: a, Question: openQuestion(t.Tx, a)})
			}
		}
		return turn, nil
	})
}

// untold is the messages of a thread since the agent's last.
func untold(tx *store.Tx, thread store.ThreadID) (notices []string) {
	for _, message := range store.Messages.Of(thread).Backward().List(tx, history) {
		if message.Role == store.SpeakerAgent {
			break
		} else if message.Role != store.SpeakerCustomer {
			notices = append(notices, message.Text)
		}
	}
	slices.Reverse(notices)
	return notices
}
