package store

import (
	"iter"
	"maps"
	"slices"
)

// rows is all that the typed tables need from a database.
type rows interface {
	Get(table string, key []byte) []byte
	// Put removes the row if value is nil.
	Put(table string, key, value []byte, appendOnly bool) error
	// Scan yields the rows with from <= key < to.
	Scan(table string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte]
	OnCommit(fn func())
}

// Tx is a transaction. Its first failure sticks: a read that fails finds nothing, and View or Update then returns that
// failure and commits nothing, so callers need not check each step.
type Tx struct {
	rows rows
	err  error
}

// Fail makes the transaction fail with err, if err is not nil.
func (tx *Tx) Fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// Err is the transaction's first failure.
func (tx *Tx) Err() error { return tx.err }

// OnCommit runs fn after the commit and before the next writer starts.
func (tx *Tx) OnCommit(fn func()) { tx.rows.OnCommit(fn) }

// Scratch returns a transaction on empty tables in memory, for replaying the trail.
func Scratch() *Tx { return &Tx{rows: memory{}} }

type memory map[string]map[string][]byte

func (m memory) OnCommit(func()) {}

func (m memory) Get(table string, key []byte) []byte { return m[table][string(key)] }

func (m memory) Put(table string, key, value []byte, _ bool) error {
	if m[table] == nil {
		m[table] = map[string][]byte{}
	}
	if value == nil {
		delete(m[table], string(key))
	} else {
		m[table][string(key)] = value
	}
	return nil
}

func (m memory) Scan(table string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		keys := slices.Sorted(maps.Keys(m[table]))
		if backward {
			slices.Reverse(keys)
		}
		for _, key := range keys {
			if key >= string(from) && key < string(to) && !yield([]byte(key), m[table][key]) {
				return
			}
		}
	}
}
