package guard

import (
	"context"
	"slices"
	"time"

	"countersign/guard/internal/facts"
	"countersign/store"
)

// missedThreads is how many of the latest threads are searched for questions that got no answer.
const missedThreads = 5000

// Miss is something that a customer asked and got no answer to. It is read from their thread, so it goes when they are
// erased.
type Miss struct {
	Text     string
	At       time.Time
	Customer store.CustomerID
	// Name is the customer's.
	Name string
	// Thread and Message say where the agent's reply is.
	Thread  store.ThreadID
	Message int64
}

// Missed returns what went unanswered in the latest threads, the newest first.
func (g *Gate) Missed(ctx context.Context) (misses []Miss, err error) {
	var threads []store.Thread
	err = g.read(func(t *txn) error {
		for thread := range store.Threads.Rows(t.Tx) {
			if threads = append(threads, thread); len(threads) == 2*missedThreads {
				threads = latestThreads(threads)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A page at a time, so that no writer waits long.
	for page := range slices.Chunk(latestThreads(threads), pageSize) {
		err := g.read(func(t *txn) error {
			for _, thread := range page {
				misses = append(misses, missesIn(t.Tx, thread)...)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(misses, func(a, b Miss) int { return b.At.Compare(a.At) })
	return misses, nil
}

func latestThreads(threads []store.Thread) []store.Thread {
	slices.SortStableFunc(threads, func(a, b store.Thread) int { return b.Updated.Compare(a.Updated) })
	return threads[:min(len(threads), missedThreads)]
}

func missesIn(tx *store.Tx, thread store.Thread) (misses []Miss) {
	replies := slices.DeleteFunc(store.Messages.Of(thread.ID).List(tx, 0), func(m store.Message) bool {
		return m.Role != store.SpeakerAgent
	})
	for i, m := range replies {
		if m.Missed != "" && (i+1 == len(replies) || !takesUp(replies[i+1], m)) {
			misses = append(misses, Miss{m.Missed, m.At, thread.Customer, facts.NameOf(tx, thread.Customer), thread.ID, m.N})
		}
	}
	return misses
}

// takesUp says whether the next reply settles one in which the agent guessed at what was meant: it follows one of the
// guesses, or is itself marked as the miss. Passing it to a person leaves it a miss.
func takesUp(next, guessed store.Message) bool {
	if guessed.Asks == nil || guessed.Asks.About != store.AboutIntent {
		return false
	}
	return next.Missed == guessed.Missed || slices.ContainsFunc(guessed.Asks.Choices, func(guess store.Choice) bool {
		if guess.Answer != "" {
			return guess.Answer == next.Answer
		}
		return guess.Intent != "handoff" && slices.Contains(next.Intents, guess.Intent)
	})
}

// Dismiss takes misses off the list, once a lead has dealt with them. The conversations stay as they were.
func (g *Gate) Dismiss(by store.Name, misses []Miss) error {
	return g.writeAs(by, lead("dismiss a missed question"), func(t *txn) error {
		for _, miss := range misses {
			messages := store.Messages.Of(miss.Thread)
			// An earlier guess at the same words would otherwise take its place.
			for _, message := range messages.Through(store.Num(miss.Message)).List(t.Tx, 0) {
				if message.Missed == miss.Text {
					message.Missed = ""
					messages.Put(t.Tx, store.Num(message.N), message)
				}
			}
		}
		return nil
	})
}
