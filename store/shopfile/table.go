package shopfile

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// table reads the rows under a CSV file's header.
type table struct {
	*layout
	Options
	csv   *csv.Reader
	meter *meter
	// above is the number of lines before the header.
	above    int
	suspects []suspect
	dates    dates
	skips    []skip
	tallies  []tally
}

// row is one row of the file.
type row struct {
	cells
	line int
	// section counts the headers before it, of which exports that were pasted together have several.
	section int
	// run numbers the stretch of adjacent rows that it is in, among those of its order or refund.
	run int
	// fault is why it can't be used.
	fault error
}

// skip is why a line can't be used.
type skip struct {
	line int
	why  string
}

func (t *table) skip(line int, why string) { t.skips = append(t.skips, skip{line, why}) }

func (t *table) report() (skipped []string) {
	slices.SortStableFunc(t.skips, func(a, b skip) int { return a.line - b.line })
	for _, s := range slices.CompactFunc(t.skips, func(a, b skip) bool { return a.line == b.line }) {
		skipped = append(skipped, fmt.Sprintf("line %d: %s", s.line, s.why))
	}
	return skipped
}

func newCSV(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = separator, -1, true, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// openTable finds the header among the first lines, under any title, with whichever separator gives the most known columns.
func openTable(in *bufio.Reader, start []byte, o Options) (*table, error) {
	t := &table{layout: &layout{}, Options: o, meter: &meter{r: in, lineEnd: '\n'}}
	if first, _, _ := bytes.Cut(bytes.TrimSpace(start), []byte("\n")); bytes.Contains(bytes.TrimSpace(first), []byte("\r")) {
		t.meter.lineEnd = '\r'
	}
	const titleLines = 100
	var offset, skipped int
	var separator rune
	lines := bytes.SplitAfterN(start, []byte{t.meter.lineEnd}, titleLines+1)
	for i, line := range lines[:min(len(lines), titleLines)] {
		for _, candidate := range ",;\t|" {
			cells, _ := newCSV(bytes.NewReader(line), candidate).Read()
			if len(cells) <= t.known {
				continue
			}
			if l := layoutOf(cells[:min(len(cells), maxColumns+1)], o); l.known > t.known {
				t.layout, t.above, separator, skipped = l, i, candidate, offset
			}
		}
		offset += len(line)
	}
	if t.known < 2 {
		return nil, errors.New("it has no header that names its columns: " + wantedColumns)
	} else if len(t.titles) > maxColumns {
		return nil, fmt.Errorf("it is over the limit of %d columns: export fewer", maxColumns)
	} else if err := t.check(t.above+1, o); err != nil {
		return nil, err
	}
	t.suspects, t.Currency = t.layout.suspects(), cmp.Or(t.currency, t.Currency)
	_, _ = in.Discard(skipped) // it has been peeked at
	t.csv = newCSV(t.meter, separator)
	_, err := t.csv.Read()
	return t, err
}

// meter stops a row that never ends, and a stream that doesn't. It also reads the line ends of an old Mac.
type meter struct {
	r             io.Reader
	lineEnd, last byte
	inRow, read   int64
}

var errLongRow = fmt.Errorf("is over %d KiB: look there for a quote that is never closed", maxLine>>10)

func (m *meter) Read(p []byte) (int, error) {
	if m.inRow > maxLine {
		return 0, errLongRow
	} else if m.read > MaxSize {
		return 0, fmt.Errorf("takes the file over the limit of %d MiB: split it", MaxSize>>20)
	}
	n, err := m.r.Read(p)
	m.inRow, m.read = m.inRow+int64(n), m.read+int64(n)
	for i := 0; i < n && m.lineEnd == '\r'; i++ {
		if p[i] == '\r' {
			p[i] = '\n'
		}
	}
	if n > 0 {
		m.last = p[n-1]
	}
	return n, err
}

var (
	errShifted = errors.New("it has more cells than the header: put quotes round a cell that has the separator in it")
	errCutOff  = errors.New("the file ends in the middle of it: export it again")
)

// each passes on every row that says something, with the record that it came from.
func (t *table) each(ctx context.Context, use func(r *row, from record) error) error {
	r := row{line: t.above + 1}
	anyShort := false
	for n := 0; ; n++ {
		t.meter.inRow = 0
		cells, err := t.csv.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("the row after line %d %w", r.line, err)
		case n == maxRows:
			return errTooManyRows
		}
		r.line, _ = t.csv.FieldPos(0)
		if r.line += t.above; n%10_000 == 0 && t.Progress != nil {
			t.Progress(r.line)
		}
		if again, err := t.headerAgain(r.line, cells); err != nil {
			return err
		} else if again {
			r.section++
			continue
		}
		if err := cmp.Or(ctx.Err(), t.checkQuotes(r.line, cells), t.pick(cells, &r)); err != nil {
			return err
		}
		if r.cells == blank {
			continue
		}
		short, atEnd := len(cells) < len(t.titles), t.csv.InputOffset() == t.meter.read && t.meter.last != '\n'
		if short && atEnd && !anyShort && n > 0 { // some programs leave empty cells off every row
			r.fault = errCutOff
		}
		anyShort = anyShort || short
		t.dates.note(r.cells[date])
		if err := use(&r, record{cells, t.extra}); err != nil {
			return err
		}
	}
}

