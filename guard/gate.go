package guard

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"countersign/fixtures"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/signals"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Config says where a store is.
type Config struct {
	// Dir is a folder, or a postgres:// URL.
	Dir string
	// KeyDir holds the signing key and a copy of the newest checkpoint. It defaults to Dir, if that is a folder.
	KeyDir string
	// Clock defaults to the system's.
	Clock func() time.Time
	// Judge answers the questions in rules. Without one, a rule with a question holds or blocks.
	Judge Judge
}

func (c Config) keyDir() (string, error) {
	if c.KeyDir == "" && store.IsURL(c.Dir) {
		return "", errorf(ErrNoKey, "the signing key stays outside the database: name a folder for it")
	}
	return cmp.Or(c.KeyDir, c.Dir), nil
}

// Gate is a handle on a store. It is safe for concurrent use.
type Gate struct {
	config     Config
	store      *store.Store
	key        *trail.Key
	policy     atomic.Pointer[policy.Policy] // the last one parsed
	precedents signals.Memo

	admissions batcher[*admission]
	smallReads batcher[func(*store.Tx)]
}

// Open opens an existing store. If there is none, the error is [store.ErrNoStore].
func Open(config Config) (*Gate, error) {
	keyDir, err := config.keyDir()
	if err != nil {
		return nil, err
	}
	s, err := store.Open(config.Dir)
	if err != nil {
		return nil, err
	}
	key, err := trail.LoadKey(keyDir)
	if err != nil {
		s.Close()
		return nil, err
	}
	return &Gate{config: config, store: s, key: key}, nil
}

func (g *Gate) keyDir() string { return cmp.Or(g.config.KeyDir, g.config.Dir) }

// Close ends the connections to a database. A store in a folder holds nothing open.
func (g *Gate) Close() { g.store.Close() }

// Setup describes a new store.
type Setup struct {
	Lead store.Name
	Demo bool
	// Reset replaces the store that is there, which must be a demo store.
	Reset bool
	// Fill runs before anyone else can see the store. If it fails, there is no store.
	Fill func(*Gate) error
}

// Create makes a store under the default policy. If there is one already, the error is [store.ErrExists].
func Create(config Config, setup Setup) (*Gate, error) {
	keyDir, err := config.keyDir()
	if err != nil {
		return nil, err
	}
	replace := setup.Reset && store.Exists(config.Dir)
	if replace {
		if err := checkDemo(config); err != nil {
			return nil, err
		}
	}
	var checkpoint []byte
	fill := func(s *store.Store) (err error) {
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
	}
	placed := func() error { return trail.Keep(keyDir, checkpoint) }
	if err := store.Create(config.Dir, store.Draft{Fill: fill, Replace: replace, Placed: placed}); err != nil {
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
	defer g.Close()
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
