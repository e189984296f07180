// Package guard is the gate: it decides what may happen to an account, and proves what was decided.
//
// An agent proposes with [Gate.Admit], and a person decides what is held with [Gate.Decide]. Each change to the books
// is a record on a signed trail, written in the same transaction. A customer's data is read through a [Session].
package guard

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"sync/atomic"
	"time"

	"countersign/fixtures"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Config says where a store is.
type Config struct {
	Dir string
	// KeyDir holds the signing key and a copy of the newest checkpoint. It defaults to Dir.
	KeyDir string
	// Clock defaults to the system's.
	Clock func() time.Time
	// Judge answers the questions in rules. Without one, a rule with a question holds or blocks.
	Judge Judge
}

// Gate is a handle on a store. It holds nothing open, so it needs no closing, and is safe for concurrent use.
type Gate struct {
	config Config
	store  *store.Store
	key    *trail.Key
	policy atomic.Pointer[policy.Policy] // the last one parsed
}

// Open opens an existing store. If there is none, the error is [store.ErrNoStore].
func Open(config Config) (*Gate, error) {
	s, err := store.Open(config.Dir)
	if err != nil {
		return nil, err
	}
	key, err := trail.LoadKey(cmp.Or(config.KeyDir, config.Dir))
	if err != nil {
		return nil, err
	}
	return &Gate{config: config, store: s, key: key}, nil
}

// Setup describes a new store.
type Setup struct {
	Lead store.Name
	Demo bool
	// Reset replaces the store that is there, which must be a demo store.
	Reset bool
	// Fill runs before anyone else can see the store. If it fails, there is no store.
	Fill func(*Gate) error
}

// ErrNotDemo is the error for resetting a real store.
var ErrNotDemo = errors.New("this is a real store, and only a DEMO store can be rebuilt: name another folder with --data")

// Create makes a store under the default policy. If there is one already, the error is [store.ErrExists].
func Create(config Config, setup Setup) (*Gate, error) {
	keyDir := cmp.Or(config.KeyDir, config.Dir)
	replace := setup.Reset && store.Exists(config.Dir)
	if replace {
		if err := checkDemo(config); err != nil {
			return nil, err
		}
	}
	var checkpoint []byte
	err := store.Create(config.Dir, replace, func(s *store.Store) (err error) {
		draft := &Gate{config: config, store: s}
		if draft.key, err = trail.DraftKey(keyDir, replace); err != nil {
			return err
		}
		if err := s.Update(func(tx *store.Tx) error { return draft.found(tx, setup) }); err != nil {
			return err
		}
		if setup.Fill != nil {
			if err := setup.Fill(draft); err != nil {
				return err
			}
		}
		checkpoint, err = draft.Checkpoint()
		return err
	}, func() error { return trail.Keep(keyDir, checkpoint) })
	if err != nil {
		return nil, err
	}
	return Open(config)
}

// checkDemo asks the trail as well as the books, because the answer decides whether a store is destroyed.
func checkDemo(config Config) error {
	g, err := Open(config)
	if err != nil {
		return err
	}
	return g.store.View(func(tx *store.Tx) error {
		setup, _ := store.Settings.Get(tx, store.SetupKey)
		if first, _ := trail.Read(tx, 1); !setup.Demo || first.Creation == nil || !first.Creation.Demo {
			return ErrNotDemo
		}
		return nil
	})
}

func (g *Gate) found(tx *store.Tx, setup Setup) error {
	lead, err := checkName("reviewer's name", setup.Lead)
	if err != nil {
		return err
	}
	first, err := policy.Parse(fixtures.Policy)
	if err != nil {
		return err
	}
	t := &txn{Tx: tx, now: g.Now(), trail: g.key.First(tx), actor: lead, role: store.RoleLead}
	t.record(store.Record{Type: store.EventCreated, Creation: &store.Creation{Demo: setup.Demo, PublicKey: g.key.Public}})
	t.record(store.Record{Type: store.EventReviewerSet, Reviewer: &store.Reviewer{Name: lead, Role: store.RoleLead}})
	t.recordPolicy(first)
	t.trail.Sign()
	return nil
}

// Now is the time by the gate's clock.
func (g *Gate) Now() time.Time {
	now := time.Now
	if g.config.Clock != nil {
		now = g.config.Clock
	}
	return now().UTC().Truncate(time.Millisecond)
}

// Wait returns the store's revision as soon as it differs from seen, whichever process changed it.
func (g *Gate) Wait(ctx context.Context, seen store.Revision) (store.Revision, error) {
	return g.store.Wait(ctx, seen)
}

const pageSize = 200

// paged yields what pick makes of a table's rows. Each page is one transaction, and none is open while the caller runs.
func paged[K ~string, R, T any](g *Gate, table store.Table[K, R], pick func(*store.Tx, K, R) (T, bool)) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for rest, more := table, true; more; {
			var page []T
			err := g.store.View(func(tx *store.Tx) error {
				read := 0
				for key, row := range rest.All(tx) {
					if item, ok := pick(tx, key, row); ok {
						page = append(page, item)
					}
					if read++; read == pageSize {
						rest = table.After(key)
						break
					}
				}
				more = read == pageSize
				return nil
			})
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range page {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
