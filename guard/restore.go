package guard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"countersign/guard/internal/backup"
	"countersign/guard/internal/books"
	"countersign/guard/internal/trail"
	"countersign/store"
)

const (
	// foundingRecords is the length of a new store's trail.
	foundingRecords = 3
	// unknownIDs is how many action ids a restore passes over when it can't see how many were given out.
	unknownIDs = 100_000
	// replacedPrefix starts the name of a store that a restore kept.
	replacedPrefix = "replaced-"
)

// Restoring says how a backup is to be restored.
type Restoring struct {
	// By must be a lead.
	By store.Name
	// AcceptLoss gives up what was recorded after the backup.
	AcceptLoss bool
	// Against is a checkpoint kept elsewhere, which counts with the store's own in finding what would be lost.
	Against []byte
}

// Restored is what a restore did.
type Restored struct {
	Backup
	// Compared says that there was a checkpoint to tell whether the backup is the newest.
	Compared bool `json:"compared"`
	// Lossy says that records were or may have been given up, and Lost is how many were known of.
	Lossy bool  `json:"lossy"`
	Lost  int64 `json:"lost"`
	// Suspended is how many open actions now need reopening.
	Suspended int `json:"suspended"`
	// Replaced is where the store that was there has been kept, if it was broken or had anything that the backup lacks.
	Replaced string `json:"replaced,omitempty"`
}

// Restore verifies a backup and puts it in the place of the store, if there is one, with a record that says so. Other
// processes carry on with the restored store.
func Restore(ctx context.Context, config Config, from io.Reader, how Restoring) (Restored, error) {
	keyDir, err := config.keyDir()
	if err != nil {
		return Restored{}, err
	}
	opened, err := backup.Open(from)
	if err != nil {
		return Restored{}, err
	}
	r := &restorer{Restoring: how, Restored: Restored{Backup: backupOf(opened.Header)}, keyDir: keyDir, draft: &Gate{config: config}}
	r.old.exists = store.Exists(config.Dir)
	if old, err := store.Open(config.Dir); err == nil {
		why, _ := old.Halted()
		r.old.halted = why != ""
		old.Close()
	}
	if err := r.findKey(opened.Header); err != nil {
		return Restored{}, err
	}
	err = store.Create(config.Dir, store.Draft{
		Replace: true,
		Fill: func(s *store.Store) error {
			if r.draft.store = s; r.Against != nil && r.draft.key.Signs(tidyCheckpoint(r.Against)) == 0 {
				return errors.New("the checkpoint that you gave is not one of this backup's store: name another")
			}
			if err := opened.Load(ctx, s); err != nil {
				return err
			}
			if err := r.verify(ctx); err != nil {
				return err
			}
			return r.draft.Index(ctx, nil) // a backup has none
		},
		Look: r.look, Finish: r.finish, Placed: func() error { return trail.Keep(keyDir, r.checkpoint) },
	})
	return r.Restored, masked(err)
}

type restorer struct {
	Restoring
	Restored
	keyDir string
	draft  *Gate
	// there is the key in the key folder, if it has a sound one.
	there      *trail.Key
	old        oldStore
	checkpoint []byte
}

// oldStore is what can be read of the store that is being replaced.
type oldStore struct {
	exists, sound, unused, halted bool
	publicKey                     string
	checkpoint                    []byte
	role                          store.Role
	reviewers                     []store.Reviewer
	nextAction                    int64
	erased                        []store.CustomerID
	// lost is what it applied after the backup.
	lost store.Restore
}

// trusted says whether its word on who is a lead counts. If it doesn't, the backup's does.
func (old oldStore) trusted() bool { return old.sound && !old.halted }

func (r *restorer) findKey(h backup.Header) (err error) {
	if r.there, _ = trail.LoadKey(r.keyDir); r.there != nil && r.there.Public == h.PublicKey {
		h.Key = r.there.Private()
	}
	if h.Key == "" {
		return fmt.Errorf("its signing key is neither in it nor in %s: put trail.key there, or name its folder with --key-dir", r.keyDir)
	}
	if r.draft.key, err = trail.ParseKey(h.Key); err != nil || r.draft.key.Public != h.PublicKey {
		return errors.New("the signing key in it is damaged: use another backup")
	}
	return nil
}

func (r *restorer) verify(ctx context.Context) error {
	report, err := r.draft.examine(ctx, Verification{})
	if fault := verdictOf(report, Verification{}).Fault; err == nil && fault != "" {
		return fmt.Errorf("it doesn't verify (%s): use another backup", fault)
	}
	r.Records = report.Records
	return err
}

func (r *restorer) look(tx *store.Tx) {
	old := &r.old
	old.checkpoint = trail.Checkpoint(tx)
	if first, _ := trail.Read(tx, 1); first.Creation != nil {
		old.publicKey = first.Creation.PublicKey
	}
	if r.there != nil {
		size, fault := r.there.Head(tx)
		old.unused = fault == nil && size == foundingRecords
	}
	for customer := range store.Erasures.All(tx) {
		old.erased = append(old.erased, customer)
	}
	person, _ := store.Reviewers.Get(tx, r.By.Folded())
	old.role, old.reviewers, old.nextAction = person.Role, store.Reviewers.List(tx, 0), books.Next(tx, books.Actions)
	_, fault := r.draft.key.Head(tx)
	if old.sound = fault == nil && tx.Err() == nil; old.publicKey == r.PublicKey {
		old.lost = lostWork(tx, r.Records)
	}
}

