package shopfile_test

import (
	"strings"
	"testing"

	"countersign/store/shopfile"
)

// reading is a file under one of the headers below, and what it must give. A line of want that ends in … is a prefix.
type reading struct {
	name, text, want string
	options          shopfile.Options
}

const (
	byLine    = "customer_id,invoice_id,date,item,quantity,unit_price"
	byShopify = "Name,Email,Financial Status,Total,Refunded Amount,Id,Created at,Lineitem name,Lineitem price\n"
	byRefund  = "refund_id,invoice_id,date,amount,status,item\n"
)

func check(t *testing.T, readings []reading) {
	t.Helper()
	for _, r := range readings {
		r.options.Currency = "USD"
		got := figures(strings.ReplaceAll(r.text, "DAY", "2026-11-14"), r.options)
		lines, want := strings.Split(got, "\n"), strings.Split(r.want, "\n")
		for i := range min(len(lines), len(want)) {
			if start, open := strings.CutSuffix(want[i], "…"); open && strings.HasPrefix(lines[i], start) {
				lines[i] = want[i]
			}
		}
		if strings.Join(lines, "\n") != r.want {
			t.Errorf("%s gave\n%s\nwant\n%s", r.name, got, r.want)
		}
	}
}

func mapping(column, field string) shopfile.Options {
	return shopfile.Options{Map: map[string]string{column: field}}
}

func TestAnOrderIsReadWholeOrNotAtAll(t *testing.T) {
	const other = "8,B,DAY,Fork,1,9\n"
	check(t, []reading{
		{name: "a bad price", text: byLine + "\n7,A,DAY,Mug,1,60\n7,A,DAY,Jug,1,#VALUE!\n" + other,
			want: "B $9.00 [Fork 900]\nunreadable [A]\nline 2: its order can't be used, because of line 3\nline 3: \"#VALUE!\" is not an amount…"},
		{name: "a discount in words", text: byLine + "\n7,A,DAY,Coat,1,100\n7,A,DAY,Voucher,1,40% off\n" + other,
			want: "B $9.00 [Fork 900]\nunreadable [A]\nline 2: …\nline 3: …"},
		{name: "a row without its order", text: byLine + "\n7,A,DAY,Coat,1,100\n7,,DAY,Voucher,1,-40\n" + other,
			want: "B $9.00 [Fork 900]\nunreadable [A]\nline 2: line 3 names no order…\nline 3: it has no invoice_id"},
		{name: "a file that breaks off", text: byLine + ",refunded\n8,B,DAY,Fork,1,9,0\n7,A,DAY,Coat,1,10",
			want: "B $9.00 [Fork 900]\nunreadable [A]\nline 3: the file ends in the middle…"},
		{name: "nothing else", text: byLine + "\n7,A,DAY,Mug,1,\n", want: "unreadable [A]\nline 2: it has no price…\nerror: it has no usable row…"},
		{name: "a lost row", text: "Name,Email,Subtotal,Total,Created at,Lineitem name,Lineitem price\n#1,a@example.org,50,50,DAY,Mug,20\n",
			want: "#1 $50.00 [Mug 2000] [Other items 3000]\nwarning: the lines come to less…"},
		{name: "a refund's row", text: byRefund + "r1,A,DAY,5,,Mug\nr1,A,DAY,#REF!,,Jug\nr2,B,DAY,1,,\n",
			want: "refund r2 B 1\nunreadable [A]\nline 2: it shares its id…\nline 3: \"#REF!\" is not an amount…"},
	})
}

