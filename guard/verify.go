package guard

import (
	"context"
	"fmt"
	"time"

	"countersign/guard/internal/verify"
)

type (
	// Verification says how much to verify.
	Verification = verify.Verification
	// Verdict is what verifying found.
	Verdict = verify.Verdict
	// Part is one part of a Verdict.
	Part = verify.Part
)

// Verify checks the signature, each record, the text that records vouch for, the imported shop, and that the books
// equal a replay of the trail. Others can write meanwhile. A broken store is a Verdict; an error is a failure to look.
//
// A store that fails takes no more writes, until it is restored or passes in full.
func (g *Gate) Verify(ctx context.Context, v Verification) (Verdict, error) {
	return verify.Store(ctx, g.store, g.key, v)
}

// Troubles lists what is wrong with a store that verifying doesn't show, each with the next step. It writes nothing.
func (g *Gate) Troubles() (troubles []string, err error) {
	err = g.read(func(t *txn) error {
		if customer := unfinishedErasure(t.Tx); customer != "" {
			troubles = append(troubles, fmt.Sprintf("an erasure didn't finish, so the text is deleted but its bytes may still be "+
				"in the store's files: run `console erase --customer %s --yes` again", customer))
		}
		if _, due := t.nextExpired(); due && t.leap().doubted {
			troubles = append(troubles, fmt.Sprintf("the clock says %s, which is months after the trail: if that is wrong, put it "+
				"right. Holds expire once it has stayed so for an hour", t.now.Format(time.DateOnly)))
		}
		return nil
	})
	return troubles, err
}
