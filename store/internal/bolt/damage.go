package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"

	"countersign/store/internal/disk"
)

// ErrDamaged marks the error for a file that can't be read as a store.
var ErrDamaged = errors.New("is damaged or is not a store")

func (f *File) damaged(cause string) error {
	return fmt.Errorf("%s %w (%s): run `console restore` with a backup, or put back a good copy of its folder", f.Path, ErrDamaged, cause)
}

// impossible is what a Tx panics with when the file gives it a row that no sound one could.
type impossible string

// recoverDamage turns damage into an error. bbolt trusts its file, so damage shows as a panic inside it or as a memory
// fault. Any other panic is a fault of ours, and must not send anyone to their backups.
func (f *File) recoverDamage(err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	_, faulted := cause.(interface{ Addr() uintptr })
	if _, found := cause.(impossible); !found && !faulted && !bytes.Contains(debug.Stack(), []byte("go.etcd.io/bbolt")) {
		panic(cause)
	}
	damage := f.damaged(fmt.Sprint(cause))
	f.damage.Store(&damage)
	*err = damage
}

// The halt is a file beside the database, which may be past writing to, and is evidence.
func (f *File) haltPath() string { return f.Path + ".halted" }

// Halted is why the file takes no writes, or "".
func (f *File) Halted() (string, error) {
	why, err := os.ReadFile(f.haltPath())
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(why), err
}

// Halt stops writes by every process, or with no reason allows them again.
func (f *File) Halt(why string) error {
	if why != "" {
		defer disk.Inherit(f.haltPath(), f.Path)
		return os.WriteFile(f.haltPath(), []byte(why), 0o600)
	}
	f.damage.Store(nil)
	if err := os.Remove(f.haltPath()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
