// Package shopfile parses a shop's exports: orders, refunds or disputes as CSV, and the Chinook sample store's JSON. It
// writes nothing.
package shopfile

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"countersign/store"
)

// Limits on a file.
const (
	MaxSize = 2 << 30
	// maxJSON is lower, because JSON is read into memory whole.
	maxJSON = 256 << 20
	maxRows = 5_000_000
	maxLine = 1 << 20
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
	// Progress gets the line that has been reached.
	Progress func(line int)
}

// File is what was read.
type File struct {
	store.Shop
	// Skipped says which rows can't be used, and why.
	Skipped []string
}

// Read parses UTF-8 text. Its error is for a file that can't be used at all.
func Read(ctx context.Context, r io.Reader, o Options) (File, error) {
	in := bufio.NewReaderSize(r, lookAhead)
	start, err := in.Peek(lookAhead)
	if err != nil && !errors.Is(err, io.EOF) {
		return File{}, err
	}
	switch text := bytes.TrimSpace(start); {
	case len(text) == 0:
		return File{}, errors.New("it is empty: export it again")
	case text[0] == '{':
		return readChinook(in)
	case bytes.IndexByte(text, 0) >= 0:
		return File{}, errors.New("it is not text: save a spreadsheet as CSV UTF-8, and unpack an archive")
	}
	t, err := openTable(in, start, o)
	if err != nil {
		return File{}, err
	}
	var file File
	if t.sort == orders {
		file.Shop, err = readOrders(ctx, t)
	} else {
		file.Shop, err = readListings(ctx, t)
	}
	file.Skipped = t.report()
	if err == nil && len(file.Invoices)+len(file.Refunds)+len(file.Disputes)+len(file.Unpaid) == 0 {
		err = errors.New("it has no usable row: put right the ones that were skipped, or export it again")
	}
	return file, err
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
	var file File
	if file.Shop, file.Skipped = tables.shop(); len(file.Customers) == 0 {
		return file, errors.New("it has no usable customer: each needs a CustomerId and a name")
	}
	return file, nil
}
