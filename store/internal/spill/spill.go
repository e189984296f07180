// Package spill keeps tables of bytes in a temporary file, with only a small index in memory. It is for replaying a
// trail whose books would not fit in memory, and comparing them with the stored ones without reading them back.
package spill

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"maps"
	"os"
	"slices"
	"sync"

	"countersign/store/internal/kv"
)

const (
	// buffered is how much is kept in memory. A small store never needs the file.
	buffered = 4 << 20
	// Rows start at multiples of align, so that 31 bits reach 32 GiB.
	align   = 16
	matched = 1 << 31
	header  = 8
)

// entry is where a row is, with a fingerprint of its value.
type entry struct{ at, print uint32 }

// Tables is a [kv.Tx] that is never committed. Get, Put and Err can be used together, and the rest only alone.
type Tables struct {
	mu sync.Mutex
	// mac has a random key that never leaves the process, so nobody can prepare a row with another's fingerprint.
	mac     cipher.AEAD
	scratch []byte
	index   map[string]map[uint64]entry
	// groups has, for the one table that can be scanned, the rows under each first part of a key.
	listed string
	groups map[string][]uint64

	file    *os.File
	flushed int64
	tail    []byte
	err     error
}

// New makes empty tables. Only the groups of the listed one can be scanned.
func New(listed string) *Tables {
	key := make([]byte, 16)
	_, _ = rand.Read(key)
	block, _ := aes.NewCipher(key) // the key has a valid size
	mac, _ := cipher.NewGCM(block)
	return &Tables{mac: mac, index: map[string]map[uint64]entry{}, listed: listed, groups: map[string][]uint64{}}
}

// Err is the first failure to use the file.
func (t *Tables) Err() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// Close removes the file.
func (t *Tables) Close() {
	if t.file != nil {
		_, _ = t.file.Close(), os.Remove(t.file.Name())
	}
}

var nonce [12]byte

// hash is GMAC, which is several times faster than SHA-256. Its results are never shown, so one nonce serves.
func (t *Tables) hash(data []byte) uint64 {
	t.scratch = t.mac.Seal(t.scratch[:0], nonce[:], nil, data)
	return binary.LittleEndian.Uint64(t.scratch)
}

func (t *Tables) print(value []byte) uint32 { return uint32(t.hash(value) >> 32) }

// OnCommit implements [kv.Tx].
func (t *Tables) OnCommit(func()) {}

// Put implements [kv.Tx].
func (t *Tables) Put(table string, key, value []byte, _ kv.Growth) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	rows, id := t.index[table], t.hash(key)
	if value == nil {
		delete(rows, id)
		return t.err
	}
	if rows == nil {
		rows = map[uint64]entry{}
		t.index[table] = rows
	}
	if table == t.listed {
		group := string(key[:2+binary.BigEndian.Uint16(key)])
		t.groups[group] = append(t.groups[group], id)
	}
	at := (t.flushed + int64(len(t.tail))) / align
	if at >= matched {
		t.err = errors.New("the books are too large to replay")
	}
	rows[id] = entry{uint32(at), t.print(value)}                          //nolint:gosec // checked above
	t.tail = binary.LittleEndian.AppendUint32(t.tail, uint32(len(key)))   //nolint:gosec // rows are far smaller
	t.tail = binary.LittleEndian.AppendUint32(t.tail, uint32(len(value))) //nolint:gosec // likewise
	t.tail = append(append(t.tail, key...), value...)
	if t.tail = append(t.tail, make([]byte, -len(t.tail)&(align-1))...); len(t.tail) > buffered {
		t.flush()
	}
	return t.err
}

func (t *Tables) flush() {
	if t.file == nil && t.err == nil {
		if t.file, t.err = os.CreateTemp("", "countersign-replay-"); t.err == nil {
			_ = os.Remove(t.file.Name()) // where an open file can be removed, a kill then leaves nothing
		}
	}
	if t.err == nil {
		_, t.err = t.file.Write(t.tail)
	}
	t.flushed, t.tail = t.flushed+int64(len(t.tail)), t.tail[:0]
}

func (t *Tables) read(e entry) (key, value []byte) {
	var source io.ReaderAt = t.file
	at := int64(e.at&^matched) * align
	if at >= t.flushed {
		source, at = bytes.NewReader(t.tail), at-t.flushed
	}
	if t.err != nil {
		return nil, nil
	}
	data := make([]byte, 1024) // most rows take one read
	n, err := source.ReadAt(data, at)
	keyEnd := header + int(binary.LittleEndian.Uint32(data))
	end := keyEnd + int(binary.LittleEndian.Uint32(data[4:]))
	if end > len(data) {
		data = make([]byte, end)
		n, err = source.ReadAt(data, at)
	}
	if n < end {
		t.err = err
		return nil, nil
	}
	return data[header:keyEnd], data[keyEnd:end]
}

// Get implements [kv.Tx].
func (t *Tables) Get(table string, key []byte) (value []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if e, ok := t.index[table][t.hash(key)]; ok {
		_, value = t.read(e)
	}
	return value
}

// Scan implements [kv.Tx], for one whole group of the listed table.
func (t *Tables) Scan(table string, from, _ []byte, backward bool) iter.Seq2[[]byte, []byte] {
	if table != t.listed || backward {
		panic("a replay can't scan " + table)
	}
	found := map[string][]byte{}
	for _, id := range t.groups[string(from)] {
		if e, ok := t.index[table][id]; ok {
			key, value := t.read(e)
			found[string(key)] = value
		}
	}
	return func(yield func(key, value []byte) bool) {
		for _, key := range slices.Sorted(maps.Keys(found)) {
			if !yield([]byte(key), found[key]) {
				return
			}
		}
	}
}

// Match says whether a row is here with this value, and notes that it was matched.
func (t *Tables) Match(table string, key, value []byte) bool {
	id := t.hash(key)
	e, ok := t.index[table][id]
	if ok = ok && e.print == t.print(value); ok {
		t.index[table][id] = entry{e.at | matched, e.print}
	}
	return ok
}

// Unmatched lists the keys of the rows that have not been matched since they were last put, in order.
func (t *Tables) Unmatched(table string) (keys [][]byte) {
	for _, e := range t.index[table] {
		if e.at&matched == 0 {
			key, _ := t.read(e)
			keys = append(keys, bytes.Clone(key))
		}
	}
	slices.SortFunc(keys, bytes.Compare)
	return keys
}
