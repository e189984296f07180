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
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const wantedColumns = "orders need customer_id, customer_name, invoice_id, date, item, quantity, unit_price and currency, " +
	"or to be Shopify's orders export; refunds need refund_id, invoice_id, date and amount; disputes need dispute_id, " +
	"customer_id and date"

// table reads the rows under a CSV file's header.
type table struct {
	layout
	Options
	csv   *csv.Reader
	meter *meter
	// header is the header's cells, and above the number of lines before it.
	header []string
	above  int
	dates  dates
	skips  []skip
}

type skip struct {
	line int
	why  string
}

func (t *table) skip(line int, format string, args ...any) {
	t.skips = append(t.skips, skip{line, fmt.Sprintf(format, args...)})
}

func (t *table) report() (skipped []string) {
	slices.SortStableFunc(t.skips, func(a, b skip) int { return a.line - b.line })
	for _, s := range t.skips {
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
	t := &table{Options: o, meter: &meter{r: in, lineEnd: '\n'}}
	if !bytes.Contains(bytes.TrimSpace(start), []byte("\n")) {
		t.meter.lineEnd = '\r'
	}
	const titleLines = 100
	var best, offset, skipped int
	var separator rune
	lines := bytes.SplitAfterN(start, []byte{t.meter.lineEnd}, titleLines+1)
	for i, line := range lines[:min(len(lines), titleLines)] {
		for _, candidate := range ",;\t|" {
			row, _ := newCSV(bytes.NewReader(line), candidate).Read()
			if l, known := layoutOf(row, o.Name); known > best {
				t.layout, t.header, t.above, best, separator, skipped = l, row, i, known, candidate, offset
			}
		}
		offset += len(line)
	}
	switch missing := t.lacks(); {
	case best < 2:
		return nil, errors.New("it has no header that names its columns: " + wantedColumns)
	case missing != nil:
		return nil, fmt.Errorf("the header on line %d has no column %s: %s", t.above+1, strings.Join(missing, " or "), wantedColumns)
	case t.twice != "":
		return nil, fmt.Errorf("the header on line %d has the column %q twice: remove one", t.above+1, t.twice)
	}
	_, _ = in.Discard(skipped) // it has been peeked at
	t.csv = newCSV(t.meter, separator)
	_, err := t.csv.Read()
	return t, err
}

// meter stops a row that never ends, and a stream that doesn't. It also reads the line ends of an old Mac.
type meter struct {
	r           io.Reader
	lineEnd     byte
	inRow, read int64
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
	return n, err
}

// cells is what one row says, trimmed.
type cells [columns]string

// each passes on every row that says something, and notes the error of any that can't be used.
func (t *table) each(ctx context.Context, use func(line int, row *cells) error) error {
	var row cells
	for n, line := 0, t.above+1; ; n++ {
		t.meter.inRow = 0
		record, err := t.csv.Read()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("the row after line %d %w", line, err)
		case n == maxRows:
			return fmt.Errorf("it is over the limit of %d rows: split it", maxRows)
		}
		line, _ = t.csv.FieldPos(0)
		if line += t.above; n%10_000 == 0 && t.Progress != nil {
			t.Progress(line)
		}
		if err := cmp.Or(ctx.Err(), t.pick(line, record, &row)); err != nil {
			return err
		}
		if row == (cells{}) || t.repeatsHeader(record) {
			continue
		}
		if extra := record[min(len(record), len(t.header)):]; strings.TrimSpace(strings.Join(extra, "")) != "" {
			row[unitPrice], row[total], row[amount], row[date] = shifted, shifted, shifted, ""
		}
		t.dates.note(row[date])
		if err := use(line, &row); err != nil {
			t.skip(line, "%v", err)
		}
	}
}

// shifted stands in the cells of a row that has too many, so that its whole order is known to be in doubt.
const shifted = "\x01"

var errShifted = errors.New("it has more cells than the header: put quotes round a cell that has the separator in it")

func (t *table) repeatsHeader(record []string) bool {
	at := t.at[date]
	return at < len(record) && strings.TrimSpace(record[at]) == strings.TrimSpace(t.header[at])
}

func (t *table) pick(line int, record []string, row *cells) error {
	for _, cell := range record {
		// A quote that is never closed swallows the rows after it, which would then be missed in silence.
		if _, rest, broken := strings.Cut(cell, "\n"); broken && strings.Count(rest, string(t.csv.Comma)) >= max(len(t.header)-1, 2) {
			return fmt.Errorf("a quote on line %d is never closed, and takes in the rows after it: close it", line)
		}
	}
	for c, at := range t.at {
		if row[c] = ""; at < 0 || at >= len(record) {
			continue
		}
		if row[c] = strings.TrimSpace(strings.ReplaceAll(record[at], "\x00", "")); strings.Contains(row[c], "\ufffd") || !utf8.ValidString(row[c]) {
			return fmt.Errorf("line %d is not in UTF-8, so its letters would be misread: save the file as CSV UTF-8", line)
		}
		if column(c).isFigure() && utf8.RuneCountInString(row[c]) != len(row[c]) { // an East Asian keyboard types １２．５０
			row[c] = width.Fold.String(row[c])
		}
	}
	return nil
}
