// Package restore puts a backup in the place of a store. It finds out what that would lose, and refuses unless the loss is
// accepted. The gate writes the records that say so.
package restore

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
	"countersign/guard/internal/index"
	"countersign/guard/internal/trail"
	"countersign/guard/internal/verify"
	"countersign/store"
)

const (
	// unknownIDs is how many action ids a restore passes over when it can't see how many were given out.
	unknownIDs = 100_000
	// ReplacedPrefix starts the name of a store that a restore kept.
	ReplacedPrefix = "replaced-"
)

// ErrWouldLose ends the refusal of a backup that is, or may be, older than the store.
var ErrWouldLose = errors.New("accept the loss, and open holds then need reopening")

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
	backup.Backup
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

// Plan is what must go on the trail of a restored store, before anyone else sees it.
type Plan struct {
	Record store.Restore
	// Lossy says that records were or may have been given up.
	Lossy bool
	// Staff are the reviewers of the store that is replaced, in which the person restoring was found to be a lead. It is nil
	// if that store's word doesn't count.
	Staff []store.Reviewer
	// Erased are the customers whom that store had erased.
	Erased []store.CustomerID
}

// Target is where a backup is restored to.
type Target struct {
	Dir, KeyDir string
	// Record carries out the plan, and returns how many actions it suspended.
	Record func(draft *store.Store, key *trail.Key, plan Plan) (suspended int, err error)
}

// Run verifies a backup and puts it in the place of the store, if there is one.
func Run(ctx context.Context, to Target, from io.Reader, how Restoring) (Restored, error) {
	opened, err := backup.Open(from)
	if err != nil {
		return Restored{}, err
	}
	r := &restorer{Restoring: how, Restored: Restored{Backup: opened.Backup()}, Target: to}
	r.old.exists = store.Exists(to.Dir)
	if old, err := store.Open(to.Dir); err == nil {
		why, _ := old.Halted()
		r.old.halted = why != ""
		old.Close()
	}
	if err := r.findKey(opened.Header); err != nil {
		return Restored{}, err
	}
	err = store.Create(to.Dir, store.Draft{
		Replace: true,
		Fill: func(s *store.Store) error {
			if r.Against != nil && r.key.Signs(trail.Tidy(r.Against)) == 0 {
				return errors.New("the checkpoint that you gave is not one of this backup's store: name another")
			}
			if err := opened.Load(ctx, s); err != nil {
				return err
			}
			verdict, err := verify.Draft(ctx, s, r.key)
			if err != nil {
				return err
			} else if verdict.Fault != "" {
				return fmt.Errorf("it doesn't verify (%s): use another backup", verdict.Fault)
			}
			r.Records = verdict.Records
			return index.Prepare(ctx, s, nil) // a backup has none
		},
		Look: r.look, Finish: r.finish, Placed: func() error { return trail.Keep(to.KeyDir, r.checkpoint) },
	})
	return r.Restored, err
}

type restorer struct {
	Restoring
	Restored
	Target
	// key is the backup's.
	key *trail.Key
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
	if r.there, _ = trail.LoadKey(r.KeyDir); r.there != nil && r.there.Public == h.PublicKey {
		h.Key = r.there.Private()
	}
	if h.Key == "" {
		return fmt.Errorf("%w from it and from %s: put trail.key there, or name its folder", trail.ErrNoKey, r.KeyDir)
	}
	if r.key, err = trail.ParseKey(h.Key); err != nil || r.key.Public != h.PublicKey {
		return errors.New("the signing key in it is damaged: use another backup")
	}
	return nil
}

func (r *restorer) look(tx *store.Tx) {
	old := &r.old
	old.checkpoint = trail.Checkpoint(tx)
	if first, _ := trail.Read(tx, 1); first.Creation != nil {
		old.publicKey = first.Creation.PublicKey
	}
	if r.there != nil {
		size, fault := r.there.Head(tx)
		old.unused = fault == nil && size == trail.Founding
	}
	for customer := range store.Erasures.All(tx) {
		old.erased = append(old.erased, customer)
	}
	person, _ := store.Reviewers.Get(tx, r.By.Folded())
	old.role, old.reviewers, old.nextAction = person.Role, store.Reviewers.List(tx, 0), books.Next(tx, books.Actions)
	_, fault := r.key.Head(tx)
	if old.sound = fault == nil && tx.Err() == nil; old.publicKey == r.PublicKey {
		old.lost = lostWork(tx, r.Records)
	}
}

// foreign says whether the place belongs to another store. A changed first record doesn't make it so.
func (r *restorer) foreign() bool {
	if r.there != nil {
		return r.there.Public != r.PublicKey
	}
	return r.old.publicKey != "" && r.old.publicKey != r.PublicKey && r.key.Signs(r.old.checkpoint) == 0
}

