package shopfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"countersign/store"
)

// chinook is the file's tables. Each row is decoded alone, so that one bad row costs only itself.
type chinook struct {
	Genre, Artist, Album, Track, Employee, Customer, Invoice, InvoiceLine []json.RawMessage
}

// chinookRow has the columns that are used, of every table. Names match in any letter case.
type chinookRow struct {
	GenreID, ArtistID, AlbumID, TrackID, EmployeeID, CustomerID, InvoiceID, InvoiceLineID, SupportRepID cell

	Name, Title, FirstName, LastName, Email, Country, InvoiceDate, Total, UnitPrice, Quantity cell
}

func (r chinookRow) fullName() string {
	return strings.TrimSpace(string(r.FirstName + " " + r.LastName))
}

type reader struct {
	store.Shop
	skipped []string
	dates   dates

	genres, artists, albums, employees map[cell]chinookRow
	// By id: the position in Shop, and for a track its album's title.
	tracks, customers, invoices map[cell]int
	trackAlbums                 map[cell]string
}

// each passes a table's rows to use, and notes those that can't be used. It returns the others by id.
func (r *reader) each(table string, rows []json.RawMessage, id func(chinookRow) cell, use func(chinookRow) error) map[cell]chinookRow {
	used := map[cell]chinookRow{}
	for i, raw := range rows {
		var next chinookRow
		err := json.Unmarshal(raw, &next)
		earlier, seen := used[id(next)]
		switch _, notObject := errors.AsType[*json.UnmarshalTypeError](err); {
		case notObject:
			err = errors.New("it is not an object")
		case err != nil:
		case next == chinookRow{} || seen && earlier == next:
			continue // an empty row, or an exact copy, changes nothing
		case id(next) == "":
			err = fmt.Errorf("it has no %sId", table)
		case seen:
			err = fmt.Errorf("an earlier row has %sId %s too", table, id(next))
		default:
			err = use(next)
		}
		if err != nil {
			r.skipped = append(r.skipped, fmt.Sprintf("%s row %d: %v", table, i+1, err))
		} else {
			used[id(next)] = next
		}
	}
	return used
}

func (c chinook) shop() (store.Shop, []string) {
	r := &reader{tracks: map[cell]int{}, customers: map[cell]int{}, invoices: map[cell]int{}, trackAlbums: map[cell]string{}}
	keep := func(chinookRow) error { return nil }
	r.genres = r.each("Genre", c.Genre, func(x chinookRow) cell { return x.GenreID }, keep)
	r.artists = r.each("Artist", c.Artist, func(x chinookRow) cell { return x.ArtistID }, keep)
	r.albums = r.each("Album", c.Album, func(x chinookRow) cell { return x.AlbumID }, keep)
	r.employees = r.each("Employee", c.Employee, func(x chinookRow) cell { return x.EmployeeID }, keep)
	r.each("Track", c.Track, func(x chinookRow) cell { return x.TrackID }, r.track)
	r.each("Customer", c.Customer, func(x chinookRow) cell { return x.CustomerID }, r.customer)
	r.each("Invoice", c.Invoice, func(x chinookRow) cell { return x.InvoiceID }, r.invoice)
	r.each("InvoiceLine", c.InvoiceLine, func(x chinookRow) cell { return x.InvoiceLineID }, r.line)
	return r.Shop, r.skipped
}

func (r *reader) track(x chinookRow) error {
	price, err := store.USD.Parse(string(x.UnitPrice))
	if err != nil {
		return err
	}
	album := r.albums[x.AlbumID]
	r.tracks[x.TrackID], r.trackAlbums[x.TrackID] = len(r.Tracks), string(album.Title)
	r.Tracks = append(r.Tracks, store.Track{
		ID: store.TrackID(x.TrackID), Title: string(x.Name), Artist: string(r.artists[album.ArtistID].Name),
		Genre: string(cmp.Or(r.genres[x.GenreID].Name, "Other")), Price: price, Currency: store.USD,
	})
	return nil
}

func (r *reader) customer(x chinookRow) error {
	if x.fullName() == "" {
		return errors.New("it has no FirstName or LastName")
	}
	r.customers[x.CustomerID] = len(r.Customers)
	r.Customers = append(r.Customers, store.Persona{
		Customer: store.Customer{ID: store.CustomerID(x.CustomerID), Currency: store.USD, Rep: r.employees[x.SupportRepID].fullName()},
		Details:  store.Profile{Name: x.fullName(), Email: string(x.Email), Country: string(x.Country)},
	})
	return nil
}

func (r *reader) invoice(x chinookRow) error {
	owner, known := r.customers[x.CustomerID]
	if !known {
		return fmt.Errorf("its customer %q is not among the usable rows", x.CustomerID)
	}
	date, dateErr := r.dates.parse(string(x.InvoiceDate))
	total, totalErr := store.USD.Parse(string(x.Total))
	if err := cmp.Or(dateErr, totalErr); err != nil {
		return err
	}
	if since := &r.Customers[owner].Since; since.IsZero() || date.Before(*since) {
		*since = date
	}
	r.invoices[x.InvoiceID] = len(r.Invoices)
	r.Invoices = append(r.Invoices, store.Invoice{
		ID: store.InvoiceID(x.InvoiceID), Customer: store.CustomerID(x.CustomerID), Date: date, Total: total, Currency: store.USD,
	})
	return nil
}

func (r *reader) line(x chinookRow) error {
	invoice, known := r.invoices[x.InvoiceID]
	if !known {
		return fmt.Errorf("its invoice %q is not among the usable rows", x.InvoiceID)
	}
	price, err := store.USD.Parse(string(x.UnitPrice))
	if err != nil {
		return err
	}
	quantity, err := strconv.Atoi(string(cmp.Or(x.Quantity, "1")))
	if err != nil || quantity < 1 || store.Cents(quantity) > store.MaxCents/max(price, 1) {
		return fmt.Errorf("the quantity %q is not a usable whole number", x.Quantity)
	}
	line := store.Line{
		ID: store.LineID(x.InvoiceLineID), Kind: store.LineItem, Title: "Track " + string(x.TrackID), Track: store.TrackID(x.TrackID),
		Quantity: quantity, Amount: price * store.Cents(quantity),
	}
	if i, listed := r.tracks[x.TrackID]; listed {
		track := &r.Tracks[i]
		line.Title, line.Artist, line.Genre, line.Album = track.Title, track.Artist, track.Genre, r.trackAlbums[x.TrackID]
		track.Sold += quantity
	}
	r.Invoices[invoice].Lines = append(r.Invoices[invoice].Lines, line)
	return nil
}
