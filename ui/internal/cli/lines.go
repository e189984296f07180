package cli

import (
	"bufio"
	"context"
	"io"
	"strings"

	"countersign/ui/internal/textfile"
)

// line is a line of input that isn't blank, or the error that ended the input.
type line struct {
	number int
	text   string // cut at the limit, which is set past what the reader of the line accepts
	err    error
}

// readLines reads in the background, so that an interrupt isn't stuck behind a terminal or a quiet pipe, and so that
// lines that are waiting can be taken together. The channel closes at the end of the input.
func readLines(ctx context.Context, r io.Reader, limit, ahead int) <-chan line {
	lines := make(chan line, ahead)
	go func() {
		defer close(lines)
		reader := bufio.NewReaderSize(textfile.Decode(r), limit)
		for number := 1; ; number++ {
			data, more, err := reader.ReadLine()
			next := line{number: number, text: string(data), err: err}
			for more && err == nil {
				_, more, err = reader.ReadLine()
			}
			if next.err == io.EOF { //nolint:errorlint // ReadLine returns it bare
				return
			}
			if next.err == nil && strings.TrimSpace(next.text) == "" {
				continue
			}
			select {
			case lines <- next:
			case <-ctx.Done():
				return
			}
			if next.err != nil {
				return
			}
		}
	}()
	return lines
}

// nextLine waits for a line. It reports false at the end of the input, with the error if that is what ended it.
func nextLine(ctx context.Context, lines <-chan line) (line, bool, error) {
	select {
	case next, ok := <-lines:
		return next, ok && next.err == nil, next.err
	case <-ctx.Done():
		return line{}, false, ctx.Err()
	}
}
