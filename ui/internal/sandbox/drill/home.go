package drill

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"countersign/fixtures"
	"countersign/ui/internal/app"
)

// HomeVariable names the training folder in the environment.
const HomeVariable = "CONSOLE_TRAINING"

// Home is the training folder, which has the results and the trainer's own cases. It belongs to no store.
type Home string

// FindHome returns the folder that the environment names, or else one beside the user's default stores.
func FindHome() (Home, error) {
	if named := os.Getenv(HomeVariable); named != "" {
		return Home(named), nil
	}
	beside, err := app.Folder(app.Options{})
	if err != nil {
		return "", fmt.Errorf("can't find a folder for training: name one with $%s", HomeVariable)
	}
	return Home(filepath.Join(filepath.Dir(beside), "training")), nil
}

// CaseFile is the trainer's own cases, which join the shipped ones in every drill.
func (h Home) CaseFile() string { return filepath.Join(string(h), "cases.toml") }

// Book returns the cases in a file, or with none named a demo shop's and the trainer's own. A file without a handbook
// follows its shop's.
func (h Home) Book(file string, shop fixtures.Shop) (Book, error) {
	if file != "" {
		own, err := ReadFile(file, shop)
		if err != nil || own.Handbook != nil {
			return own, err
		}
		shipped, err := Shipped(own.Shop)
		own.Handbook = shipped.Handbook
		return own, err
	}
	book, err := Shipped(shop)
	if err != nil {
		return book, err
	}
	if _, err := os.Stat(h.CaseFile()); errors.Is(err, fs.ErrNotExist) {
		return book, nil
	}
	err = book.readFile(h.CaseFile())
	return book, err
}

// lock keeps other processes from writing to the folder until it is closed.
func (h Home) lock(ctx context.Context) (*flock.Flock, error) {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(string(h), ".lock"))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	return lock, err
}

// extend appends to one of the folder's files, under a lock, whatever text gives.
func (h Home) extend(ctx context.Context, path string, text func(empty bool) ([]byte, error)) (err error) {
	lock, err := h.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600) //nolint:gosec // the user names the folder
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	data, err := text(info.Size() == 0)
	if err != nil {
		return err
	}
	// A crash or an editor may have left the last line unfinished, and it must not swallow the next.
	last := make([]byte, 1)
	if _, err := file.ReadAt(last, info.Size()-1); err == nil && last[0] != '\n' {
		data = append([]byte{'\n'}, data...)
	}
	_, err = file.Write(data)
	return err
}
