package shopfile

import (
	"regexp"
	"slices"
	"strings"
)

// sortOfFile is what a table lists.
type sortOfFile int

const (
	orders sortOfFile = iota
	refunds
	disputes
	products
)

// format is what one kind of file's columns and statuses mean. Headers are written as squeeze leaves them.
type format struct {
	// name is for programs, and title for people.
	name, title string
	platform    bool
	lists       sortOfFile
	fits        func(h header) bool
	// headers has the names that each field goes by. Of two that a file has, the earlier wins.
	headers map[field]string
	// needs is what the header must have.
	needs []need
	// extra matches the columns that rows reads by itself, and unused those that say nothing about what can be refunded.
	extra, unused *regexp.Regexp
	// rows puts the platform's own ways into the common fields, and returns a further row for each line that is packed
	// into the record.
	rows func(r record, row *cells) (lines []cells, err error)
	// statuses are those that mean something else here than in a plain table.
	statuses map[string]state
	// headOnce says that an order's own fields are on its first row alone.
	headOnce bool
	// monthFirst says that dates such as 01/02/2025 are American, wherever the shop is.
	monthFirst bool
	// unrounded says that amounts may have more decimal places than their currency.
	unrounded bool
}

// need is a column that a format can't do without, and the fields of which any one will do.
type need struct {
	header string
	oneOf  []field
}

func needs(header string, oneOf ...field) need { return need{header, oneOf} }

// formats are tried in order, and the last fits any header.
var formats = []*format{
	&shopifyProducts, &squarespace, &shopify, &etsyItems, &etsy, &stripePayments, &stripeDisputes, &stripeRefunds,
	&wooItems, &wooCommerce, &plainDisputes, &plainRefunds, &plainCatalogue, &plainOrders,
}

// anyOf matches a whole header against any of some patterns, which are separated by spaces.
func anyOf(patterns string) *regexp.Regexp {
	return regexp.MustCompile("^(?:" + strings.Join(strings.Fields(patterns), "|") + ")$")
}

// extend gives the headers of base with others in front of them.
func extend(base, own map[field]string) map[field]string {
	for f, names := range base {
		own[f] += " " + names
	}
	return own
}

// header is a row that may name the columns.
type header struct {
	// names are squeezed. That of a column which the user has mapped or ignored is empty.
	names []string
	// mapped has the columns that the user has mapped.
	mapped map[field]int
	// file is the file's name, in lower case.
	file string
}

// has says whether it has every one of some names.
func (h header) has(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(h.names, name) })
}

// find is the column that has a field under one of its names, or -1.
func (h header) find(f field, names string) int {
	if at, ok := h.mapped[f]; ok {
		return at
	}
	for name := range strings.FieldsSeq(names) {
		if at := slices.Index(h.names, name); at >= 0 {
			return at
		}
	}
	return -1
}

// mentions says whether any column's name, or the file's, has one of some words in it.
func (h header) mentions(words ...string) bool {
	all := strings.Join(h.names, " ") + " " + h.file
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(all, word) })
}

// record is a row as the file has it.
type record struct {
	cells []string
	// extra is where the format's extra columns are, by name.
	extra map[string]int
}

func (r record) get(name string) string {
	if at, ok := r.extra[name]; ok && at < len(r.cells) {
		return strings.TrimSpace(r.cells[at])
	}
	return ""
}

// plus joins the parts of an amount, which are added up once their currency is known.
const plus = "\x1f"

func sumOf(amounts ...string) string {
	return strings.Join(slices.DeleteFunc(amounts, func(a string) bool { return a == "" }), plus)
}
