package bolt

import (
	"bytes"
	"iter"

	"go.etcd.io/bbolt"

	"countersign/store/internal/kv"
)

// Tx is a [kv.Tx] on the file.
type Tx struct {
	tx       *bbolt.Tx
	pages    pages
	revision kv.Revision
	buckets  map[string]*bbolt.Bucket
}

func (t *Tx) bucket(table string) *bbolt.Bucket {
	bucket := t.buckets[table]
	if bucket == nil {
		if t.buckets == nil {
			t.buckets = map[string]*bbolt.Bucket{}
		}
		bucket = t.tx.Bucket([]byte(table))
		t.buckets[table] = bucket
	}
	return bucket
}

// sound keeps a damaged length from being copied, which could take all the memory there is.
func (t *Tx) sound(data []byte) []byte {
	require(len(data) <= len(t.pages.file) || t.tx.Writable(), "a row is larger than the file")
	return data
}

// OnCommit runs fn after a commit, while the file is still locked.
func (t *Tx) OnCommit(fn func()) { t.tx.OnCommit(fn) }

// Get implements [kv.Tx].
func (t *Tx) Get(table string, key []byte) []byte {
	bucket := t.bucket(table)
	if bucket == nil {
		return nil
	}
	t.pages.path(bucket, key, false)
	return t.sound(bucket.Get(key))
}

// fill is how full a page is left when it splits. Room is only wasted where no row will come.
var fill = [...]float64{kv.Anywhere: bbolt.DefaultFillPercent, kv.AtEnd: 0.9, kv.AppendOnly: 1}

// Put implements [kv.Tx].
func (t *Tx) Put(table string, key, value []byte, growth kv.Growth) (err error) {
	bucket := t.bucket(table)
	if bucket == nil {
		if bucket, err = t.tx.CreateBucket([]byte(table)); err != nil {
			return err
		}
	}
	bucket.FillPercent = fill[growth]
	if value == nil { // what is left of its page may be merged with a neighbour
		t.pages.scout(bucket, key, false)
		t.pages.scout(bucket, key, true)
		return bucket.Delete(key)
	}
	t.pages.path(bucket, key, false)
	return bucket.Put(key, value)
}

// longScan is more rows than any screen reads at once.
const longScan = 256

// Scan implements [kv.Tx].
func (t *Tx) Scan(table string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		bucket := t.bucket(table)
		if bucket == nil {
			return
		}
		cursor := bucket.Cursor()
		var key, value, last []byte
		step := cursor.Next
		start := from
		if backward {
			start = to
			t.pages.scout(bucket, to, false) // Seek goes forward
		}
		reached := t.pages.scout(bucket, start, backward)
		if !backward {
			key, value = cursor.Seek(from)
		} else if step = cursor.Prev; first(cursor.Seek(to)) == nil {
			key, value = cursor.Last()
		} else {
			key, value = cursor.Prev()
		}
		for n := 0; key != nil && bytes.Compare(key, from) >= 0 && bytes.Compare(key, to) < 0; key, value = step() {
			if n++; n == longScan {
				readAhead(t.tx.DB().Info().Data, t.tx.Size())
			}
			// A read that goes on from its last key would otherwise go round for ever.
			if last != nil && bytes.Compare(last, key) >= 0 != backward {
				panic(impossible("the rows of " + table + " are out of order"))
			}
			reached(key)
			if last = key; !yield(t.sound(key), t.sound(value)) {
				return
			}
		}
	}
}

func first(key, _ []byte) []byte { return key }
