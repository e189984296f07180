package store

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"strings"

	"countersign/store/internal/kv"
)

// Table is an ordered set of rows of one type. Its methods that return a Table narrow a copy.
type Table[K ~string, T any] struct {
	shelf    Shelf
	prefix   []byte
	after    []byte
	through  []byte
	backward bool
}

// Groups is a table that is read one group at a time, such as one customer's invoices.
type Groups[G, K ~string, T any] struct{ table Table[K, T] }

func newTable[K ~string, T any](name string) Table[K, T] {
	return shelved[K, T](Shelf{Name: name})
}

func shelved[K ~string, T any](shelf Shelf) Table[K, T] {
	shelves = append(shelves, shelf)
	return Table[K, T]{shelf: shelf}
}

// sequential is for a table whose new keys mostly come after its others.
func (t Table[K, T]) sequential() Table[K, T] {
	t.shelf.growth = kv.AtEnd
	return t
}

// Shelf is all of the groups as bytes.
func (g Groups[G, K, T]) Shelf() Shelf { return g.table.shelf }

// Clear removes every row of a table that isn't imported.
func (t Table[K, T]) Clear(tx *Tx) {
	var keys [][]byte
	for key := range t.Raw(tx) {
		keys = append(keys, bytes.Clone(key))
	}
	for _, key := range keys {
		t.shelf.Delete(tx, key)
	}
}

// Of is the table of one group. No key reaches outside it.
func (g Groups[G, K, T]) Of(group G) Table[K, T] {
	g.table.prefix = appendPart(nil, string(group))
	return g.table
}

// Get returns a row, and whether there is one.
func (t Table[K, T]) Get(tx *Tx, id K) (row T, ok bool) {
	key := appendPart(t.prefix, string(id))
	if t.shelf.imported {
		for _, value := range newest(tx, tx.rows.Scan(t.shelf.Name, key, beyond(key), false)) {
			return t.decode(tx, key, value)
		}
		return row, false
	}
	var value []byte
	if tx.recent == nil {
		value = tx.rows.Get(t.shelf.Name, key)
	} else if recent, written := tx.recent.rows[rowName{t.shelf.Name, string(key)}]; written {
		row, ok = recent.(T)
		return row, ok
	} else if leaving, written := tx.recent.leaving[rowName{t.shelf.Name, string(key)}]; written {
		value, _ = encode(leaving) // for a copy that the caller may change
	} else {
		value = tx.rows.Get(t.shelf.Name, key)
	}
	if value == nil {
		return row, false
	}
	return t.decode(tx, key, value)
}

// Put stores a row. A shop row is only staged: it shows once the next import batch is committed.
func (t Table[K, T]) Put(tx *Tx, id K, row T) {
	key := appendPart(t.prefix, string(id))
	if t.shelf.imported {
		key = appendPart(key, string(Num(committedBatch(tx)+1)))
	}
	if tx.recent != nil {
		tx.recent.rows[rowName{t.shelf.Name, string(key)}] = row
		return
	}
	value, err := encode(row)
	tx.Fail(cmp.Or(err, tx.rows.Put(t.shelf.Name, key, value, t.shelf.growth)))
}

// Delete removes a row if there is one.
func (t Table[K, T]) Delete(tx *Tx, id K) {
	t.shelf.Delete(tx, appendPart(t.prefix, string(id)))
}

// After starts All just past id, to read the next page. An empty id starts at the beginning.
func (t Table[K, T]) After(id K) Table[K, T] {
	if id != "" {
		t.after = appendPart(t.prefix, string(id))
	}
	return t
}

// Through ends a forward read at id.
func (t Table[K, T]) Through(id K) Table[K, T] {
	t.through = appendPart(t.prefix, string(id))
	return t
}

// Backward makes All start from the last key.
func (t Table[K, T]) Backward() Table[K, T] {
	t.backward = true
	return t
}

// Raw yields each row's key and bytes, which are valid until tx ends. An imported row comes once for each version.
func (t Table[K, T]) Raw(tx *Tx) iter.Seq2[[]byte, []byte] {
	from, to := t.prefix, beyond(t.prefix)
	if t.through != nil {
		to = beyond(t.through)
	}
	if t.after != nil && t.backward {
		to = t.after
	} else if t.after != nil {
		from = beyond(t.after)
	}
	tx.flush()
	return tx.rows.Scan(t.shelf.Name, from, to, t.backward)
}

// All yields the rows in key order. The table must not be written while it does.
func (t Table[K, T]) All(tx *Tx) iter.Seq2[K, T] {
	found := t.Raw(tx)
	if t.shelf.imported {
		found = newest(tx, found)
	}
	return func(yield func(K, T) bool) {
		for key, value := range found {
			row, ok := t.decode(tx, key, value)
			if !ok || !yield(K(strings.Join(splitKey(key[len(t.prefix):]), "")), row) {
				return
			}
		}
	}
}

// Starting yields up to limit rows whose ids go on from start by at most 32 bytes, the shortest first.
func (t Table[K, T]) Starting(tx *Tx, start K, limit int) iter.Seq2[K, T] {
	return func(yield func(K, T) bool) {
		// Keys sort by length first, so each length is a range of its own.
		for more, found := 1, 0; more <= 32 && found < limit; more++ {
			for id, row := range t.After(start + K(strings.Repeat("\x00", more))).Through(start + K(strings.Repeat("\xff", more))).All(tx) {
				if found++; !yield(id, row) || found == limit {
					return
				}
			}
		}
	}
}

// List returns up to limit rows in key order, or all of them if limit is 0.
func (t Table[K, T]) List(tx *Tx, limit int) []T {
	var list []T
	for _, row := range t.All(tx) {
		if list = append(list, row); len(list) == limit {
			break
		}
	}
	return list
}

func (t Table[K, T]) decode(tx *Tx, key, value []byte) (row T, ok bool) {
	if raw, is := any(&row).(*[]byte); is {
		*raw = bytes.Clone(value)
	} else if err := unmarshal(value, &row); err != nil {
		tx.Fail(fmt.Errorf("%s is unreadable (%w): run `console audit verify`", t.shelf.Describe(key), err))
		return row, false
	}
	return row, true
}
