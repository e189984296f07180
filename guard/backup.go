package guard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"countersign/guard/internal/backup"
	"countersign/guard/internal/restore"
	"countersign/guard/internal/tokens"
	"countersign/guard/internal/trail"
	"countersign/store"
)

type (
	// Backup says what a backup is of.
	Backup = backup.Backup
	// Restoring says how a backup is to be restored.
	Restoring = restore.Restoring
	// Restored is what a restore did.
	Restored = restore.Restored
)

// ReadBackup reads what a backup says of itself, without checking the rest.
func ReadBackup(r io.Reader) (Backup, error) {
	opened, err := backup.Open(r)
	if err != nil {
		return Backup{}, err
	}
	return opened.Backup(), nil
}

// Backup writes the whole store as it is at one moment, while others go on writing. It verifies the store first, since
// a backup of a broken one could not be restored. Only a lead may take the signing key.
func (g *Gate) Backup(ctx context.Context, by store.Name, w io.Writer, withKey bool) (Backup, error) {
	h := backup.Header{PublicKey: g.key.Public}
	if withKey {
		if err := g.read(func(t *txn) error { return t.become(by, lead("back up the signing key, or use --no-key")) }); err != nil {
			return Backup{}, err
		}
		h.Key = g.key.Private()
	}
	if verdict, err := g.Verify(ctx, Verification{}); err != nil {
		return Backup{}, err
	} else if verdict.Fault != "" {
		return Backup{}, fmt.Errorf("the store is broken (%s), so a backup of it could not be restored: restore an earlier one", verdict.Fault)
	}
	// A backup from the middle of an import would, once restored, pass for the store that the import was staging in.
	if release, err := g.store.Exclusive(ctx, importJob); err == nil {
		defer release()
	} else if !errors.Is(err, store.ErrUnwritable) { // there, no import can be running
		return Backup{}, err
	}
	err := g.store.Snapshot(func(tx *store.Tx) error {
		setup, _ := store.Settings.Get(tx, store.SetupKey)
		size, fault := g.key.Head(tx)
		if fault != nil {
			return broken(fault)
		}
		h.At, h.Demo, h.Records = g.Now(), setup.Demo, size
		return backup.Write(ctx, w, h, tx)
	})
	return h.Backup(), err
}

// Restore verifies a backup and puts it in the place of the store, if there is one, with a record that says so. Other
// processes carry on with the restored store.
func Restore(ctx context.Context, config Config, from io.Reader, how Restoring) (Restored, error) {
	keyDir, err := config.keyDir()
	if err != nil {
		return Restored{}, err
	}
	record := func(s *store.Store, key *trail.Key, plan restore.Plan) (suspended int, err error) {
		draft := &Gate{config: config, store: s, key: key}
		// This is append and not write, since an expiry would tell a customer that nothing was paid.
		err = draft.append(func(t *txn) error {
			if plan.Staff != nil { // they may have become a lead since the backup
				t.actor, t.role = how.By, store.RoleLead
			} else if err := t.become(how.By, lead("restore it")); err != nil {
				return err
			}
			store.Marks.Delete(t.Tx, unscrubbed) // these files are new
			t.record(store.Record{Type: store.EventRestored, Restore: &plan.Record})
			if plan.Lossy {
				suspended = t.acceptLoss(plan)
			}
			return nil
		})
		return suspended, err
	}
	restored, err := restore.Run(ctx, restore.Target{Dir: config.Dir, KeyDir: keyDir, Record: record}, from, how)
	return restored, masked(err)
}

// acceptLoss stops whatever the lost records may have finished or undone.
func (t *txn) acceptLoss(plan restore.Plan) (suspended int) {
	if plan.Staff != nil {
		t.matchReviewers(plan.Staff)
	}
	for _, id := range slices.Concat(store.Queue.List(t.Tx, 0), store.Parked.List(t.Tx, 0)) {
		a, _ := store.Actions.Get(t.Tx, id)
		t.advance(a, store.EventSuspended, store.Record{})
		suspended++
	}
	for _, id := range store.Outbox.List(t.Tx, 0) {
		a, _ := store.Actions.Get(t.Tx, id)
		const why = "it was owed in a backup that was restored, and may since have been paid or voided"
		t.stopForLead(t.payoutEvent(a, store.EventPayoutUnknown, why), why)
	}
	for _, token := range store.Tokens.List(t.Tx, 0) { // any of them may have been revoked since
		if tokens.Live(token, t.now) {
			t.revoke(token)
		}
	}
	for _, customer := range plan.Erased {
		t.erase(customer)
	}
	return suspended
}

// matchReviewers makes the staff who they were in the store that is replaced, so that a backup brings nobody back.
func (t *txn) matchReviewers(staff []store.Reviewer) {
	for _, person := range store.Reviewers.List(t.Tx, 0) {
		if !slices.ContainsFunc(staff, func(now store.Reviewer) bool { return now.Name.Folded() == person.Name.Folded() }) {
			t.record(store.Record{Type: store.EventReviewerRemoved, Reviewer: &person})
		}
	}
	for _, person := range staff {
		if was, _ := store.Reviewers.Get(t.Tx, person.Name.Folded()); was != person {
			t.record(store.Record{Type: store.EventReviewerSet, Reviewer: &person})
		}
	}
}
