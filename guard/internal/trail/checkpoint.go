package trail

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"countersign/store"
)

const headKey = "head"

// Fault is a way in which a store differs from what was signed.
type Fault struct {
	// Record is the first record that is wrong, or the one behind the row that is. It is 0 if none can be named.
	Record int64
	What   string
}

func (f *Fault) Error() string { return f.What }

// Faultf describes a fault.
func Faultf(record int64, format string, args ...any) *Fault {
	return &Fault{Record: record, What: fmt.Sprintf(format, args...)}
}

// Checkpoint is the signed head as stored: origin, size and root hash on a line each, then the signature.
func Checkpoint(tx *store.Tx) []byte {
	signed, _ := store.Checkpoints.Get(tx, headKey)
	return signed
}

func (k *Key) sign(tree tlog.Tree) ([]byte, error) {
	text := fmt.Sprintf("%s/%08x\n%d\n%s\n", keyName, k.signer.KeyHash(), tree.N, tree.Hash)
	signed, err := note.Sign(&note.Note{Text: text}, k.signer)
	if err == nil {
		k.last.Store(&signedTree{signed, tree})
	}
	return signed, err
}

type signedTree struct {
	signed []byte
	tree   tlog.Tree
}

// Signs is how many records a checkpoint signs for, or 0 if it isn't one of this key's.
func (k *Key) Signs(checkpoint []byte) int64 {
	if tree, err := k.open(checkpoint); err == nil {
		return tree.N
	}
	return 0
}

func (k *Key) open(signed []byte) (tlog.Tree, error) {
	if last := k.last.Load(); last != nil && bytes.Equal(last.signed, signed) {
		return last.tree, nil
	}
	tree, err := k.verify(signed)
	if err == nil {
		k.last.Store(&signedTree{signed, tree})
	}
	return tree, err
}

func (k *Key) verify(signed []byte) (tlog.Tree, error) {
	opened, err := note.Open(signed, note.VerifierList(k.verifier))
	if err != nil {
		return tlog.Tree{}, err
	}
	lines := strings.Split(opened.Text, "\n")
	if len(lines) < 3 {
		return tlog.Tree{}, errors.New("not a checkpoint")
	}
	size, sizeErr := strconv.ParseInt(lines[1], 10, 64)
	root, rootErr := tlog.ParseHash(lines[2])
	return tlog.Tree{N: size, Hash: root}, errors.Join(sizeErr, rootErr)
}

// Size is how many records the stored checkpoint signs for.
func (k *Key) Size(tx *store.Tx) (int64, *Fault) {
	tree, err := k.open(Checkpoint(tx))
	if err != nil {
		return 0, Faultf(0, "the checkpoint at the head of the trail is not signed by this store's key")
	}
	return tree.N, nil
}

// Head checks the signature, the root and the last record, and returns the trail's size.
func (k *Key) Head(tx *store.Tx) (int64, *Fault) {
	tree, err := k.open(Checkpoint(tx))
	if err != nil {
		return k.Size(tx)
	}
	tx.Prefetch(1, func(tx *store.Tx) {
		_, _ = Check(tx, tree.N, tree.N, nil) // only its reads matter here
		store.Trail.After(store.Num(tree.N)).List(tx, 1)
		for level := 0; tree.N>>level > 0; level++ {
			node(tx, tlog.StoredHashIndex(level, tree.N>>level-1))
			node(tx, tlog.StoredHashIndex(level, max(tree.N>>level-2, 0)))
		}
	})
	if _, fault := Check(tx, tree.N, tree.N, nil); fault != nil {
		return 0, fault
	}
	for n := range store.Trail.After(store.Num(tree.N)).All(tx) {
		return 0, Faultf(n.Int(), "record %s is not covered by the signed checkpoint", n)
	}
	if root, err := tlog.TreeHash(tree.N, hashes{tx}); err != nil || root != tree.Hash {
		return 0, Faultf(0, "records 1 to %d don't match the signed checkpoint: the trail was rebuilt without the key", tree.N)
	}
	return tree.N, nil
}

// Extends checks that a trail of this size continues the one that an earlier checkpoint signed for.
func (k *Key) Extends(tx *store.Tx, size int64, earlier []byte, name string) *Fault {
	if earlier == nil || bytes.Equal(earlier, Checkpoint(tx)) {
		return nil
	}
	tree, err := k.open(earlier)
	if err != nil {
		return Faultf(0, "%s is not a checkpoint signed by this store's key", name)
	}
	if tree.N > size {
		return Faultf(size+1, "record %d is missing: the trail ends at %d and %s signs for %d, "+
			"so its tail was cut or an older copy was swapped in", size+1, size, name, tree.N)
	}
	if root, err := tlog.TreeHash(tree.N, hashes{tx}); err != nil || root != tree.Hash {
		return Faultf(0, "records 1 to %d are not the ones that %s signs for", tree.N, name)
	}
	return nil
}

// KeptName is how faults refer to the copy of the newest checkpoint.
const KeptName = "the kept " + checkpointFile

// Tidy undoes what mail, a shell or an editor may have done to a checkpoint's line ends.
func Tidy(signed []byte) []byte {
	if signed == nil {
		return nil
	}
	return append(bytes.TrimSpace(bytes.ReplaceAll(signed, []byte("\r\n"), []byte("\n"))), '\n')
}
