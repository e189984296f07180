package bolt

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"countersign/store/internal/kv"
)

const rows = 40

// Long keys make a deep tree of a few pages.
func rowKey(i int) []byte { return fmt.Appendf(nil, "%0*d", os.Getpagesize()/5, i) }

func putAll(tx kv.Tx) (err error) {
	for i := range rows {
		err = errors.Join(err, tx.Put("t", rowKey(i), []byte("v"), kv.Anywhere))
	}
	return err
}

func scan(backward bool) func(kv.Tx) error {
	return func(tx kv.Tx) error {
		for range tx.Scan("t", nil, []byte("z"), backward) { //nolint:revive // only reaching the end matters
		}
		return nil
	}
}

func getAll(tx kv.Tx) error {
	for i := range rows {
		tx.Get("t", rowKey(i))
	}
	return nil
}

func filled(t *testing.T) (path string, content []byte) {
	path = filepath.Join(t.TempDir(), "db")
	file, err := NewDraft(path)
	if err != nil || file.Transact(true, putAll) != nil {
		t.Fatal("can't fill the file", err)
	}
	content, _ = os.ReadFile(path)
	return path, content
}

func TestDamageMetWhileOpeningLeavesTheFileUnlocked(t *testing.T) {
	path, content := filled(t)
	freelist := int(page(content).u64(freelistInMeta))
	content[freelist*os.Getpagesize()+8] ^= 1
	file := &File{Path: path}
	if err := errors.Join(os.WriteFile(path, content, 0o600), file.Transact(true, putAll)); !errors.Is(err, ErrDamaged) {
		t.Errorf("the write gave %v", err)
	}
	if err := file.Transact(false, getAll); err != nil {
		t.Error(err)
	}
}

func TestDamageThatWouldRunAwayWithMemoryIsAnError(t *testing.T) {
	path, good := filled(t)
	size := os.Getpagesize()
	refused := func(what string, id int, damage func(page), write bool, uses ...func(kv.Tx) error) {
		bad := bytes.Clone(good)
		damage(bad[id*size:])
		for i, use := range uses {
			err := errors.Join(os.WriteFile(path, bad, 0o600), (&File{Path: path, private: true}).Transact(write, use))
			if !errors.Is(err, ErrDamaged) {
				t.Errorf("%s in page %d gave use %d the error %v", what, id, i, err)
			}
		}
	}
	branches := 0
	for id := 4; id < len(good)/size && page(good[id*size:]).kind() != 0; id++ { // the first four are from before the rows
		refused("a vast overflow", id, func(p page) { p[15] ^= 0x40 }, true, putAll)
		sound := page(good[id*size:])
		if sound.kind() != branchPage && sound.kind() != leafPage {
			continue
		}
		refused("an overflow into the next page", id, func(p page) { p[12] ^= 1 }, true, putAll)
		refused("a vast length", id, func(p page) { p[pageHeader+7] ^= 0x40 }, true, putAll)
		if sound.kind() == branchPage {
			branches++
			for i := range sound.count() {
				circle := func(p page) { binary.NativeEndian.PutUint64(p[pageHeader+i*element+8:], uint64(id)) }
				refused("a circle", id, circle, false, getAll, scan(false), scan(true))
			}
		}
	}
	if branches < 4 {
		t.Errorf("the tree has only %d branches", branches)
	}
}
