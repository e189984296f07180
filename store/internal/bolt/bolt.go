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
	"strings"
	"sync/atomic"
	"syscall"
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
		id := tx.ID()
		if err := tx.Commit(); err != nil {
			return commitFailure(db, id, err)
		}
		return nil
	})
}

// commitFailure looks at whether a commit took effect. Its last step is a flush, and if only that fails, everyone sees it.
func commitFailure(db *bbolt.DB, id int, cause error) error {
	// Without a mapping there is no looking, but a commit loses its mapping before it has written anything.
	if after, err := db.Begin(false); err == nil {
		defer after.Rollback() //nolint:errcheck // a read's never fails
		if after.ID() >= id {
			return kv.Uncertain(fmt.Errorf("the disk didn't confirm the write (%w): check the disk", cause))
		}
	}
	return fmt.Errorf("the store could not be written, so nothing was recorded (%w): check that its disk has room", cause)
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
	if err != nil {
		return f.openFailure(err)
	}
	defer db.Close()
	return fn(db, info)
}

// openFailure tells what is wrong with the file's bytes from what is wrong with the machine.
func (f *File) openFailure(err error) error {
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return kv.Errorf(kv.ErrUnavailable, "another program has %s open: close it, then try again", f.Path)
	case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrVersionMismatch), errors.Is(err, bolterrors.ErrChecksum),
		strings.HasPrefix(err.Error(), "file size too small"):
		return f.damaged(err.Error())
	case unwritable(err):
		return fmt.Errorf("can't open the store, so check that its folder is yours to write: %w", err)
	}
	return fmt.Errorf("can't open %s (%w), which says nothing against the store: check the limits on memory and open files, "+
		"and that its file system can lock and map files", f.Path, err)
}

func unwritable(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}
