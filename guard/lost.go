package guard

import (
	"slices"

	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// lostWork reads, from a store that a backup is about to replace, what was applied after the backup's last record. The
// restored store keeps that, so that it doesn't pay it again. What the lost records imported can't be kept.
func lostWork(old *store.Tx, records int64) (lost store.Restore) {
	seen := map[store.ActionID]bool{"": true}
	for n := records + 1; ; n++ {
		record, ok := trail.Read(old, n)
		if !ok {
			break
		}
		if earlier := record.Restore; earlier != nil { // what that restore kept would be lost with it
			lost.Paid, lost.Keys, lost.Blind = append(lost.Paid, earlier.Paid...), append(lost.Keys, earlier.Keys...), lost.Blind || earlier.Blind
		}
		lost.Blind = lost.Blind || record.Import != nil || record.Dispute != nil
		a, _ := store.Actions.Get(old, record.Action)
		if a.Status == store.Applied && a.AppliedIn > records && record.Origin != nil && record.Origin.Key != "" {
			lost.Keys = append(lost.Keys, record.Origin.Key)
		}
		if seen[a.ID] || a.Status != store.Applied || a.AppliedIn <= records {
			continue
		}
		seen[a.ID] = true
		if record.Version == 1 {
			a = books.Upgraded(a)
		}
		if claim, has := books.ClaimOf(a); has && (a.Settled() || a.Payout.MayHaveLeft() || a.Token) {
			claim.Stands, claim.Payout.Result, claim.Payout.Sent.Batch = false, "", 0
			lost.Paid = append(lost.Paid, claim)
		}
	}
	slices.Sort(lost.Keys)
	lost.Keys = slices.Compact(lost.Keys)
	return lost
}
