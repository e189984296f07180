package trail

import (
	"golang.org/x/mod/sumdb/tlog"

	"countersign/store"
)

// Check checks the records from first to last, and the nodes that they complete, against the stored tree. It passes each
// sound one to visit, which may be nil, and returns the last. A node is checked against its two children, so any part
// of the trail can be checked by itself, and the signed root then vouches for them all.
func Check(tx *store.Tx, first, last int64, visit func(data []byte)) (sound int64, _ *Fault) {
	base := tlog.StoredHashIndex(0, first-1)
	nodes, n := readNodes(tx, base, tlog.StoredHashIndex(0, last)), first
	at := func(index int64) tlog.Hash {
		if index < base {
			return node(tx, index)
		}
		return nodes[index-base]
	}
	index := base
	for key, data := range store.Trail.After(store.Num(first - 1)).Through(store.Num(last)).Raw(tx) {
		if number(key) != n {
			break
		}
		if tlog.RecordHash(data) != at(index) {
			return n - 1, Faultf(n, "record %d was changed", n)
		}
		for level := 0; n>>level&1 == 0; level++ {
			left := at(tlog.StoredHashIndex(level, n>>level-2))
			if index++; tlog.NodeHash(left, at(index-1)) != at(index) {
				from := n - 2<<level + 1
				return n - 1, Faultf(from, "one of records %d to %d was changed, with its hash", from, n)
			}
		}
		if index, n = index+1, n+1; visit != nil {
			visit(data)
		}
	}
	if n <= last {
		return n - 1, Faultf(n, "record %d is missing", n)
	}
	return last, nil
}

// readNodes leaves a zero for a node that is missing.
func readNodes(tx *store.Tx, from, to int64) []tlog.Hash {
	nodes, table := make([]tlog.Hash, to-from), store.TreeHashes.Through(store.Num(to-1))
	if from > 0 {
		table = table.After(store.Num(from - 1))
	}
	for key, value := range table.Raw(tx) {
		if index := number(key); index >= from && index < to && len(value) == tlog.HashSize {
			nodes[index-from] = tlog.Hash(value)
		}
	}
	return nodes
}

// number reads a key that is a [store.Number] after two bytes of length, or gives -1.
func number(key []byte) (n int64) {
	if len(key) < 3 || key[0] != 0 || int(key[1]) != len(key)-2 || key[2] == '0' && len(key) > 3 {
		return -1
	}
	for _, digit := range key[2:] {
		if digit < '0' || digit > '9' {
			return -1
		}
		n = n*10 + int64(digit-'0')
	}
	return n
}
