package shopify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/fake"
	"countersign/ui/internal/connect/shopifytest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) (*shopifytest.Server, *Client) {
	s := shopifytest.New()
	t.Cleanup(s.Close)
	return s, clientFor(s.Env()...)
}

func clientFor(env ...string) *Client {
	return must(New(connect.Config{Getenv: fake.Getenv(env...), Pause: fake.NoPause}))
}

// changes reads a whole pass.
func changes(t *testing.T, c *Client, position string) (names []string, next string) {
	for {
		page := must(c.Changes(t.Context(), position))
		for _, order := range page.Orders {
			names = append(names, string(order.Invoice.ID))
		}
		if position = page.Next; page.Last {
			return names, position
		}
	}
}

// mugs comes to $43.20 for three mugs, $21.60 for a lamp and $5.40 for shipping.
func mugs() shopifytest.Order {
	return shopifytest.Order{
		Email: "Ada@example.org", Customer: "Ada Moss", Shipping: 500, ShippingTax: 40,
		Lines: []shopifytest.Line{
			{Title: "Mug", SKU: "MUG", Quantity: 3, Price: 1500, Discount: 500, Tax: 320}, {Title: "Lamp", Price: 2000, Tax: 160},
		},
	}
}

func live(t *testing.T, c *Client, id string) connect.Order {
	return must(c.Order(t.Context(), store.Invoice{PlatformID: id, Date: time.Now()}))
}

// instruction is for an order as it is now, whose lines are numbered from 1.
func instruction(t *testing.T, c *Client, id string, terms store.Terms) guard.Instruction {
	in := guard.Instruction{Key: "store-H-" + id, Order: &guard.Invoice{Invoice: live(t, c, id).Invoice}}
	for i := range in.Order.Lines {
		in.Order.Lines[i].ID = store.LineID(fmt.Sprint(i + 1))
	}
	terms.Invoice, terms.Currency, terms.OnOrder = in.Order.ID, in.Order.Currency, terms.Kind.ChangesOrder()
	in.ID, in.Terms = "H-1", terms
	return in
}

func carryOut(t *testing.T, c *Client, in guard.Instruction) error {
	plan, err := c.Plan(t.Context(), in)
	for _, request := range plan.Requests {
		if err == nil {
			_, err = request.Send(t.Context())
		}
	}
	return err
}

func describe(invoice store.Invoice) string {
	text := fmt.Sprintf("%d %q-%d:", invoice.Total, invoice.Payment, invoice.Uncaptured)
	for _, line := range invoice.Lines {
		text += fmt.Sprintf(" %d×%s=%d", line.Quantity, line.Title, line.Amount)
	}
	return text
}

func TestOrdersArePriced(t *testing.T) {
	s, c := start(t)
	same := func(*shopifytest.Order) {}
	for name, test := range map[string]struct {
		before func(*shopifytest.Order)
		after  func(id string)
		want   string
	}{
		"plain": {same, nil, `7020 ""-0: 3×Mug=4320 1×Lamp=2160 1×Shipping=540`},
		"tax in the prices": {
			func(o *shopifytest.Order) { o.TaxesIncluded = true }, nil, `6500 ""-0: 3×Mug=4000 1×Lamp=2000 1×Shipping=500`,
		},
		"duties on top": {func(o *shopifytest.Order) { o.Duties = 300 }, nil, `7320 ""-0: 3×Mug=4320 1×Lamp=2160 1×Shipping=540 1×Duties=300`},
		"duties in the prices": {
			func(o *shopifytest.Order) { o.Duties, o.DutiesIncluded = 300, true }, nil, `7020 ""-0: 3×Mug=4320 1×Lamp=2160 1×Shipping=540`,
		},
		"unpaid": {func(o *shopifytest.Order) { o.Unpaid = true }, nil, `7020 "unpaid"-0: 3×Mug=4320 1×Lamp=2160 1×Shipping=540`},
		"paid in euros": {
			func(o *shopifytest.Order) { o.Presentment, o.Rate = "EUR", 93 }, nil, `7020 ""-0: 3×Mug=4320 1×Lamp=2160 1×Shipping=540`,
		},
		"a refunded unit stays": {
			same, func(id string) { s.RefundByStaff(id, 1440, map[int]int{0: 1}) }, `7020 ""-0: 3×Mug=4320 1×Lamp=2160 1×Shipping=540`,
		},
		"a removed unit goes, and its money stays": {
			same, func(id string) { s.RefundByStaff(id, 0, map[int]int{0: 1}) },
			`7020 ""-0: 2×Mug=2880 1×Lamp=2160 1×Shipping=540 1×Other payments=1440`,
		},
		"swapped for something dearer": {same, func(id string) {
			s.RefundByStaff(id, 0, map[int]int{1: 1})
			s.Edit(id, func(o *shopifytest.Order) { o.Lines = append(o.Lines, shopifytest.Line{Title: "Vase", Price: 3000}) })
		}, `7860 "partial"-840: 3×Mug=4320 1×Vase=3000 1×Shipping=540`},
	} {
		order := mugs()
		test.before(&order)
		id := s.Add(order)
		if test.after != nil {
			test.after(id)
		}
		if got := describe(live(t, c, id).Invoice); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, test.want)
		}
	}
}

