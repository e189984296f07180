// Package bolt keeps ordered tables of bytes in a bbolt file.
//
// bbolt admits one process at a time, so the file is open only for the length of a transaction, under a lock file.
package bolt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const lockTimeout = 30 * time.Second

var errBusy = fmt.Errorf("another process has held the store for %s: resume or end it, then try again", lockTimeout)

// File is a database file. It holds nothing open between transactions.
type File struct {
	Path string
	Lock string
	// Draft skips flushing, for a file that nobody relies on until Flush.
	Draft bool

	damage atomic.Pointer[error]
}

// Create makes an empty database. No other call does, so a lost or emptied file is never taken for a new store.
func (f *File) Create() error {
	db, err := bbolt.Open(f.Path, 0o600, nil)
	if err != nil {
		return err
	}
	return db.Close()
}

// Flush makes a draft durable.
func (f *File) Flush() error {
	file, err := os.OpenFile(f.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Transact runs fn in a transaction, and commits it if it writes and fn succeeds.
func (f *File) Transact(write bool, fn func(*Tx) error) (err error) {
	if damage := f.damage.Load(); damage != nil {
		return *damage
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), lockTimeout, errBusy)
	defer cancel()
	release, err := Lock(ctx, f.Lock, !write)
	if err != nil {
		return err
	}
	defer release()

	// bbolt trusts its file, so damage shows as a panic or a memory fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			damage := f.damaged(fmt.Sprint(cause))
			f.damage.Store(&damage)
			err = damage
		}
	}()
	return f.run(write, fn)
}

func (f *File) run(write bool, fn func(*Tx) error) error {
	info, err := os.Stat(f.Path)
	if err != nil {
		return fmt.Errorf("can't open the store: %w", err)
	}
	if info.Size() == 0 {
		return f.damaged("it is empty")
	}
	db, err := bbolt.Open(f.Path, 0o600, &bbolt.Options{ReadOnly: !write, NoSync: f.Draft, Timeout: time.Second})
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("another program has %s open: close it, then try again", f.Path)
	case errors.Is(err, os.ErrPermission):
		return fmt.Errorf("can't open the store: %w", err)
	case err != nil:
		return f.damaged(err.Error())
	}
	defer db.Close()

	tx, err := db.Begin(write)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // fails only after a commit
	if tx.Size() > info.Size() {
		return f.damaged("it is cut short")
	}
	revision := Revision{commit: tx.ID(), modified: info.ModTime().UnixNano()}
	if err := fn(&Tx{tx: tx, revision: revision}); err != nil || !write {
		return err
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("the store could not be written, so nothing was recorded: %w", err)
	}
	return nil
}

func (f *File) damaged(cause string) error {
	return fmt.Errorf("%s is damaged or is not a store (%s): put back a good copy of its folder", f.Path, cause)
}