var (
	blank          cells
	errTooManyRows = fmt.Errorf("it is over the limit of %d rows: split it", maxRows)
)

// headerAgain says whether a record is the header of a further export. That must have the same columns.
func (t *table) headerAgain(line int, record []string) (bool, error) {
	isTitle := func(cell string) bool {
		cell = strings.Trim(cell, " \ufeff\"")
		return cell != "" && slices.ContainsFunc(t.titles, func(title string) bool { return strings.EqualFold(title, cell) })
	}
	if !slices.ContainsFunc(record[:min(len(record), 3)], isTitle) {
		return false, nil
	}
	titles, inPlace := 0, true
	for _, cell := range record {
		if isTitle(cell) {
			titles++
		}
	}
	for at, title := range t.titles {
		inPlace = inPlace && (title == "" || at < len(record) && squeeze(record[at]) == squeeze(title))
	}
	if !inPlace && titles >= 3 && titles > len(record)/2 {
		return false, fmt.Errorf("line %d starts another table, with other columns: import each from a file of its own", line)
	}
	return inPlace, nil
}

// prose matches the columns that may have paragraphs in them.
var prose = regexp.MustCompile(`^body|description$|notes?$|metafields`)

// checkQuotes finds a quote that is never closed. It swallows the rows after it, which would be missed in silence.
func (t *table) checkQuotes(line int, record []string) error {
	for at, cell := range record {
		_, rest, broken := strings.Cut(cell, "\n")
		if !broken || strings.Count(rest, string(t.csv.Comma)) < max(len(t.titles)-1, 2) {
			continue
		}
		if len(record) != len(t.titles) || at == len(record)-1 || !t.platform || !prose.MatchString(t.names[at]) {
			return fmt.Errorf("a quote on line %d is never closed, and takes in the rows after it: close it", line)
		}
	}
	return nil
}

// pick takes the fields out of a record.
func (t *table) pick(record []string, r *row) error {
	r.cells, r.fault = blank, nil
	for f, at := range &t.at {
		if at < 0 || at >= len(record) {
			continue
		}
		cell := strings.TrimSpace(strings.ReplaceAll(record[at], "\x00", ""))
		if !descriptive[f] && strings.ContainsRune(cell, utf8.RuneError) {
			return fmt.Errorf("line %d is not in UTF-8, so its letters would be misread: save the file as CSV UTF-8", r.line)
		}
		if (moneyFields[f] || codeFields[f]) && utf8.RuneCountInString(cell) != len(cell) { // an East Asian keyboard types １２．５０
			cell = width.Fold.String(cell)
		}
		r.cells[f] = cell
	}
	if r.cells != blank {
		r.cells[unread] = t.unreadIn(record)
	}
	if beyond := record[min(len(record), len(t.titles)):]; strings.TrimSpace(strings.Join(beyond, "")) != "" {
		r.fault, r.cells[date] = errShifted, ""
	}
	return nil
}