func longOrder(s *shopifytest.Server, lines int) string {
	order, units := shopifytest.Order{}, map[int]int{}
	for i := range lines {
		order.Lines, units[i] = append(order.Lines, shopifytest.Line{Title: fmt.Sprint("Bead ", i), Price: 100}), 1
	}
	id := s.Add(order)
	s.RefundByStaff(id, 100, units)
	return id
}

func TestALongOrderIsReadWhole(t *testing.T) {
	s, c := start(t)
	if got := live(t, c, longOrder(s, 130)).Invoice; len(got.Lines) != 130 || got.Lines[129].Title != "Bead 129" {
		t.Errorf("read %s", describe(got))
	}
}

func TestChangesArePagedAndThrottled(t *testing.T) {
	s, c := start(t)
	var waits []time.Duration
	c.config.Pause = func(_ context.Context, d time.Duration) error { waits = append(waits, d); return nil }
	for range 30 {
		s.Add(mugs())
	}
	s.Advance(time.Hour)
	s.Change(func() { s.Throttle, s.MaxPage = 2, 7 })
	names, position := changes(t, c, "")
	if len(names) != 30 || !slices.Equal(waits, []time.Duration{6 * time.Second, 6 * time.Second}) {
		t.Fatalf("read %d orders, and waited %v", len(names), waits)
	}
	// The fake, like Shopify at times, doesn't count a dispute as an update.
	for _, step := range []struct {
		change func()
		want   []string
	}{
		{func() { s.RefundByStaff("#1004", 100, nil) }, []string{"#1004"}},
		{func() { s.Dispute("#1009", 1000, "NEEDS_RESPONSE") }, []string{"#1009"}},
		{func() {}, nil},
		{func() { s.Dispute("#1009", 1000, "LOST") }, []string{"#1009"}},
		{func() {}, nil},
	} {
		step.change()
		s.Advance(time.Hour)
		if names, position = changes(t, c, position); !slices.Equal(names, step.want) {
			t.Errorf("read %v, want %v", names, step.want)
		}
	}
}

func TestALostDisputeTakesAllWithoutItsScope(t *testing.T) {
	s, c := start(t)
	id := s.Add(mugs())
	s.Dispute(id, 1000, "LOST")
	if d := live(t, c, id).Disputes[0]; !d.Lost || d.Amount != "10.00" {
		t.Errorf("with the scope: %+v", d)
	}
	s.Change(func() { s.Scopes = []string{"read_orders"} })
	if d := live(t, c, id).Disputes[0]; !d.Lost || d.Amount != "" {
		t.Errorf("without the scope: %+v", d)
	}
}

