package stripe

import (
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
	"countersign/ui/internal/connect/stripetest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T) (*stripetest.Server, *Client) {
	s := stripetest.New()
	t.Cleanup(s.Close)
	return s, clientFor(s.Env()...)
}

func clientFor(env ...string) *Client {
	return must(New(connect.Config{Getenv: fake.Getenv(env...), Pause: fake.NoPause}))
}

// changes reads a whole pass.
func changes(t *testing.T, c *Client, position string) (ids []string, next string) {
	for {
		page := must(c.Changes(t.Context(), position))
		for _, order := range page.Orders {
			ids = append(ids, string(order.Invoice.ID))
		}
		if position = page.Next; page.Last {
			return ids, position
		}
	}
}

func refundOf(charge string, amount store.Cents, currency store.Currency) guard.Instruction {
	in := guard.Instruction{Key: "store-" + charge, Order: &guard.Invoice{Invoice: store.Invoice{ID: store.InvoiceID(charge)}}}
	in.ID, in.Terms = "H-1", store.Terms{Kind: store.Refund, Invoice: in.Order.ID, Amount: amount, Currency: currency}
	return in
}

func TestAmountsFollowStripesDecimals(t *testing.T) {
	s, c := start(t)
	for _, test := range []struct {
		currency string
		amount   int64
		want     string
	}{
		{"usd", 1250, "12.50"}, {"jpy", 1250, "1250"}, {"isk", 125000, "1250"}, {"ugx", 125000, "1250"},
		{"mga", 1250, "1250.00"}, {"kwd", 1250, "1.250"}, {"huf", 1250, "12.50"}, {"pkr", 1250, "12.50"},
	} {
		id := s.Add(stripetest.Charge{Amount: test.amount, Currency: test.currency})
		invoice := must(c.Order(t.Context(), store.Invoice{PaymentID: id})).Invoice
		if got := invoice.Currency.Plain(invoice.Total); got != test.want {
			t.Errorf("%d %s was read as %s, want %s", test.amount, test.currency, got, test.want)
		}
		must(must(c.Plan(t.Context(), refundOf(id, invoice.Total, invoice.Currency))).Requests[0].Send(t.Context()))
		if got := s.Refunded(id); got != test.amount {
			t.Errorf("all of %d %s was refunded as %d", test.amount, test.currency, got)
		}
	}
	rupees := s.Add(stripetest.Charge{Amount: 90000, Currency: "pkr"})
	if body := must(c.Plan(t.Context(), refundOf(rupees, 250, "PKR"))).Requests[0].Body; !strings.Contains(body, "amount=25000&") {
		t.Errorf("250 rupees from a store that counts whole ones: %s", body)
	}
}

func TestPaymentStates(t *testing.T) {
	s, c := start(t)
	for _, test := range []struct {
		charge     stripetest.Charge
		payment    store.Payment
		uncaptured store.Cents
	}{
		{stripetest.Charge{Amount: 900}, store.PaymentPaid, 0},
		{stripetest.Charge{Amount: 900, Uncaptured: 900}, store.PaymentUnpaid, 0},
		{stripetest.Charge{Amount: 900, Uncaptured: 300}, store.PaymentPartial, 300},
		{stripetest.Charge{Amount: 900, Status: "pending"}, store.PaymentUnpaid, 0},
		{stripetest.Charge{Amount: 900, Status: "failed"}, store.PaymentVoided, 0},
	} {
		got := must(c.Order(t.Context(), store.Invoice{PaymentID: s.Add(test.charge)})).Invoice
		if got.Payment != test.payment || got.Uncaptured != test.uncaptured {
			t.Errorf("%+v was read as %q with %d uncaptured", test.charge, got.Payment, got.Uncaptured)
		}
	}
}

func TestTheReleaseOfAPartialCaptureIsNoRefund(t *testing.T) {
	s, c := start(t)
	released := s.Add(stripetest.Charge{Amount: 900, Uncaptured: 300, ReleasedAsRefund: true})
	refunded := s.Add(stripetest.Charge{Amount: 900, Uncaptured: 300})
	s.Advance(time.Hour)
	s.RefundByStaff(refunded, 300)
	count := func(id string) int { return len(must(c.Order(t.Context(), store.Invoice{PaymentID: id})).Refunds) }
	if count(released) != 0 || count(refunded) != 1 {
		t.Errorf("read %d refunds for a release, and %d for a true one of the same size", count(released), count(refunded))
	}
	s.Deny("GET balance_transactions")
	if count(released) != 1 {
		t.Error("a key that can't tell must take the lower figure")
	}
}

func TestEveryRefundIsRead(t *testing.T) {
	s, c := start(t)
	s.Add(stripetest.Charge{Amount: 900, PaymentIntent: "pi_1", Status: "failed"})
	id := s.Add(stripetest.Charge{Amount: 900, PaymentIntent: "pi_1"})
	for range 120 {
		s.RefundByStaff(id, 1)
	}
	order := must(c.Order(t.Context(), store.Invoice{ID: "1001", PaymentID: "pi_1"}))
	if string(order.Invoice.ID) != id || len(order.Refunds) != 120 {
		t.Errorf("read %s with %d refunds, want %s with 120", order.Invoice.ID, len(order.Refunds), id)
	}
}

