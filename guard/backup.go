package guard

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"countersign/guard/internal/backup"
	"countersign/store"
)

// Backup says what a backup is of.
type Backup struct {
	At        time.Time `json:"at"`
	Demo      bool      `json:"demo"`
	Records   int64     `json:"records"`
	PublicKey string    `json:"public_key"`
	// HasKey says that the signing key is in it.
	HasKey bool `json:"has_key"`
}

func backupOf(h backup.Header) Backup {
	return Backup{h.At, h.Demo, h.Records, h.PublicKey, h.Key != ""}
}

// ReadBackup reads what a backup says of itself, without checking the rest.
func ReadBackup(r io.Reader) (Backup, error) {
	opened, err := backup.Open(r)
	if err != nil {
		return Backup{}, err
	}
	return backupOf(opened.Header), nil
}

// Backup writes the whole store as it is at one moment, while others go on writing. It verifies the store first, since
// a backup of a broken one could not be restored. Only a lead may take the signing key.
func (g *Gate) Backup(ctx context.Context, by store.Name, w io.Writer, withKey bool) (Backup, error) {
	h := backup.Header{PublicKey: g.key.Public}
	if withKey {
		if err := g.read(func(t *txn) error { return t.become(by, lead("back up the signing key, or use --no-key")) }); err != nil {
			return Backup{}, err
		}
		h.Key = g.key.Private()
	}
	if verdict, err := g.Verify(ctx, Verification{}); err != nil {
		return Backup{}, err
	} else if verdict.Fault != "" {
		return Backup{}, fmt.Errorf("the store is broken (%s), so a backup of it could not be restored: restore an earlier one", verdict.Fault)
	}
	// A backup from the middle of an import would, once restored, pass for the store that the import was staging in.
	if release, err := g.store.Exclusive(ctx, importJob); err == nil {
		defer release()
	} else if !errors.Is(err, store.ErrUnwritable) { // there, no import can be running
		return Backup{}, err
	}
	err := g.store.Snapshot(func(tx *store.Tx) error {
		setup, _ := store.Settings.Get(tx, store.SetupKey)
		size, fault := g.key.Head(tx)
		if fault != nil {
			return broken(fault)
		}
		h.At, h.Demo, h.Records = g.Now(), setup.Demo, size
		return backup.Write(ctx, w, h, tx)
	})
	return backupOf(h), err
}