func (r *restorer) finish(draft *store.Store) (keepAs string, err error) {
	switch {
	case r.foreign() && !r.old.unused:
		return "", errors.New("it is a backup of another store than the one here, or than the key here is for: restore it into an empty folder")
	case r.old.trusted() && r.old.role != store.RoleLead:
		return "", fmt.Errorf("%s is not a lead in the store that would be replaced: ask one to restore it", r.By)
	}
	record, err := r.loss(draft)
	if err != nil {
		return "", err
	}
	plan := Plan{Record: record, Lossy: r.Lossy, Erased: r.old.erased}
	if r.old.trusted() {
		plan.Staff = r.old.reviewers
	}
	if r.Suspended, err = r.Record(draft, r.key, plan); err != nil {
		return "", err
	}
	if r.Lossy && r.old.erased != nil {
		if err := draft.Scrub(); err != nil {
			return "", err
		}
	}
	if err := draft.View(func(tx *store.Tx) error { r.checkpoint = trail.Checkpoint(tx); return nil }); err != nil {
		return "", err
	}
	if r.there == nil || r.foreign() {
		if err := trail.SaveKey(r.KeyDir, r.key.Private()); err != nil {
			return "", fmt.Errorf("can't write the signing key: %w", err)
		}
	}
	if r.old.exists && !r.old.unused && (r.Lossy || !r.old.sound || r.old.halted) {
		r.Replaced = filepath.Join(r.KeyDir, ReplacedPrefix+time.Now().UTC().Format("20060102-150405.000")+".db")
	}
	return r.Replaced, nil
}

// loss holds the backup against every checkpoint that there is.
func (r *restorer) loss(draft *store.Store) (record store.Restore, err error) {
	kept, err := trail.Kept(r.KeyDir)
	if err != nil {
		return record, err
	}
	var newest int64
	err = draft.View(func(tx *store.Tx) error {
		for _, checkpoint := range [][]byte{kept, r.old.checkpoint, trail.Tidy(r.Against)} {
			if signs := r.key.Signs(checkpoint); signs > 0 {
				r.Compared, newest = true, max(newest, signs)
				r.Lossy = r.Lossy || r.key.Extends(tx, r.Records, checkpoint, "") != nil
			}
		}
		record.Skipped = r.old.nextAction - books.Next(tx, books.Actions)
		return nil
	})
	r.Lost = max(newest-r.Records, 0)

	switch blind := !r.Compared && r.old.exists && !r.old.unused; {
	case err != nil:
		return record, err
	case r.Lossy && !r.AcceptLoss && r.Lost > 0:
		return record, fmt.Errorf("it is older than the newest checkpoint: it ends at record %d, and %d were signed for. "+
			"Use a newer backup; or %w", r.Records, newest, ErrWouldLose)
	case r.Lossy && !r.AcceptLoss:
		return record, fmt.Errorf("it lacks what the newest checkpoint signs for. Use a newer backup; or %w", ErrWouldLose)
	case blind && !r.AcceptLoss:
		return record, fmt.Errorf("no checkpoint is left to tell whether anything was recorded after it. Give one; or %w", ErrWouldLose)
	case !r.Lossy && (r.Compared || !r.AcceptLoss):
		return store.Restore{}, nil
	}
	// The billing system takes an action's id as its idempotency key, so no id may be given out twice.
	r.Lossy, record.Lost, record.Skipped = true, r.Lost, max(record.Skipped, 1)
	record.Paid, record.Keys = r.old.lost.Paid, r.old.lost.Keys
	if record.Blind = !r.old.sound || r.key.Signs(r.old.checkpoint) < newest; record.Blind {
		record.Skipped += r.Lost + unknownIDs
	}
	record.Blind = record.Blind || r.old.lost.Blind
	return record, nil
}

// lostWork reads, from a store that a backup is about to replace, what was applied after the backup's last record. The
// restored store keeps that, so that it doesn't pay it again. What the lost records imported can't be kept.
func lostWork(old *store.Tx, records int64) (lost store.Restore) {
	var paid []store.Claim
	var keys []store.KeyHash
	seen := map[store.ActionID]bool{"": true}
	for n := records + 1; ; n++ {
		record, ok := trail.Read(old, n)
		if !ok {
			break
		}
		if earlier := record.Restore; earlier != nil { // what that restore kept would be lost with it
			paid, keys, lost.Blind = append(paid, earlier.Paid.Get()...), append(keys, earlier.Keys.Get()...), lost.Blind || earlier.Blind
		}
		lost.Blind = lost.Blind || record.Import != nil || record.Dispute != nil
		a, _ := store.Actions.Get(old, record.Action)
		if a.Status == store.Applied && a.AppliedIn > records && record.Origin != nil && record.Origin.Key != "" {
			keys = append(keys, record.Origin.Key)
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
			paid = append(paid, claim)
		}
	}
	slices.Sort(keys)
	lost.Paid, lost.Keys = store.Pack(paid), store.Pack(slices.Compact(keys))
	return lost
}
