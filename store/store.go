package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"countersign/store/internal/bolt"
)

// Format is the version of the records that this build reads and writes.
const Format = 1

const (
	fileName     = "console.db"
	pollInterval = 200 * time.Millisecond
)

// What Open and Create find in a folder.
var (
	ErrNoStore = errors.New("there is no store")
	ErrExists  = errors.New("there is already a store")
)

var meta = newTable[string, int]("meta")

// Store is a handle on a store. It holds nothing open, so it needs no closing, and is safe for concurrent use.
type Store struct {
	dir  string
	file *bolt.File
}

func at(dir, name string) *Store {
	path := filepath.Join(dir, name)
	return &Store{dir: dir, file: &bolt.File{Path: path, Lock: path + ".lock"}}
}

// Exists says whether dir holds a store's file, sound or not.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, fileName))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open opens the store in dir.
func Open(dir string) (*Store, error) {
	if !Exists(dir) {
		return nil, fmt.Errorf("%w in %s", ErrNoStore, dir)
	}
	s := at(dir, fileName)
	return s, s.View(func(tx *Tx) error {
		switch format, ok := meta.Get(tx, "format"); {
		case !ok:
			return fmt.Errorf("%s is another program's database: name a different folder", s.file.Path)
		case format > Format:
			return fmt.Errorf("the store in %s has format %d and this console reads up to %d: upgrade the console",
				dir, format, Format)
		}
		return nil
	})
}

// Create builds a store under a temporary name and moves it into dir only once fill has succeeded, so that no other
// process sees half a store. It fails with ErrExists unless replace is set. Then placed runs, before any other
// transaction can.
func Create(dir string, replace bool, fill func(*Store) error, placed func() error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("can't make the store's folder: %w", err)
	}
	final, draft := at(dir, fileName), at(dir, fileName+".new")
	release, err := final.Exclusive(context.Background(), "create")
	if err != nil {
		return err
	}
	defer release()
	if !replace && Exists(dir) {
		return fmt.Errorf("%w in %s", ErrExists, dir)
	}

	discard := func() { _, _ = os.Remove(draft.file.Path), os.Remove(draft.file.Lock) }
	discard()
	defer discard()
	if err := draft.build(fill); err != nil {
		return err
	}
	unlock, err := bolt.Lock(context.Background(), final.file.Lock, false)
	if err != nil {
		return err
	}
	defer unlock()
	if err := os.Rename(draft.file.Path, final.file.Path); err != nil {
		return err
	}
	return placed()
}

func (s *Store) build(fill func(*Store) error) error {
	s.file.Draft = true
	if err := s.file.Create(); err != nil {
		return fmt.Errorf("can't make the store: %w", err)
	}
	if err := s.Update(func(tx *Tx) error { meta.Put(tx, "format", Format); return nil }); err != nil {
		return err
	}
	if err := fill(s); err != nil {
		return err
	}
	return s.file.Flush()
}

// View runs fn on a snapshot. Writers wait for it, so a long read goes in chunks.
func (s *Store) View(fn func(*Tx) error) error { return s.transact(false, fn) }

// Update runs fn as the only writer, and commits all of its writes or none.
func (s *Store) Update(fn func(*Tx) error) error { return s.transact(true, fn) }

func (s *Store) transact(write bool, fn func(*Tx) error) error {
	return s.file.Transact(write, func(inner *bolt.Tx) error {
		tx := &Tx{rows: inner}
		err := fn(tx)
		if tx.err != nil {
			return tx.err
		}
		return err
	})
}

// Revision stands for the store's contents at one moment. The zero value differs from all of them.
type Revision struct{ file bolt.Revision }

// Wait returns the store's revision as soon as it differs from seen.
func (s *Store) Wait(ctx context.Context, seen Revision) (Revision, error) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		var now Revision
		err := s.file.Transact(false, func(tx *bolt.Tx) error { now.file = tx.Revision(); return nil })
		if err != nil || now != seen {
			return now, err
		}
		select {
		case <-ctx.Done():
			return seen, ctx.Err()
		case <-ticker.C:
		}
	}
}

// Exclusive waits until no other process does the named job, for work that spans transactions.
func (s *Store) Exclusive(ctx context.Context, job string) (release func(), err error) {
	return bolt.Lock(ctx, filepath.Join(s.dir, job+".lock"), false)
}
