package store

import "bytes"

// Change is an imported row before and after some import batches. Before is nil if the row is new.
type Change[T any] struct{ Before, After *T }

// Batches picks the rows that some imports wrote.
type Batches struct {
	// The batches are those after Since, up to and including Until.
	Since, Until int64
	// Of, if it is set, keeps only the rows with this group or id.
	Of string
	// After is where an earlier read stopped.
	After []byte
	// Limit is the most rows to look at, changed or not. With 0 it looks at all.
	Limit int
}

// Changes is [Table.Changes] for every group.
func (g Groups[G, K, T]) Changes(tx *Tx, b Batches) (changes []Change[T], stopped []byte) {
	return g.table.Changes(tx, b)
}

// Changes lists the rows of an imported table that some batches wrote, and returns where it stopped, or nil at the end.
// Later imports make no difference to either.
func (t Table[K, T]) Changes(tx *Tx, b Batches) (changes []Change[T], stopped []byte) {
	var from, id, before, after []byte
	if b.Of != "" {
		from = appendPart(nil, b.Of)
	}
	to := beyond(from)
	if b.After != nil {
		from = beyond(b.After)
	}
	decoded := func(value []byte) *T {
		if value == nil {
			return nil
		}
		row, _ := t.decode(tx, id, value) // tx has the failure
		return &row
	}
	finish := func() {
		if after != nil {
			changes = append(changes, Change[T]{decoded(before), decoded(after)})
		}
		before, after = nil, nil
	}
	seen := 0
	for key, value := range tx.rows.Scan(t.shelf.Name, from, to, false) {
		next, batch := splitBatch(key)
		if batch > b.Until {
			continue
		}
		if !bytes.Equal(next, id) {
			finish()
			if seen++; b.Limit > 0 && seen > b.Limit {
				return changes, bytes.Clone(id)
			}
			id = next
		}
		if batch > b.Since { // a row's versions come in the order of their batches
			after = value
		} else {
			before = value
		}
	}
	finish()
	return changes, nil
}