func TestWhatARefundNames(t *testing.T) {
	s, c := start(t)
	oneMug := store.Terms{Kind: store.Refund, Lines: []store.LineID{"1"}, Units: map[store.LineID]int{"1": 1}, Amount: 1440}
	lowered, all := oneMug, store.Terms{Kind: store.Refund, Lines: []store.LineID{"1", "2", "3"}, Amount: 7020}
	lowered.Amount = 500
	split, euros := mugs(), mugs()
	split.Payments = []shopifytest.Payment{{Amount: 6020}, {Gateway: "gift_card", Amount: 1000}}
	euros.Presentment, euros.Rate = "EUR", 93
	for name, test := range map[string]struct {
		order shopifytest.Order
		terms store.Terms
		want  string
	}{
		"one unit":             {mugs(), oneMug, "1 mugs, 0 lamps, shipping false, [1440]"},
		"less than its price":  {mugs(), lowered, "0 mugs, 0 lamps, shipping false, [500]"},
		"everything":           {mugs(), all, "3 mugs, 1 lamps, shipping true, [7020]"},
		"the gift card first":  {split, oneMug, "1 mugs, 0 lamps, shipping false, [1000 440]"},
		"one unit, in euros":   {euros, oneMug, "1 mugs, 0 lamps, shipping false, [1339]"},
		"everything, in euros": {euros, all, "3 mugs, 1 lamps, shipping true, [6528]"},
	} {
		id := s.Add(test.order)
		in := instruction(t, c, id, test.terms)
		if err := errors.Join(carryOut(t, c, in), carryOut(t, c, in)); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		order := s.Order(id)
		var amounts []int64
		for _, transaction := range order.Refunds[0].Transactions {
			amounts = append(amounts, transaction.Amount)
		}
		r := order.Refunds[0]
		got := fmt.Sprintf("%d mugs, %d lamps, shipping %t, %v", r.Units[order.Lines[0].ID], r.Units[order.Lines[1].ID], r.Shipping, amounts)
		listed := live(t, c, id).Refunds
		if got != test.want || len(listed) != 1 || listed[0].PayoutKey != in.Key || listed[0].Amount != store.USD.Plain(in.Amount) {
			t.Errorf("%s: made %s, want %s; listed as %+v", name, got, test.want, listed)
		}
	}
}

func TestOnlyUnshippedUnitsAreRestocked(t *testing.T) {
	s, c := start(t)
	for fulfilment, want := range map[string]int{"UNFULFILLED": 3, "FULFILLED": 0} {
		order := mugs()
		order.Fulfilment = fulfilment
		id := s.Add(order)
		err := carryOut(t, c, instruction(t, c, id, store.Terms{Kind: store.Refund, Lines: []store.LineID{"1"}, Amount: 4320}))
		if err != nil || s.Order(id).Refunds[0].Restocked != want {
			t.Errorf("%s: %v, and the refunds are %+v", fulfilment, err, s.Order(id).Refunds)
		}
	}
}

