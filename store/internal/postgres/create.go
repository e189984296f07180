package postgres

import (
	"cmp"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"countersign/store/internal/bolt"
	"countersign/store/internal/kv"

	"github.com/jackc/pgx/v5"
)

// Exists says whether the database has a store, or can't be asked, which opening it then reports.
func (db *DB) Exists() bool {
	var found bool
	if err := db.ask("SELECT to_regclass('head') IS NOT NULL", nil, &found); err != nil || !found {
		return err != nil
	}
	return db.ask("SELECT EXISTS (SELECT FROM meta)", nil, &found) != nil || found
}

// Create fills a draft in a temporary file, and then loads it in one transaction.
func (db *DB) Create(fill func(draft *bolt.File) error, swap kv.Swap) error {
	var encoding string
	switch err := db.ask("SHOW server_encoding", nil, &encoding); {
	case err != nil:
		return err
	case !swap.Replace && db.Exists():
		return kv.ErrExists
	case encoding != "UTF8" && encoding != "SQL_ASCII" && !db.Exists(): // the second takes any bytes
		return fmt.Errorf("the database's encoding is %s, which can't hold every customer's text: "+
			"make one with CREATE DATABASE name ENCODING 'UTF8' TEMPLATE template0", encoding)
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
		_, err := t.conn.CopyFrom(t.db.life, identifier(name), []string{"key", "value"}, pgx.CopyFromFunc(func() ([]any, error) {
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
