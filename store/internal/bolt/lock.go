package bolt

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"countersign/store/internal/disk"
	"countersign/store/internal/kv"
)

const lockTimeout = 30 * time.Second

var errBusy = kv.Errorf(kv.ErrUnavailable, "another process has held the store for %s: resume or end it, then try again", lockTimeout)

// locked runs fn as the only writer, or among readers. Everyone passes a turnstile first, and a writer holds it while
// it waits, or readers that overlap would keep the writer out for ever.
func (f *File) locked(write bool, fn func() error) error {
	if f.private {
		return fn()
	}
	ctx, cancel := context.WithTimeoutCause(context.Background(), lockTimeout, errBusy)
	defer cancel()
	passed, err := f.lock(ctx, f.Path+".turn.lock", false)
	if !write && errors.Is(err, kv.ErrUnwritable) {
		return fn() // as on a read-only copy. bbolt's own lock still keeps a writer out
	} else if err != nil {
		return err
	}
	release, err := f.lock(ctx, f.Path+".lock", !write)
	if passed(); err != nil {
		return err
	}
	defer release()
	return fn()
}

// Exclusive waits until no other process does the named job.
func (f *File) Exclusive(ctx context.Context, job string) (release func(), err error) {
	if f.private {
		return func() {}, nil
	}
	return f.lock(ctx, f.jobLock(job), false)
}

func (f *File) jobLock(job string) string { return filepath.Join(filepath.Dir(f.Path), job+".lock") }

// lock takes the lock file at path and returns its release. The system releases it too if the process dies.
//
// It blocks in the kernel instead of polling, as bbolt's own lock does, so a waiting writer gets its turn at once.
func (f *File) lock(ctx context.Context, path string, shared bool) (release func(), err error) {
	file := flock.New(path, flock.SetPermissions(0o600))
	try, wait := file.TryLock, file.Lock
	if shared {
		try, wait = file.TryRLock, file.RLock
	}
	release = func() { _ = file.Close() }
	held, err := try()
	disk.Inherit(path, f.Path)
	switch {
	case unwritable(err):
		return nil, kv.Errorf(kv.ErrUnwritable, "can't lock the store, so check that its folder is yours to write, and has room: %w", err)
	case err != nil:
		return nil, fmt.Errorf("can't lock the store, so check that its folder exists, on a file system that can lock files: %w", err)
	case held:
		return release, nil
	}
	result := make(chan error)
	go func() {
		err := wait()
		select {
		case result <- err:
		case <-ctx.Done():
			release()
		}
	}()
	select {
	case err := <-result:
		return release, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
