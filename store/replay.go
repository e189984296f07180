package store

import (
	"sync"

	"countersign/store/internal/kv"
	"countersign/store/internal/spill"
)

// recentRows is how many rows a replay keeps decoded. An action's events come close together, so most are encoded once.
const recentRows = 10_000

// Replay is empty books that a trail can be applied to, and then compared with the stored ones. It needs little memory
// however long the trail is.
type Replay struct {
	tx     *Tx
	tables *spill.Tables
}

// NewReplay makes one. It must be closed.
func NewReplay() *Replay {
	tables := spill.New(Requests.Shelf().Name)
	return &Replay{tables: tables, tx: &Tx{rows: tables, recent: &recent{rows: rowSet{}, leaving: rowSet{}}}}
}

// Close removes its temporary file.
func (r *Replay) Close() {
	r.tx.flush()
	r.tables.Close()
}

// Err is a failure to use that file.
func (r *Replay) Err() error { return r.tables.Err() }

// Tx reads and writes the replayed books. Of their tables, only Requests can be listed.
func (r *Replay) Tx() *Tx {
	if len(r.tx.recent.rows) > recentRows {
		r.tx.recent.handOver(r.tx.rows)
	}
	return r.tx
}

// Match says whether the replay has this stored row.
func (r *Replay) Match(shelf Shelf, key, value []byte) bool {
	r.tx.flush()
	return r.tables.Match(shelf.Name, key, value)
}

// Unmatched lists the keys of the replay's rows that Match has not been shown.
func (r *Replay) Unmatched(shelf Shelf) [][]byte {
	r.tx.flush()
	return r.tables.Unmatched(shelf.Name)
}

type rowName struct{ table, key string }

// rowSet has decoded rows of any table, and nil for one that was removed.
type rowSet map[rowName]any

// recent is the rows that a replay has written and not yet stored. Storing them costs more than replaying, so another
// core does it.
type recent struct {
	// leaving is being stored, and must not be changed.
	rows, leaving rowSet
	storing       sync.WaitGroup
}

func (r *recent) handOver(to kv.Tx) {
	r.storing.Wait()
	clear(r.leaving)
	r.rows, r.leaving = r.leaving, r.rows
	r.storing.Go(func() {
		for name, row := range r.leaving {
			value, _ := encode(row)                                      // it was decoded from a record, so it encodes
			_ = to.Put(name.table, []byte(name.key), value, kv.Anywhere) // Replay.Err has a failure
		}
	})
}

// flush stores the recent rows, and returns once they all are.
func (tx *Tx) flush() {
	if r := tx.recent; r != nil && len(r.rows)+len(r.leaving) > 0 {
		r.handOver(tx.rows)
		r.storing.Wait()
		clear(r.leaving)
	}
}