func TestOverlappingExportsCountOnce(t *testing.T) {
	const a, b = "7,A,DAY,Mug,1,10\n7,A,DAY,Jug,1,20\n", "8,B,DAY,Fork,1,9\n"
	const once = "A $30.00 [Mug 1000] [Jug 2000]\nB $9.00 [Fork 900]"
	const paid, back = "#1,a@example.org,paid,30,0,51,DAY,Mug,10\n#1,,,,,,,Jug,20\n", "#1,a@example.org,partially_refunded,30,10,51,DAY,Jug,20\n#1,,,,,,,Mug,10\n"
	check(t, []reading{
		{name: "apart", text: byLine + "\n" + a + b + a, want: once + "\nwarning: rows that come again…"},
		{name: "together", text: byLine + "\n" + a + a + b, want: once + "\nwarning: rows that come again…"},
		{name: "cut in the middle", text: byLine + "\n" + a + byLine + "\n7,A,DAY,Jug,1,20\n" + b, want: once},
		{name: "a header on every page", text: byLine + "\n7,A,DAY,Mug,1,10\n" + byLine + "\n7,A,DAY,Jug,1,20\n" + b, want: once},
		{name: "edited down", text: byLine + "\n7,A,DAY,Mug,3,10\n" + byLine + "\n7,A,DAY,Mug,1,10\n", want: "A $10.00 [Mug 1000]\nwarning: an order comes more…"},
		{name: "one thing bought twice", text: byLine + "\n" + b + b, want: "B $18.00 [Fork 900] [Fork 900]\nwarning: a row comes twice running…"},
		{name: "a total that says it was once", text: byLine + ",total\n8,B,DAY,Fork,1,9,9\n8,B,DAY,Fork,1,9,9\n", want: "B $9.00 [Fork 900]"},
		{name: "paid since", text: byLine + ",status\n8,B,DAY,Fork,1,9,paid\n8,B,DAY,Fork,1,9,pending\n", want: "B $9.00 [Fork 900]\nwarning: an order comes more…"},
		{name: "refunded since", text: byShopify + paid + back, want: "#1 $30.00 [Jug 2000] [Mug 1000]\nrefunded on #1 1000\nwarning: an order comes more…"},
		{name: "the newer first", text: byShopify + back + paid, want: "#1 $30.00 [Jug 2000] [Mug 1000]\nrefunded on #1 1000\nwarning: an order comes more…"},
		{name: "filled down", text: byShopify + "#1,a@example.org,paid,30,0,51,DAY,Mug,10\n#1,a@example.org,paid,30,0,51,DAY,Jug,20\n", want: "#1 $30.00 [Mug 1000] [Jug 2000]"},
		{name: "two orders of one name", text: byShopify + "#1,b@example.org,pending,9,0,52,DAY,Fork,9\n" + paid,
			want: "#1 $30.00 [Mug 1000] [Jug 2000]\n#1 $9.00 unpaid [Fork 900]"},
		{name: "other columns", text: byLine + "\n" + b + "invoice_id,customer_id,date,item,unit_price,quantity\nC,8,DAY,Urn,5,2\n",
			want: "error: line 3 starts another table…"},
	})
}

func TestRowsOfOneRefundAreSummed(t *testing.T) {
	const parts = "r1,A,DAY,70.00,pending,Coat\nr1,A,DAY,-10,pending,Belt\n"
	check(t, []reading{
		{name: "a row for each line", text: byRefund + parts, want: "refund r1 A 80.00"},
		{name: "two of one price", text: byRefund + "r1,A,DAY,15,,Mug\nr2,B,DAY,1,,\nr1,A,DAY,15,,Cup\n", want: "refund r1 A 30.00\nrefund r2 B 1"},
		{name: "pasted twice", text: byRefund + parts + "r2,B,DAY,1,,\n" + parts, want: "refund r1 A 80.00\nrefund r2 B 1"},
		{name: "failed since", text: byRefund + "r1,A,DAY,5,pending,\nr1,A,DAY,5,failed,\n", want: "refund r1 A 5 failed"},
		{name: "without ids", text: byRefund + ",A,DAY,5,,\n,A,DAY,5,,\n", want: "refund A 5\nrefund A 5"},
		{name: "a strange status", text: byRefund + "r1,A,DAY,5,mailed,\n", want: "refund r1 A 5\nwarning: a refund has a status…"},
		{name: "a dispute as it went", text: "dispute_id,order,date,status,amount\nd1,A,DAY,lost,20\nd1,A,DAY,open,20\n", want: "dispute d1 A 20 closed lost"},
		{name: "Stripe's", text: "id,Charge ID,Created (UTC),Amount,Status\nre_1,ch_1,DAY,5.00,succeeded\n", options: shopfile.Options{Name: "refunds.csv"},
			want: "refund re_1 ch_1 5.00"},
	})
	if got := figures("refund_id,invoice_id,date,amount\nr1,A,2026-11-14,\"€1,50\"\nr1,A,2026-11-14,€2\n", shopfile.Options{}); got != "refund r1 A €3.50" {
		t.Errorf("without a currency: %s", got)
	}
}

