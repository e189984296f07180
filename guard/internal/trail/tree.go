package trail

import (
	"fmt"

	"golang.org/x/mod/sumdb/tlog"

	"countersign/store"
)

// hashes reads the tree's stored nodes. Record n is leaf n-1.
type hashes struct{ tx *store.Tx }

func (h hashes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	h.tx.Prefetch(1, func(tx *store.Tx) {
		for _, index := range indexes {
			node(tx, index)
		}
	})
	found := make([]tlog.Hash, len(indexes))
	for i, index := range indexes {
		if found[i] = node(h.tx, index); found[i] == (tlog.Hash{}) {
			return nil, fmt.Errorf("node %d of the trail's tree is missing", index)
		}
	}
	return found, nil
}

// node is a stored hash, or zero.
func node(tx *store.Tx, index int64) (hash tlog.Hash) {
	if stored, _ := store.TreeHashes.Get(tx, store.Num(index)); len(stored) == tlog.HashSize {
		hash = tlog.Hash(stored)
	}
	return hash
}

// Read returns record n as it is stored, without checking it.
func Read(tx *store.Tx, n int64) (record store.Record, ok bool) {
	data, ok := store.Trail.Get(tx, store.Num(n))
	record, err := store.ParseRecord(data)
	return record, ok && err == nil
}

// Writer appends records within one transaction.
type Writer struct {
	tx          *store.Tx
	key         *Key
	start, size int64
}

// Begin refuses to build on a head that doesn't verify, since the next signature would vouch for the damage.
func (k *Key) Begin(tx *store.Tx) (*Writer, error) {
	size, fault := k.Head(tx)
	if fault == nil {
		kept, err := k.Kept()
		if err != nil {
			return nil, err
		}
		fault = k.Extends(tx, size, kept, KeptName)
	}
	if fault != nil {
		return nil, fmt.Errorf("nothing was recorded, because the trail is broken (%w): run `console audit verify`, then `console restore`", fault)
	}
	return &Writer{tx: tx, key: k, start: size, size: size}, nil
}

// First is the Writer of a new, empty trail.
func (k *Key) First(tx *store.Tx) *Writer { return &Writer{tx: tx, key: k} }

// Append numbers a record and adds it to the tree.
func (w *Writer) Append(record *store.Record) {
	record.Version, record.N = store.RecordVersion, w.size+1
	data, err := store.JSON(record)
	w.tx.Fail(err)
	nodes, err := tlog.StoredHashes(w.size, data, hashes{w.tx})
	w.tx.Fail(err)
	for i, node := range nodes {
		store.TreeHashes.Put(w.tx, store.Num(tlog.StoredHashIndex(0, w.size)+int64(i)), node[:])
	}
	store.Trail.Put(w.tx, store.Num(record.N), data)
	w.size++
}

// Passed says whether the records appended took the trail's length to or past a multiple of n.
func (w *Writer) Passed(n int64) bool { return w.start/n != w.size/n }

// Sign stores a checkpoint for what was appended, and keeps a copy once the transaction has committed.
func (w *Writer) Sign() {
	if w.size == w.start {
		return
	}
	root, err := tlog.TreeHash(w.size, hashes{w.tx})
	w.tx.Fail(err)
	signed, err := w.key.sign(tlog.Tree{N: w.size, Hash: root})
	w.tx.Fail(err)
	store.Checkpoints.Put(w.tx, headKey, signed)
	if w.key.dir != "" {
		// The commit stands whether or not the copy is written, and the next one tries again.
		w.tx.OnCommit(func() { _ = Keep(w.key.dir, signed) })
	}
}

// Last is the number of the newest record, which it doesn't check.
func Last(tx *store.Tx) int64 {
	for n := range store.Trail.Backward().All(tx) {
		return n.Int()
	}
	return 0
}

// Founding is the length of a new store's trail.
const Founding = 3
