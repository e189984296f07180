package bolt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"go.etcd.io/bbolt"

	"countersign/store/internal/kv"
)

func TestAFailedCommitSaysNothingWasRecordedOnlyIfThatIsSo(t *testing.T) {
	db, err := bbolt.Open(filepath.Join(t.TempDir(), "db"), 0o600, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	var written int
	if err := db.Update(func(tx *bbolt.Tx) error { written = tx.ID(); return nil }); err != nil {
		t.Fatal(err)
	}
	if err := commitFailure(db, written, syscall.EIO); !errors.Is(err, kv.ErrUncertain) || strings.Contains(err.Error(), "nothing was") {
		t.Errorf("for a commit that shows: %v", err)
	}
	if err := commitFailure(db, written+1, syscall.EIO); errors.Is(err, kv.ErrUncertain) || !strings.Contains(err.Error(), "nothing was") {
		t.Errorf("for one that doesn't: %v", err)
	}
}

func TestAFailureToLockOrMapIsNotDamage(t *testing.T) {
	for _, cause := range []error{syscall.ENOLCK, syscall.ENOMEM, syscall.ENODEV, fmt.Errorf("madvise: %s", "invalid argument")} {
		if err := new(File).openFailure(cause); errors.Is(err, ErrDamaged) || strings.Contains(err.Error(), "restore") {
			t.Error(err)
		}
	}
}

func TestASnapshotNeedsNoRoomAndAKilledOnesCopyIsRemoved(t *testing.T) {
	f := &File{Path: filepath.Join(t.TempDir(), "db")}
	err := f.Create(func(draft *File) error {
		return draft.Transact(true, func(tx kv.Tx) error { return tx.Put("t", []byte("k"), []byte("v"), kv.Anywhere) })
	}, kv.Swap{Look: func(kv.Tx) {}, Finish: func() (string, error) { return "", nil }, Placed: func() error { return nil }})
	if err = errors.Join(err, os.WriteFile(f.sparePath(), nil, 0o600), f.Prepare()); err != nil {
		t.Fatal(err)
	}
	var got string
	// Making the folder shows that the copy has gone, and then no other can be written.
	err = errors.Join(os.Mkdir(f.sparePath(), 0o700), f.Snapshot(func(tx kv.Tx) error { got = string(tx.Get("t", []byte("k"))); return nil }))
	if err != nil || got != "v" {
		t.Errorf("read %q, with %v", got, err)
	}
}
