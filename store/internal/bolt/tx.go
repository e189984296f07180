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
	// removed counts the rows that it has deleted.
	removed int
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
		t.removed++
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
		var key, value, last []byte
		var step func() (key, value []byte)
		var reached func(key []byte)
		if cursor := bucket.Cursor(); backward {
			reached = t.pages.scout(bucket, to, true)
			key, value, step = t.seekBack(cursor, to)
		} else {
			reached, step = t.pages.scout(bucket, from, false), cursor.Next
			key, value = cursor.Seek(from)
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

// seekBack finds the last row before a key, and returns the step to the one before that.
//
// A page that deletions have emptied stays until the commit. Going backward, bbolt takes one for the table's start, and
// never stops if it meets no other.
func (t *Tx) seekBack(cursor *bbolt.Cursor, to []byte) (key, value []byte, step func() (key, value []byte)) {
	step = func() (key, value []byte) {
		for tries := 0; key == nil && tries <= t.removed; tries++ {
			key, value = cursor.Prev()
		}
		return key, value
	}
	if t.removed > 0 {
		t.pages.scout(cursor.Bucket(), nil, false)
		if first(cursor.First()) == nil {
			return nil, nil, step
		}
	}
	t.pages.scout(cursor.Bucket(), to, false) // Seek goes forward
	if first(cursor.Seek(to)) == nil {
		key, value = cursor.Last()
	} else {
		key, value = step()
	}
	return key, value, step
}

func first(key, _ []byte) []byte { return key }
