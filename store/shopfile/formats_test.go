package shopfile_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"countersign/store"
	"countersign/store/shopfile"
)

// sample reads a file of testdata, or one of faults/, which is kept outside the project.
func sample(t testing.TB, name string) string {
	t.Helper()
	dir := "testdata"
	if strings.HasPrefix(name, "faults/") {
		if dir = os.Getenv("CONSOLE_TEST_DATA"); dir == "" {
			t.Skipf("set CONSOLE_TEST_DATA to a folder with %s", name)
		}
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func readAll(text string, o shopfile.Options) (shopfile.File, []store.Invoice, error) {
	o.Lazy = true
	file, err := shopfile.Read(context.Background(), strings.NewReader(text), o)
	var invoices []store.Invoice
	for i := 0; file.Orders != nil && i < file.Orders.Len(); i++ {
		invoices = append(invoices, file.Orders.Invoice(i))
	}
	return file, invoices, err
}

// figures has a line for all that a file says about money, and for all that is said about the file.
func figures(text string, o shopfile.Options) string {
	file, invoices, err := readAll(text, o)
	var lines []string
	say := func(parts ...any) { lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(parts...)), " ")) }
	when := func(so bool, text string) string { return map[bool]string{true: text}[so] }
	for _, i := range invoices {
		var items []string
		for _, l := range i.Lines {
			items = append(items, fmt.Sprintf("[%s%s %d]", when(l.Quantity != 1, fmt.Sprint(l.Quantity, "×")), l.Title, l.Amount))
		}
		say(i.ID, i.Currency.Format(i.Total), i.Payment, when(i.Uncaptured != 0, fmt.Sprint("short ", i.Uncaptured)),
			strings.Join(items, " "), when(i.UnreadColumns != nil, fmt.Sprint("unread ", i.UnreadColumns)))
	}
	for _, r := range file.PastRefunds {
		say("refunded", r.ID, r.Amount)
	}
	for _, l := range file.Refunds {
		say("refund", l.ID, l.Invoice, l.Amount, when(l.Failed, "failed"))
	}
	for _, l := range file.Disputes {
		say("dispute", l.ID, l.Invoice, l.Amount, when(l.Closed, "closed"), when(l.Lost, "lost"))
	}
	for _, p := range file.Products {
		say(p.ID, p.Title, p.Currency.Format(p.Price), p.Category, p.Tags, when(p.Withdrawn, "withdrawn"))
	}
	if file.Unreadable != nil {
		say("unreadable", file.Unreadable)
	}
	for _, warning := range file.Warnings {
		say("warning:", warning)
	}
	if lines = append(lines, file.Skipped...); err != nil {
		say("error:", err)
	}
	return strings.Join(lines, "\n")
}

