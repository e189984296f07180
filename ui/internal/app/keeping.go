package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gofrs/flock"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/textfile"
)

// Backup writes a backup under a temporary name, and gives it its own only once it is whole and on the disk. It replaces
// an earlier backup of this store, and no other file.
func (a *App) Backup(ctx context.Context, path string, withKey bool) (made guard.Backup, err error) {
	if earlier, err := readBackup(path); !errors.Is(err, fs.ErrNotExist) && !isEmptyFile(path) && earlier.PublicKey != a.Gate.PublicKey() {
		return made, fmt.Errorf("%s is there already, and is not a backup of this store: name another file", path)
	}
	removeAbandoned(filepath.Dir(path))
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+partial)
	if err != nil {
		return made, fmt.Errorf("can't write the backup, so check that its folder exists and is yours to write: %w", err)
	}
	defer os.Remove(file.Name())
	if runtime.GOOS != "windows" { // there an open file can't be removed, and a lock would stop our own writes
		inUse := flock.New(file.Name())
		defer inUse.Close()
		_, _ = inUse.TryLock() // where files can't be locked, none is taken for abandoned
	}
	made, err = a.Gate.Backup(ctx, a.Reviewer, file, withKey)
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return made, fmt.Errorf("no backup was made: %w", err)
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return made, fmt.Errorf("no backup was made: %w", err)
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_, _ = dir.Sync(), dir.Close() // Windows can't flush a folder, and needn't
	}
	return made, nil
}

// partial ends the name of a backup that is being written.
const partial = ".countersign-partial"

// removeAbandoned removes from a folder what backups that were killed have left.
func removeAbandoned(folder string) {
	files, _ := os.ReadDir(folder) // making the backup reports a folder that can't be used
	for _, file := range files {
		if !strings.HasSuffix(file.Name(), partial) || !file.Type().IsRegular() {
			continue
		}
		lock := flock.New(filepath.Join(folder, file.Name()), flock.SetFlag(os.O_RDONLY))
		idle, _ := lock.TryLock()
		if _ = lock.Close(); idle {
			_ = os.Remove(lock.Path())
		}
	}
}

func isEmptyFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() == 0
}

func readBackup(path string) (guard.Backup, error) {
	file, err := os.Open(path) //nolint:gosec // the user names it
	if err != nil {
		return guard.Backup{}, err
	}
	defer file.Close()
	return guard.ReadBackup(file)
}

// Restore puts a backup in the place that the options name, or else where a store of its sort belongs. It returns that place.
func Restore(ctx context.Context, o Options, path string, how guard.Restoring) (restored guard.Restored, place string, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("can't restore %s: %w", path, err)
		}
	}()
	file, _, err := textfile.Open(path, math.MaxInt64)
	if err != nil {
		return restored, "", err
	}
	defer file.Close()
	var start bytes.Buffer // so that a pipe can be read twice
	backup, err := guard.ReadBackup(io.TeeReader(file, &start))
	if err != nil {
		return restored, "", err
	}
	if o.Data, err = target(o, backup.Demo); err != nil {
		return restored, "", err
	}
	how.By = o.Reviewer
	restored, err = guard.Restore(ctx, (&App{Options: o}).config(), io.MultiReader(&start, file), how)
	return restored, store.Where(o.Data), err
}
