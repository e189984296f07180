// Package shopfile reads a shop's exports, and writes nothing. [Read] takes a file of orders, refunds, disputes or
// products as CSV, or the Chinook sample store's JSON, and gives a [store.Shop] for the gate to import.
//
// The header says which format a table is. Each platform has a source file here that says what its columns and statuses
// mean, in terms of the fields that all formats share. An order is read whole or not at all, and nothing that reads two
// ways is guessed.
package shopfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"countersign/store"
)

// Limits on a file.
const (
	MaxSize = 2 << 30
	// maxJSON is lower, because JSON is read into memory whole.
	maxJSON    = 256 << 20
	maxRows    = 5_000_000
	maxLine    = 1 << 20
	maxColumns = 5000
	// lookAhead is how much of a file's start is searched for its header.
	lookAhead = 256 << 10
)

// Options say what a file can leave open.
type Options struct {
	// Name is the file's, which may say whether it lists refunds or disputes.
	Name string
	// Dates is "dmy" or "mdy", for a file whose dates all read both ways.
	Dates string
	// Currency is for orders that name none.
	Currency store.Currency
	// ShopCurrency is asked for a catalogue that names none, if there is no Currency either.
	ShopCurrency func() (store.Currency, error)
	// Map says which of the [Fields] a column has, and Ignore names columns that are not to be read or warned of.
	Map    map[string]string
	Ignore []string
	// Lazy gives every order, paid or not, through Shop.Orders, which keeps a large file small. Without it, Shop.Invoices
	// has the orders that were paid, and Shop.Unpaid names the others.
	Lazy bool
	// Progress gets the line that has been reached.
	Progress func(line int)
}

// File is what was read.
type File struct {
	store.Shop
	// Skipped says which rows can't be used, and why.
	Skipped []string
	// Format is what the file was read as, such as "shopify" or "refunds", and Title says that in words.
	Format, Title string
	// Platform says that it is a platform's own export, so the shop's money is there.
	Platform bool
	// IgnoredColumns were not read. Warnings name those of them that may matter, and whatever else needs a look.
	IgnoredColumns, Warnings []string
	// UnpaidOrders counts the orders on which nothing was collected.
	UnpaidOrders int
}

// Read parses UTF-8 text. Its error is for a file that can't be used at all.
func Read(ctx context.Context, r io.Reader, o Options) (File, error) {
	if err := o.checkChoices(); err != nil {
		return File{}, err
	}
	in := bufio.NewReaderSize(r, lookAhead)
	start, err := in.Peek(lookAhead)
	if err != nil && !errors.Is(err, io.EOF) {
		return File{}, err
	}
	switch text := bytes.TrimSpace(start); {
	case len(text) == 0:
		return File{}, errors.New("it is empty: export it again")
	case text[0] == '{' && len(o.Map)+len(o.Ignore) > 0:
		return File{}, errors.New("it is JSON, which has no columns to map or ignore")
	case text[0] == '{':
		return readChinook(in)
	case bytes.IndexByte(text, 0) >= 0:
		return File{}, errors.New("it is not text: save a spreadsheet as CSV UTF-8, and unpack an archive")
	}
	t, err := openTable(in, start, o)
	if err != nil {
		return File{}, err
	}
	file := File{Format: t.name, Title: t.format.title, Platform: t.platform, IgnoredColumns: t.ignoredColumns()}
	switch t.lists {
	case orders:
		err = readOrders(ctx, t, &file)
	case products:
		file.Products, err = readProducts(ctx, t)
	case refunds, disputes:
		file.Shop, err = readListings(ctx, t)
	}
	file.Skipped, file.Warnings = t.report(), t.warnings()
	if err == nil && len(file.Customers)+len(file.Refunds)+len(file.Disputes)+len(file.Products) == 0 {
		err = ErrNoUsableRow
	}
	if file.Orders != nil && !o.Lazy {
		file.expand()
	}
	return file, err
}

// ErrNoUsableRow is the error for a table all of whose rows were skipped. The File still says which orders those were.
var ErrNoUsableRow = errors.New("it has no usable row: put right the ones that were skipped, or export it again")

// expand replaces Orders with Invoices and Unpaid.
func (f *File) expand() {
	buyers := map[store.CustomerID]bool{}
	for i := range f.Orders.Len() {
		if invoice := f.Orders.Invoice(i); collected(&invoice) {
			f.Invoices, buyers[invoice.Customer] = append(f.Invoices, invoice), true
		} else {
			f.Unpaid = append(f.Unpaid, invoice.ID)
		}
	}
	f.Orders = nil
	f.Customers = slices.DeleteFunc(f.Customers, func(p store.Persona) bool { return !buyers[p.ID] })
}

// collected says whether anything is known to have been paid.
func collected(i *store.Invoice) bool {
	return i.Payment == store.PaymentPaid || i.Payment == store.PaymentPartial && i.Uncaptured < i.Total
}

func readChinook(r io.Reader) (File, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxJSON+1))
	if err != nil {
		return File{}, err
	} else if len(data) > maxJSON {
		return File{}, fmt.Errorf("it is over the limit of %d MiB for JSON: export the orders as CSV", maxJSON>>20)
	}
	var tables chinook
	err = json.Unmarshal(data, &tables)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := bytes.Count(data[:syntax.Offset], []byte("\n")) + 1
		return File{}, fmt.Errorf("the JSON breaks off at line %d (%w): get a fresh copy of the file", line, err)
	} else if err != nil || tables.Customer == nil {
		return File{}, errors.New("it is not in Chinook's shape, a JSON object with Customer, Invoice and InvoiceLine lists: " +
			"use ChinookData.json, or export the orders as CSV")
	}
	file := File{Format: "chinook", Title: "Chinook's JSON"}
	if file.Shop, file.Skipped = tables.shop(); len(file.Customers) == 0 {
		return file, errors.New("it has no usable customer: each needs a CustomerId and a name")
	}
	return file, nil
}
