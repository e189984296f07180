package store_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"countersign/store"
)

var empty = store.Draft{Fill: func(*store.Store) error { return nil }}

func create(t *testing.T) (*store.Store, string) {
	t.Helper()
	dir := t.TempDir()
	must(t, store.Create(dir, empty))
	s, err := store.Open(dir)
	must(t, err)
	return s, dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func update(t *testing.T, s *store.Store, fn func(*store.Tx)) {
	t.Helper()
	must(t, s.Update(func(tx *store.Tx) error { fn(tx); return nil }))
}

func TestListsPageInCountingOrderWithinTheirGroup(t *testing.T) {
	s, _ := create(t)
	fill := func(tx *store.Tx) {
		for _, id := range []store.ActionID{"H-10", "H-9", "H-100", "H-1"} {
			store.Requests.Of("1").Put(tx, id, id)
		}
		store.Requests.Of("").Put(tx, "H-2", "H-2")
		store.Requests.Of("10").Put(tx, "H-3", "H-3")
		mine := store.Requests.Of("1")
		for name, c := range map[string]struct{ got, want []store.ActionID }{
			"all":           {mine.List(tx, 0), []store.ActionID{"H-1", "H-9", "H-10", "H-100"}},
			"page":          {mine.After("H-1").List(tx, 2), []store.ActionID{"H-9", "H-10"}},
			"backward":      {mine.Backward().List(tx, 2), []store.ActionID{"H-100", "H-10"}},
			"backward page": {mine.Backward().After("H-10").List(tx, 0), []store.ActionID{"H-9", "H-1"}},
			"last group":    {store.Requests.Of("10").Backward().List(tx, 0), []store.ActionID{"H-3"}},
			"empty group":   {store.Requests.Of("2").Backward().List(tx, 0), nil},
		} {
			if !slices.Equal(c.got, c.want) {
				t.Errorf("%s: got %v, want %v", name, c.got, c.want)
			}
		}
	}
	update(t, s, fill)
	fill(store.Scratch())
}

func TestShopRowsShowOnlyOnceTheirBatchIsCommitted(t *testing.T) {
	s, _ := create(t)
	update(t, s, func(tx *store.Tx) {
		names := func() (all []string) {
			for _, plan := range store.Plans.All(tx) {
				all = append(all, plan.Name)
			}
			return all
		}
		store.Plans.Put(tx, "a", store.Plan{Name: "first"})
		if got := names(); got != nil {
			t.Errorf("staged rows show: %v", got)
		}
		store.Counters.Of(store.CountIssued).Put(tx, store.IssuedBatches, 1)
		store.Plans.Put(tx, "a", store.Plan{Name: "second"})
		store.Plans.Put(tx, "b", store.Plan{Name: "new"})
		if plan, _ := store.Plans.Get(tx, "a"); plan.Name != "first" || len(names()) != 1 {
			t.Errorf("before the commit: %v", names())
		}
		store.Counters.Of(store.CountIssued).Put(tx, store.IssuedBatches, 2)
		if got := names(); !slices.Equal(got, []string{"second", "new"}) {
			t.Errorf("after the commit: %v", got)
		}
	})
}

func TestAFailedStepCommitsNothing(t *testing.T) {
	s, _ := create(t)
	broken := errors.New("broken")
	err := s.Update(func(tx *store.Tx) error {
		store.Parked.Put(tx, "H-1", "H-1")
		tx.Fail(broken)
		return nil
	})
	if !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	update(t, s, func(tx *store.Tx) {
		if _, ok := store.Parked.Get(tx, "H-1"); ok {
			t.Error("the write was kept")
		}
	})
}

func TestCreateLeavesNoStoreOnFailureAndNeverOverwrites(t *testing.T) {
	dir := t.TempDir()
	broken := errors.New("broken")
	if err := store.Create(dir, store.Draft{Fill: func(*store.Store) error { return broken }}); !errors.Is(err, broken) {
		t.Fatalf("got %v", err)
	}
	if _, err := store.Open(dir); !errors.Is(err, store.ErrNoStore) {
		t.Fatalf("got %v", err)
	}
	_, dir = create(t)
	if err := store.Create(dir, empty); !errors.Is(err, store.ErrExists) {
		t.Fatalf("got %v", err)
	}
}

func TestWaitSeesAnotherHandlesWrite(t *testing.T) {
	s, dir := create(t)
	seen, err := s.Wait(t.Context(), store.Revision{})
	must(t, err)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Wait(cancelled, seen); !errors.Is(err, context.Canceled) {
		t.Fatalf("with no write: %v", err)
	}
	other, err := store.Open(dir)
	must(t, err)
	update(t, other, func(tx *store.Tx) { store.Parked.Put(tx, "H-1", "H-1") })
	if now, err := s.Wait(t.Context(), seen); err != nil || now == seen {
		t.Fatalf("after a write: %v", err)
	}
}

func TestUnusableFilesAreNamedAndLeftAlone(t *testing.T) {
	rewrite := func(fn func(*bbolt.Tx) error) func(string) error {
		return func(path string) error {
			db, err := bbolt.Open(path, 0o600, nil)
			must(t, err)
			return errors.Join(db.Update(fn), db.Close())
		}
	}
	for want, spoil := range map[string]func(path string) error{
		"it is empty":     func(path string) error { return os.Truncate(path, 0) },
		"it is cut short": func(path string) error { return os.Truncate(path, 4*int64(os.Getpagesize())) },
		"is not a store":  func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("x", 1<<17)), 0o600) },
		"another program": rewrite(func(tx *bbolt.Tx) error { return tx.DeleteBucket([]byte("meta")) }),
		"upgrade the console": rewrite(func(tx *bbolt.Tx) error {
			return tx.Bucket([]byte("meta")).Put([]byte("\x00\x06format"), []byte("99"))
		}),
	} {
		_, dir := create(t)
		path := filepath.Join(dir, "console.db")
		must(t, spoil(path))
		before, _ := os.ReadFile(path)
		if _, err := store.Open(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
		if after, _ := os.ReadFile(path); !slices.Equal(before, after) {
			t.Errorf("%s: the file was changed", want)
		}
	}
}
