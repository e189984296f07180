package bolt

import (
	"context"
	"fmt"

	"github.com/gofrs/flock"
)

// Lock takes the lock file at path and returns its release. The system releases it too if the process dies.
//
// It blocks in the kernel instead of polling, as bbolt's own lock does, so a waiting writer gets its turn at once.
func Lock(ctx context.Context, path string, shared bool) (release func(), err error) {
	file := flock.New(path, flock.SetPermissions(0o600))
	try, wait := file.TryLock, file.Lock
	if shared {
		try, wait = file.TryRLock, file.RLock
	}
	release = func() { _ = file.Close() }
	if held, err := try(); err != nil {
		return nil, fmt.Errorf("can't lock the store, so check that its folder exists and is yours to write: %w", err)
	} else if held {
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
