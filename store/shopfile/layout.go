package shopfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"countersign/store"
)

const wantedColumns = "orders need customer_id, invoice_id, date, and unit_price or total, or to be a platform's export; " +
	"refunds need refund_id, invoice_id, date and amount; disputes need dispute_id, customer_id and date; a catalogue needs " +
	"title and price. If a column has another name, say what it is with --map COLUMN=FIELD"

// layout is a header that has been understood.
type layout struct {
	*format
	// titles are the header's cells as they were written.
	titles []string
	// at is where the file has each field, or -1.
	at [fields]int
	// extra is where it has the format's extra columns.
	extra map[string]int
	// chosen has the columns that the user has mapped or ignored.
	chosen map[int]bool
	mapped map[field]int
	names  []string
	// known counts the columns that were recognised.
	known int
	// currency is one that a header such as "Total (EUR)" names.
	currency store.Currency
}

func (l *layout) has(f field) bool { return l.at[f] >= 0 }

// title is the name of a field's column.
func (l *layout) title(f field) string {
	if !l.has(f) {
		return "amount" // the format has worked it out from other columns
	}
	return l.titles[l.at[f]]
}

// place reads a field from a column, unless either is spoken for.
func (l *layout) place(f field, at int) {
	if at >= 0 && !l.has(f) && !slices.Contains(l.at[:], at) {
		l.at[f] = at
		l.known++
	}
}

var inCurrency = regexp.MustCompile(`^(.+?) *[(\[]([A-Za-z]{3})[)\]]$`)

// layoutOf reads a row as a header.
func layoutOf(row []string, o Options) *layout {
	l := &layout{extra: map[string]int{}, chosen: map[int]bool{}, mapped: map[field]int{}}
	choices := o.choices()
	for at, cell := range row {
		name := squeeze(cell)
		if f, ok := choices[name]; ok {
			if l.chosen[at], name = true, ""; f != ignored {
				l.mapped[f] = at
			}
		}
		if found := inCurrency.FindStringSubmatch(strings.TrimSpace(cell)); found != nil {
			if named, err := store.ParseCurrency(found[2]); err == nil && (l.currency == "" || l.currency == named) {
				l.currency, name = named, strings.TrimSuffix(name, squeeze(found[2]))
			}
		}
		l.titles, l.names = append(l.titles, strings.TrimSpace(cell)), append(l.names, name)
	}
	h := header{l.names, l.mapped, strings.ToLower(o.Name)}
	l.format = formats[slices.IndexFunc(formats, func(f *format) bool { return f.fits(h) })]
	for f := range fields {
		l.at[f] = -1
	}
	l.place(invoiceID, h.find(invoiceID, l.headers[invoiceID])) // first, since transaction_id may be the order's or the payment's
	for f := range fields {
		l.place(f, h.find(f, l.headers[f]))
	}
	if l.format == &plainOrders {
		l.placeLooseTotal(h)
	}
	for at, name := range l.names {
		if l.format.extra != nil && l.format.extra.MatchString(name) {
			l.extra[name] = at
		}
	}
	return l
}

// ignored stands in the user's choices for a column that is not to be read.
const ignored = fields

// choices is what the user has said of each column, by its squeezed name.
func (o Options) choices() map[string]field {
	choices := map[string]field{}
	for column, name := range o.Map {
		choices[squeeze(column)], _ = fieldNamed(name)
	}
	for _, column := range o.Ignore {
		choices[squeeze(column)] = ignored
	}
	return choices
}

// checkChoices finds what is wrong with Map and Ignore whatever the file is.
func (o Options) checkChoices() error {
	taken := map[field]string{}
	for _, column := range slices.Sorted(maps.Keys(o.Map)) {
		f, ok := fieldNamed(o.Map[column])
		switch {
		case !ok:
			return fmt.Errorf("there is no field %q to map %q to: the fields are %s", o.Map[column], column, strings.Join(Fields(), ", "))
		case taken[f] != "":
			return fmt.Errorf("both %q and %q are mapped to %s: map one of them", taken[f], column, o.Map[column])
		case slices.ContainsFunc(o.Ignore, func(other string) bool { return squeeze(other) == squeeze(column) }):
			return fmt.Errorf("%q is both mapped and ignored: choose one", column)
		case moneyFields[f] && strings.HasSuffix(squeeze(column), "cents"):
			return fmt.Errorf("%q is in cents, and amounts are read in whole units such as 12.50: export it that way", column)
		}
		taken[f] = column
	}
	return nil
}

// check says why the header, which is on a line, can't be used.
func (l *layout) check(line int, o Options) error {
	for _, column := range append(slices.Sorted(maps.Keys(o.Map)), o.Ignore...) {
		if !slices.ContainsFunc(l.titles, func(title string) bool { return squeeze(title) == squeeze(column) }) {
			return fmt.Errorf("the header on line %d has no column %q to map or ignore: it has %.2000s", line, column, joined(", ", l.titles...))
		}
	}
	var missing []string
	for _, need := range l.needs {
		if !slices.ContainsFunc(need.oneOf, l.has) {
			missing = append(missing, need.header)
		}
	}
	if missing != nil && l.platform {
		return fmt.Errorf("it looks like %s, and the header on line %d has no column %s: export it again with all its columns",
			l.format.title, line, strings.Join(missing, " or "))
	} else if missing != nil {
		return fmt.Errorf("the header on line %d has no column %s: %s", line, strings.Join(missing, " or "), wantedColumns)
	}
	for f, at := range l.at {
		same := func(title string) bool { return squeeze(title) == squeeze(l.titles[at]) }
		if at >= 0 && !descriptive[f] && l.names[at] != "" && slices.ContainsFunc(l.titles[at+1:], same) {
			return fmt.Errorf("the header on line %d has the column %q twice: remove one", line, l.titles[at])
		}
	}
	return nil
}

func (l *layout) reads(at int) bool {
	extra, isExtra := l.extra[l.names[at]]
	return isExtra && extra == at || slices.Contains(l.at[:], at)
}

// ignoredColumns are all those that are not read.
func (l *layout) ignoredColumns() (titles []string) {
	for at, title := range l.titles {
		if title != "" && !l.reads(at) {
			titles = append(titles, title)
		}
	}
	return titles
}
