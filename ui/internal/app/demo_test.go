package app_test

import (
	"testing"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/app"
)

func TestTheParcelShopShowsWhatShopsHaveAndDo(t *testing.T) {
	a := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee", Shop: fixtures.Parcels}, true, false))
	seen, holds := map[string]bool{}, 0
	note := func(what string, is bool) { seen[what] = seen[what] || is }
	for action, err := range a.Gate.Actions() {
		if must(action, err).Status == store.Held {
			holds++
		}
		note(string(action.Kind), true)
		note("units", len(action.Units) > 0)
		note("awaiting a return", action.AwaitingReturn)
		for _, f := range action.Findings {
			note(string(f.Rule), f.Doubt == "")
			if f.Doubt != "" {
				t.Errorf("%s can't be decided on %s: %s", f.Rule, action.ID, f.Doubt)
			}
		}
	}
	for customer, err := range a.Gate.Customers() {
		for _, order := range must(must(a.Gate.Lookup(must(customer, err).ID)).Invoices()) {
			note(string(order.Fulfilment), true)
			note("tracking", order.Text.Tracking != "")
			note("cancelled", order.Cancelled)
			note("unpaid", order.Captured == 0 && order.Left == 0)
			note("a chargeback", order.ChargedBack == order.Total && order.Left == 0)
			note("an outside refund", len(order.Outside) > 0)
			if order.Doubt != "" {
				t.Errorf("order %s is in doubt: %s", order.ID, order.Doubt)
			}
		}
	}
	for _, what := range []string{
		"refund", "replacement", "cancellation", "address_change", "units", "awaiting a return",
		"final_sale", "gift_card", "high_risk", "outside_window", "invoice_disputed", "over_ceiling",
		"unfulfilled", "partial", "fulfilled", "tracking", "cancelled", "unpaid", "a chargeback", "an outside refund",
	} {
		if !seen[what] {
			t.Errorf("nothing shows %s", what)
		}
	}
	if verdict := must(a.Gate.Verify(t.Context(), guard.Verification{})); verdict.Fault != "" || holds < 12 {
		t.Errorf("%d holds, and the fault %q", holds, verdict.Fault)
	}
}

func TestADemoStoreKeepsItsShopUntilItIsSwitched(t *testing.T) {
	a := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "lee"}, true, false))
	holds := func(shop fixtures.Shop) {
		t.Helper()
		page := must(helppage.Parse(must(a.Gate.Page(helppage.Name)).Text))
		want := must(helppage.Parse(shop.Help()))
		if a.DemoShop() != shop || must(a.Gate.Policy()).Text != shop.Policy() || page.Topics[0].Heading != want.Topics[0].Heading {
			t.Errorf("the store has %s and the topic %q, want %s", a.DemoShop(), page.Topics[0].Heading, shop)
		}
	}
	holds(fixtures.Music)
	if err := a.SwitchDemo(fixtures.Parcels); err != nil {
		t.Fatal(err)
	}
	if err := a.ResetDemo(); err != nil {
		t.Fatal(err)
	}
	holds(fixtures.Parcels)
}