func TestAColumnThatMayMatterIsNamedUntilItIsMappedOrIgnored(t *testing.T) {
	const porto = byLine + ",Porto,Colour,Weight\n7,A,DAY,Mug,1,10,4.90,red,1.25\n8,B,DAY,Fork,1,9,0.00,grey,0.10\n"
	const cases = "customer_id,invoice_id,date,item,Case Qty,unit_price\n7,A,DAY,Mug,12,10\n"
	check(t, []reading{
		{name: "money", text: porto, want: "A $10.00 [Mug 1000] unread [Porto]\nB $9.00 [Fork 900]\nwarning: the column \"Porto\" looks like money, " +
			"and was not read (1 order, on line 2): their cards are flagged until you import it with --map Porto=FIELD or --ignore Porto"},
		{name: "mapped", text: porto, options: mapping("porto", "Shipping"), want: "A $14.90 [Mug 1000] [Shipping 490]\nB $9.00 [Fork 900]"},
		{name: "ignored", text: porto, options: shopfile.Options{Ignore: []string{"PORTO"}}, want: "A $10.00 [Mug 1000]\nB $9.00 [Fork 900]"},
		{name: "a quantity", text: cases, want: "A $10.00 [Mug 1000] unread [Case Qty]\nwarning: the column \"Case Qty\" looks like a quantity…"},
		{name: "a quantity, mapped", text: cases, options: mapping("Case Qty", "quantity"), want: "A $120.00 [12×Mug 12000]"},
		{name: "a status", text: byLine + ",Return Status\n7,A,DAY,Mug,1,10,sent back\n", want: "A $10.00 [Mug 1000] unread [Return Status]\nwarning: …"},
		{name: "a line's total that differs", text: byLine + ",amount\n7,A,DAY,Mug,2,10,16\n", want: "A $20.00 [2×Mug 2000] unread [amount]\nwarning: …"},
		{name: "no such column", text: porto, options: mapping("Fracht", "shipping"), want: "error: the header on line 1 has no column \"Fracht\"…"},
		{name: "no such field", text: porto, options: mapping("Porto", "postage"), want: "error: there is no field \"postage\"…"},
		{name: "every column mapped", text: "Kunde;Nr;Tag;Summe\n7;A;DAY;9,50\n", want: "A $9.50",
			options: shopfile.Options{Map: map[string]string{"Kunde": "customer_id", "Nr": "invoice_id", "Tag": "date", "Summe": "total"}}},
	})
}

func TestARateIsNotTakenForAnAmount(t *testing.T) {
	rates := byLine + ",discount\n7,A,DAY,Mug,8,12,0.25\n7,A,DAY,Jug,2,15,0\n"
	check(t, []reading{
		{name: "either", text: rates, want: "error: the discount 0.25 could be an amount or a rate: say which with --map discount=discount or --map discount=discount_rate"},
		{name: "a rate", text: rates, options: mapping("discount", "discount_rate"), want: "A $102.00 [8×Mug 7200] [2×Jug 3000]"},
		{name: "an amount", text: rates, options: mapping("discount", "discount"), want: "A $125.75 [8×Mug 9575] [2×Jug 3000]"},
		{name: "a total says", text: byLine + ",discount,total\n7,A,DAY,Mug,1,100,0.5,60\n7,A,DAY,Jug,1,10,0,60\n", want: "A $60.00 [Mug 5000] [Jug 1000]"},
		{name: "a header says", text: byLine + ",Discount %\n7,A,DAY,Mug,1,50,10\n", want: "A $45.00 [Mug 4500]"},
		{name: "a sign says", text: byLine + ",discount,tax\n7,A,DAY,Mug,1,50,10%,20%\n", want: "A $54.00 [Mug 5400]"},
		{name: "a tax", text: byLine + ",tax\n7,A,DAY,Mug,1,50,0.2\n", want: "error: the tax 0.2 could be…"},
		{name: "a small tax", text: byLine + ",tax\n7,A,DAY,Song,1,0.99,0.08\n", want: "A $1.07 [Song 107]"},
	})
}

func TestAPlainTableUnderOtherNames(t *testing.T) {
	check(t, []reading{
		{name: "payments", text: "Order No,Client ID,Date,Amount,amount_refunded\nA,7,DAY,80,50\n", want: "A $80.00\nrefunded on A 5000"},
		{name: "amounts of lines", text: "Order,Email,Date,Product,Qty,Amount\nA,a@example.org,DAY,Mug,2,30\nA,a@example.org,DAY,Jug,1,5\n", want: "A $35.00 [2×Mug 3000] [Jug 500]"},
		{name: "a currency in the header", text: "Order,Customer,Date,Total (EUR)\nA,7,DAY,19.990000000000002\n", want: "A €19.99"},
		{name: "partly paid", text: "Order,Customer,Date,Total,Amount Paid\nA,7,DAY,75,45\n", want: "A $75.00 partial short 3000"},
		{name: "two statuses", text: "Order,Customer,Date,Total,Status,Payment Status\nA,7,DAY,75,shipped,pending\n", want: "A $75.00 unpaid"},
		{name: "rupees", text: "Order,Customer,Date,Total,Currency\nA,7,DAY,\"2,499.50\",PKR\n", want: "A 2499.50 PKR"},
		{name: "ids as a spreadsheet leaves them", text: byLine + "\n7,\"1,001\",DAY,Mug,1,5\n7,１００１,DAY,Jug,1,5\nNaN,2,DAY,Urn,1,5\n",
			want: "1001 $10.00 [Mug 500] [Jug 500]\nunreadable [2]\nline 4: it has no customer_id"},
		{name: "an old Mac's", text: byLine + ",note\r7,A,DAY,Mug,1,5,\"two\nlines\"\r", want: "A $5.00 [Mug 500]"},
		{name: "a catalogue", text: "SKU,Name,Price,Category\nM1,Mug,15,Kitchen\nM2,Jug,free,\n", want: "M1 Mug $15.00 Kitchen []\nline 3: …"},
	})
}
