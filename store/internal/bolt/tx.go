package bolt

import (
	"bytes"
	"iter"

	"go.etcd.io/bbolt"
)

// Revision differs after any commit, and after the file is replaced.
type Revision struct {
	commit   int
	modified int64
}

// Tx reads and writes tables. The bytes that it returns are valid until it ends.
type Tx struct {
	tx       *bbolt.Tx
	revision Revision
}

// Revision is the state of the file that the transaction began with.
func (t *Tx) Revision() Revision { return t.revision }

// OnCommit runs fn after a commit, while the file is still locked.
func (t *Tx) OnCommit(fn func()) { t.tx.OnCommit(fn) }

// Get returns a value, or nil.
func (t *Tx) Get(table string, key []byte) []byte {
	bucket := t.tx.Bucket([]byte(table))
	if bucket == nil {
		return nil
	}
	return bucket.Get(key)
}

// Put stores a value, or removes it if it is nil. Pages of a table that only grows at its end are filled to the brim.
func (t *Tx) Put(table string, key, value []byte, appendOnly bool) error {
	bucket, err := t.tx.CreateBucketIfNotExists([]byte(table))
	if err != nil {
		return err
	}
	if appendOnly {
		bucket.FillPercent = 1
	}
	if value == nil {
		return bucket.Delete(key)
	}
	return bucket.Put(key, value)
}

// Scan yields the rows with from <= key < to, in key order or its reverse.
func (t *Tx) Scan(table string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		bucket := t.tx.Bucket([]byte(table))
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		var key, value []byte
		step := cursor.Next
		if !backward {
			key, value = cursor.Seek(from)
		} else if step = cursor.Prev; first(cursor.Seek(to)) == nil {
			key, value = cursor.Last()
		} else {
			key, value = cursor.Prev()
		}
		for key != nil && bytes.Compare(key, from) >= 0 && bytes.Compare(key, to) < 0 && yield(key, value) {
			key, value = step()
		}
	}
}

func first(key, _ []byte) []byte { return key }
