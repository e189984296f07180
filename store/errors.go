package store

import (
	"errors"

	"countersign/store/internal/bolt"
	"countersign/store/internal/kv"
)

// The errors that opening, creating or using a store can give. Test for them with [errors.Is]: each comes wrapped in a
// message that names the cause and the next step.
var (
	// ErrNoStore means that the folder or database has no store. Open never makes one.
	ErrNoStore = errors.New("there is no store")
	// ErrExists means that Create found a store, and had no leave to replace it.
	ErrExists = kv.ErrExists
	// ErrNewer means that a later release wrote the store. It is sound, and untouched.
	ErrNewer = kv.ErrNewer
	// ErrDamaged means that the file's own bytes can't be those of a store. A failure to open, lock or map a file is
	// never this.
	ErrDamaged = bolt.ErrDamaged
	// ErrHalted means that the store failed verification, and so takes no writes. It can still be read.
	ErrHalted = kv.ErrHalted
	// ErrUnavailable means that the database is down, or that another process has held the store for too long. Trying again
	// later may work.
	ErrUnavailable = kv.ErrUnavailable
	// ErrUnwritable means that a lock file can't be made, since the folder is read-only or its disk is full.
	ErrUnwritable = kv.ErrUnwritable
	// ErrUncertain means that a commit was begun and not confirmed, so it may have taken effect. After any other error
	// from Update, nothing was written.
	ErrUncertain = kv.ErrUncertain
)
