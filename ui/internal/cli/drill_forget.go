package cli

import (
	"context"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/view"
)

// forgetCases removes the training cases that quote an erased customer. The erasure stands even if that fails.
func (c *console) forgetCases(ctx context.Context, gate *guard.Gate, customer store.CustomerID) {
	switch removed, err := drill.Forget(ctx, gate, customer); {
	case err != nil:
		c.note("warning: any training case made from their holds is still there (%v): remove it by hand, or erase again", err)
	case removed > 0:
		c.note("Removed %s made from their holds.", view.Count(removed, "training case"))
	}
}
