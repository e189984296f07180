package store

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strings"

	"countersign/store/internal/kv"
)

// Shelf is a table seen as bytes, for work that treats every table alike, such as verifying.
type Shelf struct {
	Name     string
	imported bool // each key ends in the import batch that wrote the row
	growth   kv.Growth
}

// Rows yields the rows whose keys come after the given one. The bytes are valid until tx ends.
func (s Shelf) Rows(tx *Tx, after []byte) iter.Seq2[[]byte, []byte] {
	if after != nil {
		after = append(bytes.Clone(after), 0)
	}
	return tx.rows.Scan(s.Name, after, beyond(nil), false)
}

// Get returns a row's bytes, or nil.
func (s Shelf) Get(tx *Tx, key []byte) []byte {
	tx.flush()
	return tx.rows.Get(s.Name, key)
}

// Append stores a row's bytes in a draft, which must get them in key order.
func (s Shelf) Append(tx *Tx, key, value []byte) {
	tx.Fail(tx.rows.Put(s.Name, key, value, kv.AppendOnly))
}

// Delete removes a row if there is one.
func (s Shelf) Delete(tx *Tx, key []byte) {
	if tx.recent != nil {
		tx.recent.rows[rowName{s.Name, string(key)}] = nil
		return
	}
	tx.Fail(tx.rows.Put(s.Name, key, nil, s.growth))
}

// Describe names a row for an error message.
func (s Shelf) Describe(key []byte) string {
	return s.Name + " row " + strings.Join(splitKey(key), "/")
}

// Parts splits a row's key into its group, if it has one, and its id.
func (s Shelf) Parts(key []byte) []string { return splitKey(key) }

// Batch is the import batch that wrote the shop row with this key.
func (s Shelf) Batch(key []byte) int64 {
	_, batch := splitBatch(key)
	return batch
}

func splitBatch(key []byte) (id []byte, batch int64) {
	if len(key) < 2 {
		return key, 0
	}
	last := 0
	for at := 0; at+2 <= len(key); at += 2 + int(binary.BigEndian.Uint16(key[at:])) {
		last = at
	}
	return key[:last], Number(key[last+2:]).Int()
}

func committedBatch(tx *Tx) int64 {
	batch, _ := Counters.Of(CountIssued).Get(tx, IssuedBatches)
	return batch
}

// newest reduces the versions of each shop row to that of the latest committed batch.
func newest(tx *Tx, versions iter.Seq2[[]byte, []byte]) iter.Seq2[[]byte, []byte] {
	return func(yield func(id, value []byte) bool) {
		committed := committedBatch(tx)
		var bestID, bestValue []byte
		var bestBatch int64
		for key, value := range versions {
			id, batch := splitBatch(key)
			if batch < 1 || batch > committed {
				continue
			}
			same := bytes.Equal(id, bestID)
			if !same && bestID != nil && !yield(bestID, bestValue) {
				return
			}
			if !same || batch > bestBatch {
				bestID, bestValue, bestBatch = id, value, batch
			}
		}
		if bestID != nil {
			yield(bestID, bestValue)
		}
	}
}
