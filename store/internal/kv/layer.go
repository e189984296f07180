package kv

import (
	"bytes"
	"iter"
	"slices"
)

// Row is a row that was read or written. A nil Value is a removal.
type Row struct{ Key, Value []byte }

// Compare orders a row against a key.
func (r Row) Compare(key []byte) int { return bytes.Compare(r.Key, key) }

// Merge lays written rows, which are in key order, over a scan of stored ones.
func Merge(written []Row, stored iter.Seq2[[]byte, []byte], from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		start, _ := slices.BinarySearchFunc(written, from, Row.Compare)
		end, _ := slices.BinarySearchFunc(written, to, Row.Compare)
		own, direction := slices.Clone(written[start:max(start, end)]), 1
		if backward {
			slices.Reverse(own)
			direction = -1
		}
		emit := func(r Row) bool { return r.Value == nil || yield(r.Key, r.Value) }
		for key, value := range stored {
			for ; len(own) > 0 && own[0].Compare(key)*direction < 0; own = own[1:] {
				if !emit(own[0]) {
					return
				}
			}
			if len(own) > 0 && own[0].Compare(key) == 0 {
				value, own = own[0].Value, own[1:]
			}
			if !emit(Row{key, value}) {
				return
			}
		}
		for _, r := range own {
			if !emit(r) {
				return
			}
		}
	}
}

// Layer is writes that are kept in memory, by table. It can outlast the transactions that it is laid over.
type Layer map[string]map[string][]byte

// Over returns a Tx that reads base as changed by the layer, and writes to the layer alone. A nil base is empty.
func (l Layer) Over(base Tx) Tx { return layered{Layer: l, base: base} }

type layered struct {
	Layer
	base Tx
	// dryRun is set within a prefetch, whose writes must have no effect.
	dryRun bool
}

func (l layered) OnCommit(func()) {}

func (l layered) Get(table string, key []byte) []byte {
	if value, written := l.Layer[table][string(key)]; written || l.base == nil {
		return value
	}
	return l.base.Get(table, key)
}

func (l layered) Put(table string, key, value []byte, _ Growth) error {
	if l.dryRun {
		return nil
	}
	if l.Layer[table] == nil {
		l.Layer[table] = map[string][]byte{}
	}
	l.Layer[table][string(key)] = value
	return nil
}

func (l layered) Scan(table string, from, to []byte, backward bool) iter.Seq2[[]byte, []byte] {
	var written []Row
	for key, value := range l.Layer[table] {
		if key >= string(from) && key < string(to) {
			written = append(written, Row{[]byte(key), value})
		}
	}
	slices.SortFunc(written, func(a, b Row) int { return a.Compare(b.Key) })
	stored := func(func(key, value []byte) bool) {}
	if l.base != nil {
		stored = l.base.Scan(table, from, to, backward)
	}
	return Merge(written, stored, from, to, backward)
}

// Prefetch implements [Remote].
func (l layered) Prefetch(reads func(Tx)) bool {
	remote, ok := l.base.(Remote)
	return ok && remote.Prefetch(func(fetched Tx) { reads(layered{l.Layer, fetched, true}) })
}
