package store

import (
	"cmp"
	"iter"

	"countersign/store/internal/kv"
)

// Derived is a table that can be made again from the others, such as an index. The trail doesn't vouch for it, and a
// backup leaves it out. Its keys are UTF-8, and sort as text.
type Derived[T any] struct{ table Table[string, T] }

var derivedTables []string

// NewDerived declares one. It must be called while the program starts, before a store is opened.
func NewDerived[T any](name string) Derived[T] {
	derivedTables = append(derivedTables, name)
	return Derived[T]{Table[string, T]{shelf: Shelf{Name: name}}}
}

// Get returns a row, and whether there is one.
func (d Derived[T]) Get(tx *Tx, key string) (row T, ok bool) {
	value := tx.rows.Get(d.table.shelf.Name, []byte(key))
	if value == nil {
		return row, false
	}
	return d.table.decode(tx, nil, value)
}

// Put stores a row.
func (d Derived[T]) Put(tx *Tx, key string, row T) {
	value, err := encode(row)
	tx.Fail(cmp.Or(err, tx.rows.Put(d.table.shelf.Name, []byte(key), value, kv.AtEnd)))
}

// Delete removes a row if there is one.
func (d Derived[T]) Delete(tx *Tx, key string) { d.table.shelf.Delete(tx, []byte(key)) }

// Keys yields every key, in order. The table must not be written while it does.
func (d Derived[T]) Keys(tx *Tx) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range tx.rows.Scan(d.table.shelf.Name, nil, kv.End, false) {
			if !yield(string(key)) {
				return
			}
		}
	}
}

// Forward yields the rows whose keys start with prefix, from prefix+from on.
func (d Derived[T]) Forward(tx *Tx, prefix, from string) iter.Seq2[string, T] {
	return d.scan(tx, []byte(prefix+from), beyond([]byte(prefix)), false)
}

// Backward yields the rows whose keys start with prefix, from the last.
func (d Derived[T]) Backward(tx *Tx, prefix string) iter.Seq2[string, T] {
	return d.scan(tx, []byte(prefix), beyond([]byte(prefix)), true)
}

func (d Derived[T]) scan(tx *Tx, from, to []byte, backward bool) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for key, value := range tx.rows.Scan(d.table.shelf.Name, from, to, backward) {
			if row, ok := d.table.decode(tx, nil, value); !ok || !yield(string(key), row) {
				return
			}
		}
	}
}

// Overlay returns a transaction that reads what tx does, and keeps its own writes in memory. Its failures are tx's.
func (tx *Tx) Overlay() *Tx { return &Tx{rows: kv.Layer{}.Over(tx.rows), under: tx} }

// Overlay returns a handle that reads what s does, and keeps its own writes in memory, for a store that can't be
// written. A failed Update isn't undone, and the handle isn't safe for concurrent use.
func (s *Store) Overlay() *Store { return &Store{overlay{s.db, kv.Layer{}}} }

type overlay struct {
	database
	layer kv.Layer
}

func (o overlay) Transact(_ bool, fn func(kv.Tx) error) error {
	return o.database.Transact(false, func(rows kv.Tx) error { return fn(o.layer.Over(rows)) })
}
