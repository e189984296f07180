package app

import (
	"context"
	"sync"
	"time"

	"countersign/guard"
)

// openingStands is how long one console's first check serves for the others.
const openingStands = time.Minute

// opening is the latest first check that a server's store has passed.
type opening struct {
	mu      sync.Mutex
	key     string
	at      time.Time
	verdict guard.Verdict
}

// Check is a verification that is ready to run.
type Check = func(context.Context) (guard.Verdict, error)

// Opening wraps the check that a console starts with, so that a team who reconnect together read the trail once. The
// verdict may be a recent one with the same key, so the caller must go on to check the records after it.
func (a *App) Opening(key string, check Check) Check {
	if a.server == nil {
		return check
	}
	return func(ctx context.Context) (guard.Verdict, error) {
		o := &a.server.opening
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.key == key && a.Gate.Now().Sub(o.at) < openingStands {
			return o.verdict, nil
		}
		verdict, err := check(ctx)
		if err == nil && verdict.Fault == "" && !verdict.Halted {
			o.key, o.at, o.verdict = key, a.Gate.Now(), verdict
		}
		return verdict, err
	}
}
