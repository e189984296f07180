package store

import "countersign/store/internal/kv"

// Prefetch lets code that reads one row at a time take few round trips to PostgreSQL. For a store in a folder it does
// nothing.
//
// It makes a dry run of reads, in which a row that hasn't been fetched is noted and not found. All the noted rows are then
// fetched in one round trip, and remembered until the transaction ends. The caller goes on to do the same reads for real:
//
//	names := func(tx *store.Tx) (names []string) { … } // for each of 50 ids: its action, and then that one's customer
//	tx.Prefetch(2, func(tx *store.Tx) { names(tx) })   // two round trips
//	result := names(tx)                                // none, where it would have taken 100
//
// [Prefetched] does both steps.
//
// depth is the longest chain of rows in which each gives the key of the next. Each dry run gets one link further, and they
// stop early once nothing is missing. A scan fetches only its first few rows this way.
//
// reads may run several times, or never, and sees missing rows. Its writes and failures are dropped, and it must have no
// other effect. A read that wasn't prefetched still works, so a mistake here costs time and never changes a result.
//
// Writes need no such help: they are kept in memory, and sent with the commit.
func (tx *Tx) Prefetch(depth int, reads func(*Tx)) {
	remote, more := tx.rows.(kv.Remote)
	for ; more && depth > 0; depth-- {
		more = remote.Prefetch(func(rows kv.Tx) { reads(&Tx{rows: rows}) })
	}
}

// Prefetched returns what read gives, after a [Tx.Prefetch] of it.
func Prefetched[T any](tx *Tx, depth int, read func(*Tx) T) T {
	tx.Prefetch(depth, func(tx *Tx) { read(tx) })
	return read(tx)
}