// foreign says whether the place belongs to another store. A changed first record doesn't make it so.
func (r *restorer) foreign() bool {
	if r.there != nil {
		return r.there.Public != r.PublicKey
	}
	return r.old.publicKey != "" && r.old.publicKey != r.PublicKey && r.draft.key.Signs(r.old.checkpoint) == 0
}

func (r *restorer) finish(draft *store.Store) (keepAs string, err error) {
	switch {
	case r.foreign() && !r.old.unused:
		return "", errors.New("it is a backup of another store than the one here, or than the key here is for: restore it into an empty folder")
	case r.old.trusted() && r.old.role != store.RoleLead:
		return "", fmt.Errorf("%s is not a lead in the store that would be replaced: ask one to restore it", r.By)
	}
	record, err := r.loss()
	if err != nil {
		return "", err
	}
	if err := r.record(record); err != nil {
		return "", err
	}
	if r.Lossy && r.old.erased != nil {
		if err := draft.Scrub(); err != nil {
			return "", err
		}
	}
	if r.checkpoint, err = r.draft.Checkpoint(); err != nil {
		return "", err
	}
	if r.there == nil || r.foreign() {
		if err := trail.SaveKey(r.keyDir, r.draft.key.Private()); err != nil {
			return "", fmt.Errorf("can't write the signing key: %w", err)
		}
	}
	if r.old.exists && !r.old.unused && (r.Lossy || !r.old.sound || r.old.halted) {
		r.Replaced = filepath.Join(r.keyDir, replacedPrefix+time.Now().UTC().Format("20060102-150405.000")+".db")
	}
	return r.Replaced, nil
}

// loss holds the backup against every checkpoint that there is.
func (r *restorer) loss() (record store.Restore, err error) {
	kept, err := trail.Kept(r.keyDir)
	if err != nil {
		return record, err
	}
	key, newest := r.draft.key, int64(0)
	err = r.draft.store.View(func(tx *store.Tx) error {
		for _, checkpoint := range [][]byte{kept, r.old.checkpoint, tidyCheckpoint(r.Against)} {
			if signs := key.Signs(checkpoint); signs > 0 {
				r.Compared, newest = true, max(newest, signs)
				r.Lossy = r.Lossy || key.Extends(tx, r.Records, checkpoint, "") != nil
			}
		}
		record.Skipped = r.old.nextAction - books.Next(tx, books.Actions)
		return nil
	})
	r.Lost = max(newest-r.Records, 0)
	const accept = "--accept-loss gives that up, and open holds then need reopening"
	switch blind := !r.Compared && r.old.exists && !r.old.unused; {
	case err != nil:
		return record, err
	case r.Lossy && !r.AcceptLoss && r.Lost > 0:
		return record, fmt.Errorf("it is older than the newest checkpoint: it ends at record %d, and %d were signed for. "+
			"Use a newer backup; or %s", r.Records, newest, accept)
	case r.Lossy && !r.AcceptLoss:
		return record, errors.New("it lacks what the newest checkpoint signs for. Use a newer backup; or " + accept)
	case blind && !r.AcceptLoss:
		return record, errors.New("no checkpoint is left to tell whether anything was recorded after it. Give one with --against; or " + accept)
	case !r.Lossy && (r.Compared || !r.AcceptLoss):
		return store.Restore{}, nil
	}
	// The billing system takes an action's id as its idempotency key, so no id may be given out twice.
	r.Lossy, record.Lost, record.Skipped = true, r.Lost, max(record.Skipped, 1)
	record.Paid, record.Keys = r.old.lost.Paid, r.old.lost.Keys
	if record.Blind = !r.old.sound || key.Signs(r.old.checkpoint) < newest; record.Blind {
		record.Skipped += r.Lost + unknownIDs
	}
	record.Blind = record.Blind || r.old.lost.Blind
	return record, nil
}

// record comes before anything expires, which would tell a customer that nothing was paid.
func (r *restorer) record(record store.Restore) error {
	return r.draft.append(func(t *txn) error {
		if r.old.trusted() { // finish found them a lead there, which they may have become since the backup
			t.actor, t.role = r.By, store.RoleLead
		} else if err := t.become(r.By, lead("restore it")); err != nil {
			return err
		}
		store.Marks.Delete(t.Tx, unscrubbed) // these files are new
		if t.record(store.Record{Type: store.EventRestored, Restore: &record}); !r.Lossy {
			return nil
		}
		if r.old.trusted() {
			t.matchReviewers(r.old.reviewers)
		}
		for _, id := range slices.Concat(store.Queue.List(t.Tx, 0), store.Parked.List(t.Tx, 0)) {
			a, _ := store.Actions.Get(t.Tx, id)
			t.advance(a, store.EventSuspended, store.Record{})
			r.Suspended++
		}
		for _, id := range store.Outbox.List(t.Tx, 0) {
			a, _ := store.Actions.Get(t.Tx, id)
			const why = "it was owed in a backup that was restored, and may since have been paid or voided"
			t.stopForLead(t.payoutEvent(a, store.EventPayoutUnknown, why), why)
		}
		for _, token := range store.Tokens.List(t.Tx, 0) { // any of them may have been revoked since
			if live(token, t.now) {
				t.revoke(token)
			}
		}
		for _, customer := range r.old.erased {
			t.erase(customer)
		}
		return nil
	})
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
