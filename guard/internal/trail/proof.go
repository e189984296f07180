package trail

import (
	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"countersign/store"
)

// Leaf is the hash that the tree has for record n, or zero.
func Leaf(tx *store.Tx, n int64) tlog.Hash { return node(tx, tlog.StoredHashIndex(0, n-1)) }

// Path proves that record n is among the first size.
func Path(tx *store.Tx, size, n int64) tlog.RecordProof {
	path, err := tlog.ProveRecord(size, n-1, hashes{tx})
	tx.Fail(err)
	return path
}

// Vouch signs a text about the tree of the first size records.
func (k *Key) Vouch(tx *store.Tx, size int64, text func(tlog.Tree) string) string {
	root, err := tlog.TreeHash(size, hashes{tx})
	tx.Fail(err)
	signed, err := note.Sign(&note.Note{Text: text(tlog.Tree{N: size, Hash: root})}, k.signer)
	tx.Fail(err)
	return string(signed)
}
