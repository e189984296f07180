// Package kv is what the typed tables need from a database: ordered tables of bytes.
package kv

import (
	"iter"
	"sync"
)

// Tx reads and writes tables. The bytes that it returns are valid until it ends.
type Tx interface {
	// Get returns a value, or nil.
	Get(table string, key []byte) []byte
	// Put removes the row if value is nil.
	Put(table string, key, value []byte, growth Growth) error
	// Scan yields the rows with from <= key < to, in key order or its reverse.
	Scan(table string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte]
	// OnCommit runs fn after a commit.
	OnCommit(fn func())
}

// Growth is where a table gets its new rows.
type Growth int

// Rows of a table that is AppendOnly are never changed.
const (
	Anywhere Growth = iota
	AtEnd
	AppendOnly
)

// Remote is a Tx for which each read is a round trip.
type Remote interface {
	// Prefetch runs reads against only what has been fetched, and then fetches together all that it missed. It says
	// whether there was anything.
	Prefetch(reads func(Tx)) bool
}

// Revision differs after any commit, and after the database is replaced.
type Revision [2]int64

// End is greater than every key.
var End = []byte{0xff}

// Swap is how a finished draft takes a database's place. All of it runs while other writers wait.
type Swap struct {
	// Replace allows that there is a database already.
	Replace bool
	// Look reads that database, if it can be read.
	Look func(old Tx)
	// Finish may still write to the draft. If it names a file, the old database is kept there.
	Finish func() (keepAs string, err error)
	// Placed runs once the draft is the database.
	Placed func() error
}

// Bell wakes everyone who is waiting for a change. The zero value is ready.
type Bell struct {
	mu   sync.Mutex
	next chan struct{}
}

// Next is closed at the next ring.
func (b *Bell) Next() <-chan struct{} {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next == nil {
		b.next = make(chan struct{})
	}
	return b.next
}

// Ring wakes them.
func (b *Bell) Ring() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.next != nil {
		close(b.next)
		b.next = nil
	}
}
