// Package bolt keeps ordered tables of bytes in a bbolt file.
//
// bbolt admits one process at a time, so the file is open only for the length of a transaction, under a lock file.
package bolt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"countersign/store/internal/kv"
)

// File is a database file. It holds nothing open between transactions.
type File struct {
	Path string
	// private is set for a file that no other process uses, and that nobody relies on until it is flushed.
	private bool
	damage  atomic.Pointer[error]
	bell    kv.Bell
}

// Transact runs fn in a transaction, and commits it if it writes and fn succeeds.
func (f *File) Transact(write bool, fn func(kv.Tx) error) error {
	return f.locked(write, func() error {
		if write {
			defer f.bell.Ring()
			if why, err := f.Halted(); err != nil {
				return err
			} else if why != "" {
				return kv.Halted(why)
			}
		}
		return f.transact(write, func(tx *Tx) error { return fn(tx) })
	})
}

// Revision is the state of the file now.
func (f *File) Revision() (now kv.Revision, err error) {
	err = f.locked(false, func() error {
		return f.transact(false, func(tx *Tx) error { now = tx.revision; return nil })
	})
	return now, err
}

// Changed is closed when this process next writes. Another's write is found by asking again after poll.
func (f *File) Changed() (wake <-chan struct{}, poll time.Duration) {
	return f.bell.Next(), 200 * time.Millisecond
}

// Close does nothing, since nothing is open.
func (f *File) Close() {}

func (f *File) transact(write bool, fn func(*Tx) error) error {
	return f.open(write, func(db *bbolt.DB, info fs.FileInfo) error {
		tx, err := db.Begin(write)
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // fails only after a commit
		if tx.Size() > info.Size() {
			return f.damaged("it is cut short")
		}
		revision := kv.Revision{int64(tx.ID()), info.ModTime().UnixNano()}
		if err := fn(&Tx{tx: tx, pages: pagesOf(tx), revision: revision}); err != nil || !write {
			return err
		}
		if err := tx.Commit(); err != nil {
			return fmt.Errorf("the store could not be written, so nothing was recorded (%w): check that its disk has room", err)
		}
		return nil
	})
}

func (f *File) open(write bool, fn func(*bbolt.DB, fs.FileInfo) error) (err error) {
	info, err := os.Stat(f.Path)
	switch damage := f.damage.Load(); {
	case err != nil:
		return fmt.Errorf("can't open the store: %w", err)
	case damage != nil && write:
		return *damage
	case info.Size() == 0:
		return f.damaged("it is empty")
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer f.recoverDamage(&err)

	// A panic inside Open would leave the file open and locked for as long as the process lives.
	var file *os.File
	defer func() { unlock(file); _ = file.Close() }()
	db, err := bbolt.Open(f.Path, 0o600, &bbolt.Options{
		ReadOnly: !write, NoSync: f.private, NoGrowSync: f.private, Timeout: time.Second,
		OpenFile: func(path string, flags int, mode fs.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(path, flags&^os.O_CREATE, mode) //nolint:gosec // the user names the folder
			return file, err
		},
	})
	_, unopened := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("another program has %s open: close it, then try again", f.Path)
	case unopened:
		return fmt.Errorf("can't open the store, so check that its folder is yours to write: %w", err)
	case err != nil:
		return f.damaged(err.Error())
	}
	defer db.Close()
	return fn(db, info)
}