var samples = map[string][2]string{
	"faults/base-orders.csv":      {"orders", "901 $50.00 [Camp stove 5000]\n902 $36.00 [Lantern 3600]"},
	"faults/outstanding.csv":      {"shopify", "#3101 $75.00 short 3000 [Clay planter 4000] [Watering can 3000] [Shipping 500]"},
	"faults/refunded-residue.csv": {"shopify", "#3401 €91.40 [Sun hat 9140]\nrefunded on #3401 9140"},
	"faults/untaxed-line.csv":     {"shopify", "#3201 $64.00 [Desk lamp 5400] [Tip 1000]"},
	"faults/shipping-tax.csv":     {"shopify", "#3301 $55.00 [Bird feeder 4400] [Shipping 1100]"},
	"faults/one-of-many.csv":      {"shopify", "#3501 $45.00 [3×Stoneware mug 4500]"},
	"faults/cod-pending.csv":      {"shopify", "#cod101 1400.00 PKR unpaid [Face cream 120000] [Shipping 20000]"},
	"shopify-full.csv": {"shopify", "#1001 $1372.80 [4×Mug, large 19440] [Oak table 116640] [Shipping 1200]\n" +
		"#1002 $47.50 [Bird feeder 4400] [Duties 350]\n#1003 $9.00 voided [Fork 900]\nrefunded on #1001 4860"},
	"shopify-products.csv": {"shopify-products", "MUG-S Stoneware mug - Small $15.00 Mugs [kitchen gifts]\n" +
		"MUG-L Stoneware mug - Large $18.50 Mugs [kitchen gifts]\ncard Gift card $25.00 Gifts [gift card]\nTBL-1 Oak table $1200.00 Furniture [] withdrawn"},
	"faults/refunded-column.csv": {"woocommerce", "910 $80.00\nrefunded on 910 5000"},
	"faults/woo-processing.csv":  {"woocommerce", "501 $45.00\n502 $25.00\n503 $70.00 unpaid"},
	"faults/woo-guest-zero.csv": {"woocommerce", "7001 $24.00 [Tea tin 2000] [Shipping 400]\n7002 $64.00 [Iron kettle 6000] [Shipping 400]\n" +
		"7003 $18.00 [2×Strainer 1800]"},
	"woo-packed.csv": {"woocommerce", "W-1081 €44.40 [2×Tea | tin 2400] [Strainer 1200] [Shipping 600] [Fees 240]\n" +
		"W-1082 €18.00 unpaid [Kettle 1800]\nW-1083 €9.00 short 900 [Fork 900]\nrefunded on W-1081 750"},
	"woo-items.csv":          {"woocommerce", "91 $34.00 [2×Tea tin 2000] [Strainer 1000] [Shipping 400]\n92 $18.00 unpaid [Kettle 1800]\nrefunded on 91 600"},
	"faults/squarespace.csv": {"squarespace", "11 $28.00 [Fig soap 900] [Bath salts 1300] [Shipping 600]"},
	"faults/etsy.csv":        {"etsy", "3100000001 $22.50\n3100000002 $27.00"},
	"etsy-orders.csv":        {"etsy", "3100000011 $45.00\n3100000012 $30.00\nrefunded on 3100000011 1000"},
	"etsy-items.csv":         {"etsy", "3100000011 $43.60 [2×Soy candle - Scent:Fig 2970] [Wick trimmer 990] [Shipping 400]"},
	"faults/stripe-payments.csv": {"stripe", "ch_demo001 $40.00 [Workshop seat 4000]\nch_demo002 $60.00 [Workshop pair 6000]\n" +
		"refunded on ch_demo002 1500"},
	"stripe-disputed.csv": {"stripe", "ch_demo011 €40.00 [Workshop seat 4000]\nch_demo012 €60.00 voided [Payment 6000]\n" +
		"ch_demo013 €25.00 voided [Deposit 2500]\ndispute ch_demo011 40.00 closed lost"},
	"faults/unknown-quantity.csv":   {"orders", "30100 $182.00 [12×K10_001 10200] [4×K10_002 8000]"},
	"faults/freight.csv":            {"orders", "20002 $42.40 [5×Rye flour 3000] [Shipping 1240]"},
	"faults/invoiceno.csv":          {"orders", "700100 $24.00 [4×BLUE ENAMEL JUG 1300] [10×PAPER STAR GARLAND 1100]"},
	"faults/no-lines.csv":           {"orders", "951 $24.00\n952 $31.00"},
	"faults/lost-chargeback.csv":    {"disputes", "dispute dp_a1 901 closed lost"},
	"faults/failed-refund.day1.csv": {"refunds", "refund re_a1 901 50.00"},
	"faults/failed-refund.csv":      {"refunds", "refund re_a1 901 50.00 failed"},
}

var inDollars = shopfile.Options{Currency: store.USD}

func TestEachFormatGivesTheRightCentsWithNoWarning(t *testing.T) {
	for name, want := range samples {
		t.Run(name, func(t *testing.T) {
			text := sample(t, name)
			file, _, _ := readAll(text, inDollars)
			if got := figures(text, inDollars); got != want[1] || file.Format != want[0] {
				t.Errorf("read as %s:\n%s\nwant %s:\n%s", file.Format, got, want[0], want[1])
			}
		})
	}
}

func TestAmountsMayCarryTheSignOfTheirCurrency(t *testing.T) {
	const shekels = "#51 45.00 ILS [Filter papers 4500]\n#52 80.00 ILS [Tamper 8000]"
	if got := figures(sample(t, "faults/currency-sign.csv"), shopfile.Options{Currency: "ILS"}); got != shekels {
		t.Error(got)
	}
}

