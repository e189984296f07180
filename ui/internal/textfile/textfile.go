// Package textfile reads the files that users name.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8, or whichever Unicode encoding a byte order mark names.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Open opens a file, unless it has more than limit bytes.
func Open(path string, limit int64) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, fmt.Errorf("there is no file %s: check its name", path)
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder: name a file", path)
	case info.Size() > limit:
		return nil, nil, tooLarge(path, limit)
	}
	file, err := os.Open(path) //nolint:gosec // the user names it
	return file, info, err
}

func tooLarge(path string, limit int64) error {
	size := fmt.Sprint(limit>>10, " KiB")
	if limit >= 1<<20 {
		size = fmt.Sprint(limit>>20, " MiB")
	}
	return fmt.Errorf("%s is over the limit of %s: check that it is the right file", path, size)
}

// Read returns a file's text, unless it has more than limit bytes.
func Read(path string, limit int64) (string, error) {
	file, _, err := Open(path, limit)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(Decode(file), limit+1))
	if int64(len(text)) > limit {
		return "", tooLarge(path, limit)
	}
	return string(text), err
}
