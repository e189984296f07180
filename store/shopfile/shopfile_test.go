package shopfile_test

import (
	"context"
	"reflect"
	"strings"
	"testing"

	"countersign/store"
	"countersign/store/shopfile"
)

const clean = `{
 "Genre": [{"GenreId": 1, "Name": "Folk"}], "Artist": [{"ArtistId": 1, "Name": "Tin Lantern"}],
 "Album": [{"AlbumId": 1, "Title": "Wick", "ArtistId": 1}],
 "Track": [{"TrackId": 5, "Name": "Ember Jig", "AlbumId": 1, "GenreId": 1, "UnitPrice": 1.15}],
 "Employee": [{"EmployeeId": 3, "FirstName": "Robin", "LastName": "Example"}],
 "Customer": [{"CustomerId": 7, "FirstName": "Zoë", "LastName": "Sample", "SupportRepId": 3}],
 "Invoice": [{"InvoiceId": 9, "CustomerId": 7, "InvoiceDate": "2025-01-02T00:00:00", "Total": 3.45}],
 "InvoiceLine": [{"InvoiceLineId": 11, "InvoiceId": 9, "TrackId": 5, "UnitPrice": 1.15, "Quantity": 3}]
}`

func read(text string) (store.Shop, []string, error) { return readWith(text, shopfile.Options{}) }

func readWith(text string, o shopfile.Options) (store.Shop, []string, error) {
	file, err := shopfile.Read(context.Background(), strings.NewReader(text), o)
	return file.Shop, file.Skipped, err
}

func TestTablesAreJoinedWithExactAmounts(t *testing.T) {
	shop, skipped, err := read(clean)
	if err != nil || skipped != nil {
		t.Fatal(err, skipped)
	}
	customer, line := shop.Customers[0], shop.Invoices[0].Lines[0]
	if customer.Details.Name != "Zoë Sample" || customer.Rep != "Robin Example" || customer.Since.Year() != 2025 {
		t.Errorf("customer: %+v", customer)
	}
	if line.Amount != 345 || line.Title != "Ember Jig" || line.Artist != "Tin Lantern" || line.Genre != "Folk" || shop.Tracks[0].Sold != 3 {
		t.Errorf("line: %+v", line)
	}
}

func TestOtherSpellingsGiveTheSameShop(t *testing.T) {
	want, _, _ := read(clean)
	for _, change := range [][2]string{
		{`"CustomerId": 7`, `"customerid": " 7 "`}, {`"Invoice":`, `"INVOICE":`}, {`3.45`, `"$3,45"`},
		{"2025-01-02T00:00:00", "2025/1/2"}, {"2025-01-02T00:00:00", "2 Jan 2025"}, {"\n", "\r\n"},
		{`"Customer": [`, `"Customer": [{}, null, `}, {`"CustomerId": 7`, `"CustomerId": 7.0`}, {"3.45", "3.450E+00"},
		{"2025-01-02T00:00:00", "2 Jan 2025 00:00:00"},
	} {
		got, skipped, err := read(strings.ReplaceAll(clean, change[0], change[1]))
		if err != nil || skipped != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %v %v", change[1], err, skipped)
		}
	}
}

func TestUnusableRowsAreNamed(t *testing.T) {
	for want, change := range map[string][2]string{
		"Invoice row 1: the date":             {"2025-01-02T00:00:00", "01/02/2025"},
		"Invoice row 1: the amount":           {"3.45", "-3.45"},
		"Invoice row 1: its customer":         {`9, "CustomerId": 7`, `9, "CustomerId": 8`},
		"InvoiceLine row 1: the quantity":     {`"Quantity": 3`, `"Quantity": 1.5`},
		"Customer row 1: it is not an object": {`"Customer": [`, `"Customer": [5, `},
		"Customer row 2: an earlier row has":  {`"Customer": [`, `"Customer": [{"CustomerId": 7, "FirstName": "Ivo"}, `},
		"Track row 1: a field is [] where":    {`"Ember Jig"`, `[]`},
		"Genre row 1: it has no GenreId":      {`"GenreId": 1, "Name"`, `"Name"`},
	} {
		_, skipped, err := read(strings.Replace(clean, change[0], change[1], 1))
		if err != nil || len(skipped) == 0 || !strings.HasPrefix(skipped[0], want) {
			t.Errorf("want %q, got %v %v", want, skipped, err)
		}
	}
}

func TestOtherFilesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"": "it is empty", "id,name\n1,Zoë": "no header", "[1]": "no header", "{}": "Chinook's shape", "PK\x03\x04\x00": "not text", `{"Customer": []}`: "no usable customer",
		clean[:200]: "breaks off at line 4",
	} {
		if _, _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}
