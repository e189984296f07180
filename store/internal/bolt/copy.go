package bolt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"go.etcd.io/bbolt"

	"countersign/store/internal/disk"

	"countersign/store/internal/kv"
)

// compactEvery is how many bytes one transaction of a compaction copies.
const compactEvery = 32 << 20

// NewDraft makes an empty database that only this process uses, in place of any file at path. No other call makes one,
// so a lost or emptied file is never taken for a new store.
func NewDraft(path string) (*File, error) {
	_ = os.Remove(path) // Open reports a file that is in the way
	db, err := bbolt.Open(path, 0o600, nil)
	if err != nil {
		return nil, err
	}
	return &File{Path: path, private: true}, db.Close()
}

// Flush makes a draft durable.
func (f *File) Flush() error {
	file, err := os.OpenFile(f.Path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// Exists says whether there is a file, sound or not.
func (f *File) Exists() bool {
	_, err := os.Stat(f.Path)
	return !errors.Is(err, fs.ErrNotExist)
}

const spareJob = "create"

func (f *File) sparePath() string { return f.Path + ".new" }

// spare lends the one name beside the file for a draft or a copy.
func (f *File) spare(use func(path string) error) error {
	release, err := f.Exclusive(context.Background(), spareJob)
	if err != nil {
		return err
	}
	defer release()
	defer os.Remove(f.sparePath())
	return use(f.sparePath())
}

// Prepare removes a draft or a copy that a killed process left, since it has personal text.
func (f *File) Prepare() error {
	if _, err := os.Stat(f.sparePath()); err != nil {
		return nil // there is none
	}
	job := flock.New(f.jobLock(spareJob), flock.SetPermissions(0o600))
	defer job.Close()
	if idle, _ := job.TryLock(); idle { // in a read-only folder it stays
		_ = os.Remove(f.sparePath())
	}
	return nil
}

// Create fills a draft, and moves it into place only once that has succeeded.
func (f *File) Create(fill func(draft *File) error, swap kv.Swap) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return fmt.Errorf("can't make the store's folder: %w", err)
	}
	return f.spare(func(path string) error {
		if !swap.Replace && f.Exists() {
			return kv.ErrExists
		}
		draft, err := NewDraft(path)
		if err != nil {
			return fmt.Errorf("can't make the store: %w", err)
		}
		if err := cmp.Or(fill(draft), draft.Flush()); err != nil { // most of the flush is over before writers have to wait
			return err
		}
		return f.locked(true, func() error { return f.swap(draft, swap) })
	})
}

func (f *File) swap(draft *File, swap kv.Swap) error {
	_ = f.transact(false, func(old *Tx) error { swap.Look(old); return nil }) // a damaged one is what is being replaced
	keepAs, err := swap.Finish()
	if err != nil {
		return err
	}
	if keepAs != "" && f.Exists() {
		if err := os.Link(f.Path, keepAs); err != nil && f.copyTo(keepAs) != nil {
			return fmt.Errorf("can't keep the store that would be replaced: %w", err)
		}
	}
	if err := f.take(draft); err != nil {
		return err
	}
	return errors.Join(swap.Placed(), f.Halt(""))
}

func (f *File) take(draft *File) error {
	if err := draft.Flush(); err != nil {
		return err
	}
	disk.Inherit(draft.Path, f.Path)
	if err := os.Rename(draft.Path, f.Path); err != nil {
		return err
	}
	disk.SyncFolder(filepath.Dir(f.Path))
	f.bell.Ring()
	return nil
}

func (f *File) copyTo(path string) error {
	from, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600) //nolint:gosec // beside the store or its key
	if err != nil {
		return err
	}
	disk.Inherit(path, f.Path)
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}

// Snapshot runs a long read on a copy, so that writers wait only while the file is copied. On a disk that is read-only or
// has no room for one, it reads the file itself, and writers wait throughout.
func (f *File) Snapshot(fn func(kv.Tx) error) error {
	copied := false
	err := f.spare(func(path string) error {
		if err := f.locked(false, func() error { return f.copyTo(path) }); err != nil {
			return err
		}
		copied = true
		return (&File{Path: path, private: true}).Transact(false, func(tx kv.Tx) error {
			_ = os.Remove(path) // where an open file can be removed, a kill then leaves nothing
			return fn(tx)
		})
	})
	if copied {
		return err
	}
	return f.Transact(false, fn)
}

// Scrub rewrites the file, since what was deleted stays in its free pages.
func (f *File) Scrub([]string) error {
	return f.spare(func(path string) error {
		draft, err := NewDraft(path)
		if err != nil {
			return err
		}
		return f.locked(true, func() error {
			err := f.open(false, func(from *bbolt.DB, _ fs.FileInfo) error {
				return draft.open(true, func(to *bbolt.DB, _ fs.FileInfo) error { return bbolt.Compact(to, from, compactEvery) })
			})
			if err != nil {
				return err
			}
			return f.take(draft)
		})
	})
}
