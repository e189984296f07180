package shopfile_test

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/store"
	"countersign/store/shopfile"
)

const shopify = `Name,Email,Financial Status,Currency,Subtotal,Shipping,Taxes,Total,Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,Billing Name,Refunded Amount
#1,zoe@example.com,partially_refunded,USD,36.00,5.00,3.60,44.60,4.00,2025-01-31 10:00:00 -0500,3,"Mug, large",10.00,Zoë Sample,2.00
#1,,,,,,,,,,1,Spoon,10.00,,
#2,zoe@example.com,pending,USD,9.00,0,0,9.00,0,2025-02-01 10:00:00 -0500,1,Fork,9.00,Zoë Sample,0
#3,,paid,JPY,1250,0,0,1250,0,2025-02-02 10:00:00 +0900,1,Bowl,1250,,0
`

const plain = `customer_id,customer_name,invoice_id,date,item,quantity,unit_price,currency
7,Zoë Sample,A1,2025-01-31,"Mug, large",2,1200.50,EUR
8,Ivo Specimen,A2,2025-02-01,Fork,1,9.00,USD
7,Zoë Sample,A1,2025-01-31,Spoon,1,0.25,EUR
`

// summary has a line for each invoice, earlier refund and skipped row.
func summary(text string, o shopfile.Options) string {
	shop, skipped, err := readWith(text, o)
	var lines []string
	for _, i := range shop.Invoices {
		line := fmt.Sprint(i.ID, " ", i.Date.Format(time.DateOnly), " ", i.Total, " ", i.Currency)
		for _, l := range i.Lines {
			line += fmt.Sprintf(" [%s %d]", l.Title, l.Amount)
		}
		lines = append(lines, line+map[bool]string{true: " unpriced"}[i.Unpriced])
	}
	for _, r := range shop.PastRefunds {
		lines = append(lines, fmt.Sprint("refunded ", r.Invoice, " ", r.Amount))
	}
	for _, l := range slices.Concat(shop.Refunds, shop.Disputes) {
		lines = append(lines, fmt.Sprint(l.ID, " ", l.Customer, "/", l.Invoice, " ", l.Amount, " closed:", l.Closed))
	}
	if shop.Unpaid != nil {
		lines = append(lines, fmt.Sprint("unpaid ", shop.Unpaid))
	}
	if err != nil {
		lines = append(lines, err.Error())
	}
	return strings.Join(append(lines, skipped...), "\n")
}

const plainSummary = "A1 2025-01-31 240125 EUR [Mug, large 240100] [Spoon 25]\nA2 2025-02-01 900 USD [Fork 900]"

func TestEachSortOfTableGivesTheRightCents(t *testing.T) {
	for text, want := range map[string]string{
		plain: plainSummary,
		shopify: "#1 2025-01-31 4460 USD [Mug, large 2970] [Spoon 990] [Shipping 500]\n#3 2025-02-02 1250 JPY [Bowl 1250]\n" +
			"refunded #1 200\nunpaid [#2]",
		"Name,Email,Created at,Total,Currency,Lineitem name\n#1,a@example.com,2025-01-05,10.00,USD,Mug\n#1,,,,,Fork\n": "" +
			"#1 2025-01-05 1000 USD [Mug 0] [Fork 0] unpriced",
		"Name,Email,Created at,Total,Currency,Lineitem name,Lineitem price\n#1,a@example.com,2025-01-05,1.00,USD,A,1\n#1,,,,,B,1\n#1,,,,,C,1\n": "" +
			"#1 2025-01-05 100 USD [A 34] [B 33] [C 33]",
		"refund_id,invoice_id,date,amount\nr1,A1,2025-03-01,(5.00)\n":                                    "r1 /A1 5.00 closed:false",
		"dispute_id,customer_id,invoice_id,date,status\nd1,7,,2025-03-01,Open\nd2,7,A1,2025-03-01,won\n": "d1 7/  closed:false\nd2 7/A1  closed:true",
	} {
		if got := summary(text, shopfile.Options{}); got != want {
			t.Errorf("%s\ngave\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestATableAsPeopleSaveItGivesTheSameShop(t *testing.T) {
	separated := func(by rune) string {
		var out strings.Builder
		rows, _ := csv.NewReader(strings.NewReader(plain)).ReadAll()
		w := csv.NewWriter(&out)
		w.Comma = by
		_ = w.WriteAll(rows)
		return out.String()
	}
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plain) }
	header, _, _ := strings.Cut(plain, "\n")
	for _, text := range []string{
		separated('\t'), strings.NewReplacer("1200.50", "1.200,50", "0.25", "0,25 €").Replace(separated(';')),
		"Orders, first quarter\n\n" + plain, replaced("\n", "\r\n,,,,,,,\r\n"), replaced("\n", "\r"), plain + header + "\n",
		replaced("customer_id", " Customer ID", "unit_price", "UNIT PRICE", "EUR", "eur"), replaced("9.00", "$9", "1200.50", `"1,200.50"`),
		replaced("2025-01-31", "31/01/2025", "2025-02-01", "01/02/2025"), replaced("2025-01-31", "1/31/25", "2025-02-01", "2/1/25"),
		replaced("2025-01-31", "45688", "2025-02-01", "1 Feb 2025"), replaced(",2,", ",2.0,", "A2", `"=""A2"""`),
		replaced("9.00", "９．００", "USD", "ＵＳＤ", "2025-02-01", "２０２５／０２／０１"), replaced("1200.50", "1.20050E+03"),
	} {
		if got := summary(text, shopfile.Options{}); got != plainSummary {
			t.Errorf("%q\ngave\n%s", text, got)
		}
	}
}

func TestWhatIsDoubtfulIsNamedAndNeverGuessed(t *testing.T) {
	for _, c := range [][3]string{
		{"2025-02-01", "01/02/2025", "--dates dmy"}, {"9.00", "nine", "line 3: "}, {"2025-02-01", "2025-02-30", "line 3: the date"},
		{"9.00", "9,00", "line 3: it has more cells"}, {"A2", "1.23E+11", "line 3: a spreadsheet has rounded"},
		{"0.25,EUR", "0.25,USD", "line 4: its currency differs from that on line 2"}, {"Fork,1", "Fork,-1", "line 3: the quantity"},
		{"Fork", `"Fork`, "quote on line 3"}, {"Zoë", "Zo\xeb", "line 2 is not in UTF-8"}, {"invoice_id", "ref", "no column invoice_id"},
		{"Fork", strings.Repeat("x", 2<<20), "over 1024 KiB"}, {",currency", ",notes", "--currency"},
	} {
		if got := summary(strings.Replace(plain, c[0], c[1], 1), shopfile.Options{}); !strings.Contains(got, c[2]) {
			t.Errorf("with %.40q it gave\n%s\nwant %q", c[1], got, c[2])
		}
	}
	if got := summary(strings.Replace(plain, "2025-02-01", "01/02/2025", 1), shopfile.Options{Dates: "dmy"}); got != plainSummary {
		t.Errorf("with --dates: %s", got)
	}
}

func FuzzLinesAlwaysAddUpToWhatWasPaid(f *testing.F) {
	for _, seed := range []string{shopify, plain, clean, "refund_id,invoice_id,date,amount\nr1,A1,2025-03-01,5\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		shop, _, _ := read(text)
		for _, invoice := range shop.Invoices {
			var sum store.Cents
			for _, line := range invoice.Lines {
				sum += max(line.Amount, 0)
			}
			if shop.FromOrders && !invoice.Unpriced && sum != invoice.Total {
				t.Errorf("%+v", invoice)
			}
		}
	})
}