func TestEachFormatPastedTwiceCountsOnce(t *testing.T) {
	for name, want := range samples {
		t.Run(name, func(t *testing.T) {
			text := sample(t, name)
			if got := figures(text+"\ufeff"+text, inDollars); got != want[1] {
				t.Errorf("got\n%s\nwant\n%s", got, want[1])
			}
		})
	}
}

func TestAnOrderKeepsWhatItsExportKnows(t *testing.T) {
	file, invoices, err := readAll(sample(t, "shopify-full.csv"), shopfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := store.Invoice{
		ID: "#1001", Customer: store.CustomerID("ines.varga@example.org").Stored(), Date: time.Date(2026, 11, 14, 15, 15, 0, 0, time.UTC),
		Total: 137280, Currency: store.USD, PlatformID: "5500000001001", PaymentID: "c1001.1", PaymentMethod: "Shopify Payments",
		Fulfilment: store.PartlyFulfilled, FulfilledAt: time.Date(2026, 11, 16, 14, 0, 0, 0, time.UTC), Risk: store.RiskLow, Row: 2,
		Text: store.OrderText{Address: "1 Sample Street, Flat 2, Exampleton, MA 01234, US", Country: "US", Tags: []string{"vip", "final-sale"}},
		Lines: []store.Line{
			{Kind: store.LineItem, Title: "Mug, large", Quantity: 4, Amount: 19440, Tax: 1440, SKU: "MUG-L", Fulfilment: store.Fulfilled},
			{Kind: store.LineItem, Title: "Oak table", Quantity: 1, Amount: 116640, Tax: 8640, SKU: "TBL-1", Fulfilment: store.Unfulfilled},
			{Kind: store.LineShipping, Title: "Shipping", Quantity: 1, Amount: 1200},
		},
	}
	if !reflect.DeepEqual(invoices[0], want) {
		t.Errorf("got  %+v\nwant %+v", invoices[0], want)
	}
	if invoices[1].Risk != store.RiskHigh || invoices[1].Shipped() || !invoices[2].Cancelled || invoices[2].Customer != "guest-1003" {
		t.Errorf("%+v", invoices[1:])
	}
	if !file.Totals || !file.Platform || file.UnpaidOrders != 1 || file.PastRefunds[0].Invoice != "5500000001001" ||
		file.Orders.Owner(2) != (store.Owner{Invoice: "#1003", Customer: "guest-1003"}) {
		t.Errorf("%+v", file)
	}
}

func TestWordsInAnExportsOwnColumnsRaiseNoWarning(t *testing.T) {
	var columns []string
	for _, side := range []string{"Billing", "Shipping", "Delivery"} {
		for _, part := range strings.Fields("Street Address1 Address2 Company City Zip Postcode Province State Country Phone") {
			columns = append(columns, side+" "+part)
		}
	}
	columns = append(columns, "Note Attributes", "Vendor", "Employee", "Location", "Device ID", "Source", "Payment Terms Name",
		"Payment References", "Team Tag", "Marketing Status Note")
	text := "Name,Email,Financial Status,Created at,Currency,Total,Lineitem name,Lineitem quantity,Lineitem price," +
		strings.Join(columns, ",") + "\n#1,a@example.com,paid,2026-01-05,USD,10.00,Mug,1,10.00" + strings.Repeat(",12 Elm", len(columns))
	if file, invoices, err := readAll(text, inDollars); err != nil || len(invoices) != 1 || file.Warnings != nil {
		t.Errorf("read %d orders, %v, with the warnings %q", len(invoices), err, file.Warnings)
	}
}

func TestGuestsAreDifferentPeople(t *testing.T) {
	for name, want := range map[string]string{
		"faults/woo-guest-zero.csv": "Ines Varga, Tobias Renner, Lotte Amsel",
		"etsy-orders.csv":           "Ines O'Varga, Tobias Renner",
		"etsy-items.csv":            "Ines Varga",
		"stripe-disputed.csv":       ", , Guest, order ch_demo013",
	} {
		t.Run(name, func(t *testing.T) {
			file, _, _ := readAll(sample(t, name), inDollars)
			var names []string
			for _, p := range file.Customers {
				names = append(names, p.Details.Name)
			}
			if got := strings.Join(names, ", "); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