func TestChangesAreOnlyWhatChanged(t *testing.T) {
	s, c := start(t)
	var all []string
	for i := range 230 {
		all = append(all, s.Add(stripetest.Charge{Amount: 900, Customer: fmt.Sprint("cus_", i/2), Email: fmt.Sprint(i/2, "@example.org")}))
	}
	s.Advance(time.Hour)
	ids, position := changes(t, c, "")
	if len(ids) != len(all) || s.Requests() != 3 {
		t.Fatalf("the first pass read %d payments in %d requests", len(ids), s.Requests())
	}
	s.RefundByStaff(all[3], 100)
	s.Dispute(all[9], 900, "needs_response")
	s.SetEmail("cus_10", "new@example.org")
	s.Advance(time.Hour)
	if ids, position = changes(t, c, position); !slices.Equal(ids, []string{all[3], all[9], all[20], all[21]}) {
		t.Errorf("the second pass read %v", ids)
	}
	before := s.Requests()
	if ids, position = changes(t, c, position); ids != nil || s.Requests() != before+1 {
		t.Errorf("with no change, it read %v in %d requests", ids, s.Requests()-before)
	}
	s.Advance(31 * 24 * time.Hour)
	if ids, _ = changes(t, c, position); len(ids) != len(all) {
		t.Errorf("once Stripe had dropped its events, it read %d payments and not all", len(ids))
	}
}

func TestWhatIsLeftForAPerson(t *testing.T) {
	s, c := start(t)
	plain := s.Add(stripetest.Charge{Amount: 900})
	s.RefundByStaff(plain, 500)
	disputed := s.Add(stripetest.Charge{Amount: 900})
	s.Dispute(disputed, 900, "needs_response")
	cancellation := refundOf(plain, 100, store.USD)
	cancellation.Kind, cancellation.OnOrder = store.Cancellation, true
	for want, in := range map[string]guard.Instruction{
		"only $4.00 left":         refundOf(plain, 401, store.USD),
		"the payment was in USD":  refundOf(plain, 100, "EUR"),
		"make this cancellation":  cancellation,
		"no Stripe payment id":    refundOf("#1001", 100, store.USD),
		"no payment ch_gone":      refundOf("ch_gone", 100, store.USD),
		"has been charged back":   refundOf(disputed, 100, store.USD),
		"hasn't collected":        refundOf(s.Add(stripetest.Charge{Amount: 900, Uncaptured: 900}), 100, store.USD),
		"Stripe Connect":          refundOf(s.Add(stripetest.Charge{Amount: 900, Destination: "acct_1"}), 100, store.USD),
		"can't refund exactly 1.": refundOf(s.Add(stripetest.Charge{Amount: 900, Currency: "mga"}), 150, store.Currency("MGA").ISO()),
	} {
		plan, err := c.Plan(t.Context(), in)
		if err == nil {
			_, err = plan.Requests[0].Send(t.Context())
		}
		if !errors.Is(err, guard.ErrNeedsPerson) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a person to be told %q", err, want)
		}
	}
	if s.Refunded(plain) != 500 || s.Refunded(disputed) != 0 {
		t.Error("money moved")
	}
}

func TestAKeyIsNamedAndNeverShown(t *testing.T) {
	s, c := start(t)
	check := func(err error, want string) {
		t.Helper()
		if !errors.Is(err, connect.ErrAccess) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "k_test") {
			t.Errorf("got %v, want %q and no key", err, want)
		}
	}
	_, err := clientFor(append(s.Env(), "STRIPE_API_KEY=sk_test_wrong")...).Check(t.Context(), connect.Syncing)
	check(err, "doesn't accept STRIPE_API_KEY")
	s.Deny("GET disputes")
	_, err = c.Check(t.Context(), connect.Syncing)
	check(err, "permission to read disputes")
	s.Deny("POST refunds")
	_, err = must(c.Plan(t.Context(), refundOf(s.Add(stripetest.Charge{Amount: 900}), 100, store.USD))).Requests[0].Send(t.Context())
	check(err, "permission to write refunds")
}

func TestBadSettings(t *testing.T) {
	s, _ := start(t)
	for setting, want := range map[string]string{
		"STRIPE_API_KEY=":                              "isn't set",
		"STRIPE_API_KEY=pk_test_1":                     "publishable",
		"STRIPE_API_KEY=sk_test_1 sk_test_2":           "has a space",
		"CONSOLE_STRIPE_URL=http://stripe.invalid":     "https://",
		"CONSOLE_STRIPE_URL=http://a:b@127.0.0.1:1":    "no password",
		"CONSOLE_STRIPE_URL=" + s.URL[len("http://"):]: "https://",
	} {
		if _, err := New(connect.Config{Getenv: fake.Getenv(append(s.Env(), setting)...)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", setting, err, want)
		}
	}
}
