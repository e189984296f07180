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

// Read returns a file's text, unless it has more than limit bytes.
func Read(path string, limit int64) (string, error) {
	file, err := os.Open(path) //nolint:gosec // the user names it
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("there is no file %s: check its name", path)
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	tooLarge := fmt.Errorf("%s is over the limit of %d KiB: check that it is the right file", path, limit>>10)
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return "", tooLarge
	}
	text, err := io.ReadAll(io.LimitReader(Decode(file), limit+1))
	if int64(len(text)) > limit {
		return "", tooLarge
	}
	return string(text), err
}