func TestACancelledOrderWhoseRefundIsRefusedSaysSo(t *testing.T) {
	s, c := start(t)
	id := s.Add(mugs())
	in := instruction(t, c, id, store.Terms{Kind: store.Cancellation, Amount: 7020})
	s.Dispute(id, 7020, "UNDER_REVIEW")
	for range 2 {
		if err := carryOut(t, c, in); !errors.Is(err, guard.ErrNeedsPerson) || !strings.Contains(err.Error(), "is cancelled, and its refund is still owed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestWhatIsLeftForAPerson(t *testing.T) {
	s, c := start(t)
	lamp := store.Terms{Kind: store.Refund, Lines: []store.LineID{"2"}, Amount: 2160}
	cancel := store.Terms{Kind: store.Cancellation, Amount: 7020}
	edit := func(edit func(*shopifytest.Order)) func(string) { return func(id string) { s.Edit(id, edit) } }
	ship := edit(func(o *shopifytest.Order) { o.Fulfilment = "PARTIALLY_FULFILLED" })
	byBank := edit(func(o *shopifytest.Order) { o.Payments[0].Gateway = "Bank Deposit" })
	for _, test := range []struct {
		terms store.Terms
		since func(id string)
		want  string
	}{
		{lamp, func(id string) { s.RefundByStaff(id, 2160, map[int]int{1: 1}) }, "no longer has 1 × Lamp"},
		{lamp, func(id string) { s.RefundByStaff(id, 6000, nil) }, "only $10.20 left"},
		{lamp, byBank, "move no money"},
		{store.Terms{Kind: store.Refund, Lines: []store.LineID{"1"}, Amount: 4320}, edit(func(o *shopifytest.Order) {
			o.Fulfilment, o.Lines[0].Waiting = "PARTIALLY_FULFILLED", 2
		}), "only some of Mug"},
		{lamp, func(id string) { s.Dispute(id, 7020, "UNDER_REVIEW") }, "Shopify refused"},
		{lamp, edit(func(o *shopifytest.Order) { o.Created = o.Created.AddDate(0, 0, -9) }), "another shop's"},
		{cancel, byBank, "move no money"},
		{cancel, ship, "has shipped"},
		{cancel, edit(func(o *shopifytest.Order) { o.Fulfilment = "IN_PROGRESS" }), "being packed"},
		{store.Terms{Kind: store.Cancellation}, func(string) {}, "returns none of it"},
		{store.Terms{Kind: store.AddressChange}, ship, "has shipped"},
		{store.Terms{Kind: store.Replacement}, func(string) {}, "make this replacement"},
	} {
		id := s.Add(mugs())
		in := instruction(t, c, id, test.terms)
		in.Address = "9 Elm St, Salem, OR 97301"
		test.since(id)
		before := s.Order(id)
		err := carryOut(t, c, in)
		if !errors.Is(err, guard.ErrNeedsPerson) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want a person to be told %q", in.Kind, err, test.want)
		}
		if after := s.Order(id); len(after.Refunds) != len(before.Refunds) || !after.Cancelled.IsZero() || after.Address["city"] != "Portland" {
			t.Errorf("%s: the order was changed", test.want)
		}
	}
}

func TestAccessIsNamed(t *testing.T) {
	s, c := start(t)
	for setting, want := range map[string]string{
		"SHOPIFY_ACCESS_TOKEN=shpat_wrong": "doesn't accept SHOPIFY_ACCESS_TOKEN",
		"SHOPIFY_ACCESS_TOKEN=":            "gives no token for SHOPIFY_CLIENT_ID",
	} {
		_, err := clientFor(append(s.Env(), setting, "SHOPIFY_CLIENT_ID=a", "SHOPIFY_CLIENT_SECRET=shpss_wrong")...).Check(t.Context(), connect.Syncing)
		if !errors.Is(err, connect.ErrAccess) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "_wrong") {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
	byGrant := clientFor(append(s.Env(), "SHOPIFY_ACCESS_TOKEN=", "SHOPIFY_CLIENT_ID="+shopifytest.ClientID, "SHOPIFY_CLIENT_SECRET="+shopifytest.ClientSecret)...)
	if warnings, err := byGrant.Check(t.Context(), connect.Paying); warnings != nil || err != nil {
		t.Errorf("with the app's id and secret: %v, %v", warnings, err)
	}
	s.Change(func() { s.Scopes = []string{"read_orders"} })
	if _, err := c.Check(t.Context(), connect.Paying); err == nil || !strings.Contains(err.Error(), "write_orders") {
		t.Errorf("paying with a token that only reads: %v", err)
	}
	if warnings := must(c.Check(t.Context(), connect.Syncing)); len(warnings) != 1 || !strings.Contains(warnings[0], "60 days") {
		t.Errorf("syncing without read_all_orders: %v", warnings)
	}
}

func TestShopNames(t *testing.T) {
	s, _ := start(t)
	for given, want := range map[string]string{
		"mugs": "mugs.myshopify.com", "Mugs.myshopify.com\r\n": "mugs.myshopify.com", "https://mugs.myshopify.com/admin": "mugs.myshopify.com",
		"https://admin.shopify.com/store/mugs/orders": "mugs.myshopify.com", "mugs.example.org": "", "mugs.myshopify.com.example.org": "", "": "",
	} {
		c, err := New(connect.Config{Getenv: fake.Getenv(append(s.Env(), "SHOPIFY_SHOP="+given)...)})
		if (err != nil) != (want == "") || err == nil && c.shop != want {
			t.Errorf("%q: got %v, want %q", given, err, want)
		}
	}
}
