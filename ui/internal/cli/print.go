package cli

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// printer is the one way out, so that all text is made harmless. Its first failure sticks, and fails the command.
type printer struct {
	stdout, stderr io.Writer
	json           bool
	failed         error
}

func (p *printer) write(text string) {
	_, err := io.WriteString(p.stdout, text)
	p.failed = cmp.Or(p.failed, err)
}

// say prints a line for a person.
func (p *printer) say(format string, args ...any) {
	p.write(view.Text(fmt.Sprintf(format, args...)) + "\n")
}

// note prints a line on standard error. It may quote what the user typed, so card numbers are masked.
func (p *printer) note(format string, args ...any) {
	_, _ = fmt.Fprintln(p.stderr, view.Text(guard.Redact(fmt.Sprintf(format, args...))))
}

// emit prints a value as a line of JSON.
func (p *printer) emit(value any) {
	data, err := store.JSON(value)
	p.failed = cmp.Or(p.failed, err)
	p.write(string(data) + "\n")
}

// result prints the value for --json, and the line otherwise.
func (p *printer) result(value any, format string, args ...any) {
	if p.json {
		p.emit(value)
	} else {
		p.say(format, args...)
	}
}

func (p *printer) warn(warnings []string) {
	for _, warning := range warnings {
		p.note("warning: %s", warning)
	}
}

// progress rewrites one line of standard error, if a person is watching it. An empty text clears the line.
func (p *printer) progress(text string) {
	if isTerminal(p.stderr) {
		_, _ = fmt.Fprint(p.stderr, "\r"+ansi.EraseEntireLine+view.Line(text))
	}
}

// rows prints labelled lines.
func (p *printer) rows(rows []view.Row) {
	for _, row := range rows {
		p.say("%-8s %s", row.Label, strings.TrimSuffix(row.Text+"  "+row.Aside, "  "))
	}
}

// table prints rows in columns, measured as the terminal will show them.
func (p *printer) table(rows [][]string) {
	widths := map[int]int{}
	for _, row := range rows {
		for i := range row {
			row[i] = view.Line(row[i])
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(cell + strings.Repeat(" ", widths[i]-ansi.StringWidth(cell)+2))
		}
		p.write(strings.TrimRight(line.String(), " ") + "\n")
	}
}

// listing says how to print a list of T.
type listing[T, J any] struct {
	// header has the columns' names, separated by commas.
	header string
	cells  func(T) []string
	json   func(T) J
	// empty says what to do next.
	empty string
}

// print streams the items, aligning the columns a page at a time.
func (l listing[T, J]) print(p *printer, items iter.Seq2[T, error]) error {
	const page = 1000
	rows, found := [][]string{strings.Split(l.header, ",")}, false
	for item, err := range items {
		if err = cmp.Or(err, p.failed); err != nil {
			return err
		}
		if found = true; p.json {
			p.emit(l.json(item))
		} else if rows = append(rows, l.cells(item)); len(rows) == page {
			p.table(rows)
			rows = nil
		}
	}
	switch {
	case p.json:
	case found:
		p.table(rows)
	default:
		p.note("%s", l.empty)
	}
	return nil
}

// each makes a slice, or the error of reading it, look like the gate's own lists.
func each[T any](items []T, err error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		if err != nil {
			yield(*new(T), err)
			return
		}
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}

func itself[T any](item T) T { return item }

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(file.Fd())
}
