package store

import "countersign/store/internal/spill"

// recentRows is how many rows a replay keeps decoded. An action's events come close together, so most are encoded once.
const recentRows = 20_000

// Replay is empty books that a trail can be applied to, and then compared with the stored ones. It needs little memory
// however long the trail is.
type Replay struct {
	tx     *Tx
	tables *spill.Tables
}

// NewReplay makes one. It must be closed.
func NewReplay() *Replay {
	tables := spill.New(Requests.Shelf().Name)
	return &Replay{tables: tables, tx: &Tx{rows: tables, recent: map[rowName]recentRow{}}}
}

// Close removes its temporary file.
func (r *Replay) Close() { r.tables.Close() }

// Err is a failure to use that file.
func (r *Replay) Err() error { return r.tables.Err() }

// Tx reads and writes the replayed books. Of their tables, only Requests can be listed.
func (r *Replay) Tx() *Tx {
	if len(r.tx.recent) > recentRows {
		r.tx.settle()
	}
	return r.tx
}

// Match says whether the replay has this stored row.
func (r *Replay) Match(shelf Shelf, key, value []byte) bool {
	r.tx.settle()
	return r.tables.Match(shelf.Name, key, value)
}

// Unmatched lists the keys of the replay's rows that Match has not been shown.
func (r *Replay) Unmatched(shelf Shelf) [][]byte {
	r.tx.settle()
	return r.tables.Unmatched(shelf.Name)
}

type rowName struct{ table, key string }

// recentRow is a row that a replay has written, and not yet encoded. It is nil for one that was removed.
type recentRow any

// settle encodes the recent rows.
func (tx *Tx) settle() {
	if len(tx.recent) == 0 {
		return
	}
	for name, row := range tx.recent {
		var value []byte
		if row != nil {
			value = tx.encode(row)
		}
		tx.Fail(tx.rows.Put(name.table, []byte(name.key), value, false))
	}
	clear(tx.recent)
}
