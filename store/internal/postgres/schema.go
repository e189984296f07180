package postgres

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"countersign/store/internal/bolt"
	"countersign/store/internal/kv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/tern/v2/migrate"
)

// A released migration is never edited: a change is the next file.
//
//go:embed migrations/*.sql
var migrations embed.FS

// Exists says whether the database has a store, or can't be asked, which opening it then reports.
func (db *DB) Exists() bool {
	var found bool
	if err := db.ask("SELECT to_regclass('head') IS NOT NULL", nil, &found); err != nil || !found {
		return err != nil
	}
	return db.ask("SELECT EXISTS (SELECT FROM meta)", nil, &found) != nil || found
}

// Upgrade brings the tables of an existing store up to this build's. If they are, it needs no right to change them.
func (db *DB) Upgrade() error {
	var version int
	if err := db.ask("SELECT version FROM schema_version", nil, &version); err != nil {
		return err
	}
	if known, _ := migrations.ReadDir("migrations"); version == len(known) {
		return nil
	}
	return db.migrate()
}

func (db *DB) migrate() error {
	conn, err := db.connect(db.life)
	if err != nil {
		return err
	}
	defer conn.Close(db.life)
	// Two hosts may start at once. And making a schema takes a right that using one doesn't.
	if _, err := conn.Exec(db.life, `SELECT pg_advisory_lock(hashtext('countersign'), 0);
		DO $$ BEGIN IF current_schema() IS NULL THEN CREATE SCHEMA countersign; END IF; END $$`); err != nil {
		return failed(err)
	}
	migrator, err := migrate.NewMigrator(db.life, conn, "schema_version")
	if err != nil {
		return failed(err)
	}
	files, _ := fs.Sub(migrations, "migrations") // the name is valid
	if err := migrator.LoadMigrations(files); err != nil {
		return err
	}
	if version, err := migrator.GetCurrentVersion(db.life); err == nil && int(version) > len(migrator.Migrations) {
		return fmt.Errorf("the database's tables have version %d and this console knows up to %d: upgrade the console",
			version, len(migrator.Migrations))
	}
	return failed(migrator.Migrate(db.life))
}

// Create fills a draft in a temporary file, and then loads it in one transaction.
func (db *DB) Create(fill func(draft *bolt.File) error, swap kv.Swap) error {
	if err := db.ask("SELECT true", nil, new(bool)); err != nil {
		return err
	} else if !swap.Replace && db.Exists() {
		return kv.ErrExists
	}
	dir, err := os.MkdirTemp("", "countersign-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	draft, err := bolt.NewDraft(filepath.Join(dir, "draft.db"))
	if err != nil {
		return err
	}
	if err := fill(draft); err != nil {
		return err
	}
	if err := db.migrate(); err != nil {
		return err
	}
	return db.swap(draft, swap)
}

func (db *DB) swap(draft *bolt.File, swap kv.Swap) error {
	t := db.newTx(append(slices.Clone(writing), unhurried, "LOCK TABLE head"))
	defer t.end()
	var exists bool
	t.send(func(batch *pgx.Batch) {
		batch.Queue("SELECT EXISTS (SELECT FROM meta)").QueryRow(func(row pgx.Row) error { return row.Scan(&exists) })
	})
	if exists && !swap.Replace {
		return kv.ErrExists
	}
	if swap.Look(t); t.err != nil {
		return t.err
	}
	keepAs, err := swap.Finish()
	if err == nil && exists && keepAs != "" {
		err = t.save(keepAs)
	}
	if err != nil {
		return err
	}
	if err := draft.Transact(false, func(from kv.Tx) error { return failed(t.load(from)) }); err != nil {
		return err
	}
	return swap.Placed()
}

// save copies every row to a store's file.
func (t *tx) save(path string) error {
	file, err := bolt.NewDraft(path)
	if err != nil {
		return err
	}
	for _, name := range t.db.tables {
		for from, more := []byte(nil), true; more && err == nil; {
			err = file.Transact(true, func(to kv.Tx) error {
				n := 0
				for key, value := range t.Scan(name, from, kv.End, false) {
					if more = n == lastPage; more {
						from = key
						return nil
					}
					if err := to.Put(name, key, value, kv.AppendOnly); err != nil {
						return err
					}
					n++
				}
				more = false
				return t.err
			})
		}
	}
	return cmp.Or(err, file.Flush())
}

// load replaces every row, and commits.
func (t *tx) load(from kv.Tx) error {
	var names []string
	for _, name := range t.db.tables {
		names = append(names, quoted(name))
	}
	if _, err := t.conn.Exec(t.db.life, "UPDATE head SET halted = ''; TRUNCATE "+strings.Join(names, ", ")); err != nil {
		return err
	}
	for _, name := range t.db.tables {
		next, stop := iter.Pull2(from.Scan(name, nil, kv.End, false))
		_, err := t.conn.CopyFrom(t.db.life, pgx.Identifier{name}, []string{"key", "value"}, pgx.CopyFromFunc(func() ([]any, error) {
			if key, value, ok := next(); ok {
				return []any{key, value}, nil
			}
			return nil, nil
		}))
		if stop(); err != nil {
			return err
		}
	}
	var batch pgx.Batch
	queueCommit(&batch)
	return t.conn.SendBatch(t.db.life, &batch).Close() // checking the references of a large store takes its time
}
