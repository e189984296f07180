// Package disk makes the files in a store's folders last, and keeps them their owner's.
package disk

import (
	"errors"
	"os"
	"path/filepath"
)

// SyncFolder makes the names in a folder durable, and its own name, since it may be new.
func SyncFolder(path string) {
	path, _ = filepath.Abs(path) // it fails only without a working folder, and then so does Open
	for _, folder := range []string{path, filepath.Dir(path)} {
		if dir, err := os.Open(folder); err == nil { //nolint:gosec // the user names it
			_, _ = dir.Sync(), dir.Close() // Windows can't flush a folder, and needn't
		}
	}
}

// Replace writes a private file under a name of its own, and then moves it into place. With flush it survives a crash.
func Replace(path string, data []byte, flush bool) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.new")
	if err != nil {
		return err
	}
	Inherit(file.Name(), path)
	if _, err = file.Write(data); err == nil && flush {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
	} else if flush {
		SyncFolder(filepath.Dir(path))
	}
	return err
}
