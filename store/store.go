package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"countersign/store/internal/bolt"
	"countersign/store/internal/disk"
	"countersign/store/internal/kv"
	"countersign/store/internal/postgres"
)

// Format is the version of the records that this build reads and writes.
const Format = 2

const fileName = "console.db"

var meta = newTable[string, int]("meta")

// database is a file or a PostgreSQL database: one writer at a time that commits all or nothing, and read snapshots.
type database interface {
	Exists() bool
	// Prepare readies a database that exists for use.
	Prepare() error
	Create(fill func(draft *bolt.File) error, swap kv.Swap) error
	Transact(write bool, fn func(kv.Tx) error) error
	Snapshot(fn func(kv.Tx) error) error
	Revision() (kv.Revision, error)
	Changed() (wake <-chan struct{}, poll time.Duration)
	Exclusive(ctx context.Context, job string) (release func(), err error)
	Halt(why string) error
	Halted() (string, error)
	Scrub(tables []string) error
	Close()
}

// Store is a handle on a store. It is safe for concurrent use.
type Store struct{ db database }

// IsURL says whether a store's place is a database's URL, and not a folder.
func IsURL(place string) bool { return strings.Contains(place, "://") }

// Where is a store's place as it can be shown: a URL loses its password and settings.
func Where(place string) string {
	if !IsURL(place) {
		return place
	}
	parsed, err := url.Parse(place)
	if err != nil || strings.Contains(parsed.Path+parsed.Fragment, "@") { // an unescaped password has spilt over
		return "the database"
	}
	return parsed.Scheme + "://" + parsed.Host + parsed.Path
}

// Warnings says what is unsafe about the way in which a store's place is named. It connects to nothing.
func Warnings(place string) []string {
	if IsURL(place) && postgres.MayBeInClear(place) {
		return []string{"the database is on another host and its URL has no sslmode, so customers' text may cross the network " +
			"unencrypted: add ?sslmode=verify-full, or ?sslmode=disable if the network is private"}
	}
	return nil
}

// ReplaceFile writes a private file beside a store or its key, all at once. With flush it survives a crash. A file that
// root writes goes to whoever had the old one, or else the folder.
func ReplaceFile(path string, data []byte, flush bool) error { return disk.Replace(path, data, flush) }

func at(place string) (database, error) {
	switch scheme, _, isURL := strings.Cut(place, "://"); {
	case !isURL:
		return &bolt.File{Path: filepath.Join(place, fileName)}, nil
	case scheme != "postgres" && scheme != "postgresql":
		return nil, errors.New("a store is in a folder or at a postgres:// URL: name one of those")
	}
	tables := slices.Clone(derivedTables)
	for _, shelf := range shelves {
		tables = append(tables, shelf.Name)
	}
	return postgres.New(place, tables)
}

// Exists says whether there is a store in a folder or at a URL, sound or not. If it can't tell, it says that there is,
// and Open gives the cause.
func Exists(place string) bool {
	db, err := at(place)
	if err != nil {
		return true
	}
	defer db.Close()
	return db.Exists()
}

// Open opens the store in a folder or at a postgres:// URL.
func Open(place string) (*Store, error) {
	db, err := at(place)
	if err != nil {
		return nil, err
	}
	s := &Store{db}
	if err := s.check(Where(place)); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Store) check(where string) error {
	if !s.db.Exists() {
		return fmt.Errorf("%w in %s", ErrNoStore, where)
	}
	if err := s.db.Prepare(); err != nil {
		return err
	}
	return s.View(func(tx *Tx) error {
		switch format, ok := meta.Get(tx, "format"); {
		case !ok:
			return fmt.Errorf("%s has another program's database, or a damaged store: name a different folder, or run `console restore`", where)
		case format > Format:
			return kv.Errorf(ErrNewer, "the store in %s has format %d and this console reads up to %d: upgrade the console", where, format, Format)
		}
		return nil
	})
}

// Close ends a database's connections. A store in a folder holds nothing open.
func (s *Store) Close() { s.db.Close() }

// Draft says how a store is built where nobody sees it, and then put in place. Only Fill is needed.
type Draft struct {
	Fill func(*Store) error
	// Replace allows that there is a store already.
	Replace bool
	// The rest run in turn while other writers wait. Look reads the store that is there, if it can be read. Finish may
	// still write to the draft, and name a file in which to keep the old store. Placed runs once the draft is the store.
	Look   func(old *Tx)
	Finish func(*Store) (keepAs string, err error)
	Placed func() error
}

// Create builds a store and puts it in place only once that has succeeded, so that no other process sees half of one.
func Create(place string, d Draft) error {
	db, err := at(place)
	if err != nil {
		return err
	}
	defer db.Close()
	draft := &Store{}
	swap := kv.Swap{Replace: d.Replace, Look: func(kv.Tx) {}, Finish: func() (string, error) { return "", nil }, Placed: d.Placed}
	if d.Look != nil {
		swap.Look = func(old kv.Tx) { d.Look(&Tx{rows: old}) }
	}
	if d.Finish != nil {
		swap.Finish = func() (string, error) { return d.Finish(draft) }
	}
	if d.Placed == nil {
		swap.Placed = func() error { return nil }
	}
	err = db.Create(func(file *bolt.File) error {
		draft.db = file
		if err := draft.Update(func(tx *Tx) error { meta.Put(tx, "format", Format); return nil }); err != nil {
			return err
		}
		return d.Fill(draft)
	}, swap)
	if errors.Is(err, ErrExists) {
		return fmt.Errorf("%w in %s", err, Where(place))
	}
	return err
}

// View runs fn on a snapshot. Writers may wait for it, so a long read goes in chunks.
func (s *Store) View(fn func(*Tx) error) error { return s.db.Transact(false, typed(fn)) }

// Update runs fn as the only writer, and commits all of its writes or none.
func (s *Store) Update(fn func(*Tx) error) error { return s.db.Transact(true, typed(fn)) }

// Snapshot is View for reading everything at once. It takes longer to start, and writers carry on.
func (s *Store) Snapshot(fn func(*Tx) error) error { return s.db.Snapshot(typed(fn)) }

func typed(fn func(*Tx) error) func(kv.Tx) error {
	return func(rows kv.Tx) error {
		tx := &Tx{rows: rows}
		err := fn(tx)
		return cmp.Or(tx.err, err)
	}
}

// Revision stands for the store's contents at one moment. The zero value differs from all of them.
type Revision struct{ db kv.Revision }

// Wait returns the store's revision as soon as it differs from seen.
func (s *Store) Wait(ctx context.Context, seen Revision) (Revision, error) {
	for {
		wake, poll := s.db.Changed()
		if now, err := s.db.Revision(); err != nil || now != seen.db {
			return Revision{now}, err
		}
		select {
		case <-ctx.Done():
			return seen, ctx.Err()
		case <-wake:
		case <-time.After(poll):
		}
	}
}

// Exclusive waits until no other process does the named job, for work that spans transactions.
func (s *Store) Exclusive(ctx context.Context, job string) (release func(), err error) {
	return s.db.Exclusive(ctx, job)
}

// Halt makes every process refuse to write, giving the first line of why. With no reason, it allows writing again.
func (s *Store) Halt(why string) error { return s.db.Halt(why) }

// Halted is the reason that was given to Halt, or "".
func (s *Store) Halted() (string, error) { return s.db.Halted() }

// Scrub removes from the database's own files the personal text that has been deleted. It fails unless that is gone.
func (s *Store) Scrub() error {
	return s.db.Scrub(append([]string{Sides.Shelf().Name, Threads.Shelf().Name, Messages.Shelf().Name}, derivedTables...))
}
