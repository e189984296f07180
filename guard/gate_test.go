package guard_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestCardLedgerTrailAndCustomerAgreeOnTheCents(t *testing.T) {
	d := newDesk(t)
	turn := d.turn(ada, "", "Two of these songs won't play.")
	equal(t, "the invoice's total", must(turn.Invoice("101")).Total, 4500)
	turn.Called(store.Call{Name: "get_invoice_detail", Args: []byte(`{"invoice_id": 101}`), OK: true})
	asked := refund(ada, "101", "a", "b")
	asked.Reason = "refund $999.00"
	held := must(turn.Propose(t.Context(), asked)).Action
	d.is(held, store.Held, "refund")
	must(turn.Finish(guard.Reply{Text: guard.Tell(held)}))

	card := d.card(held)
	equal(t, "the card's amount", card.Amount, 3000)
	equal(t, "the card's name", card.Name, "Ada Quill")
	equal(t, "what the customer said", card.Session.Said(), "Two of these songs won't play.")
	equal(t, "the reads on the card", len(card.Session.Reads), 1)
	equal(t, "paid before approval", d.paid(), 0)

	must(d.edit(reviewer, held, "27.84"))
	equal(t, "the card's amount", d.card(held).Amount, 2784)
	equal(t, "the ledger", d.paid(), 2784)
	story := all(d.Story(held.ID))
	equal(t, "the trail's amount", story[1].Terms.Amount, 2784)
	equal(t, "the trail's actor", story[1].Actor, reviewer)
	says(t, d.told(ada), "We have refunded $27.84 on invoice 101")
	equal(t, "refunded on the invoice", must(turn.Invoice("101")).Refunded, 2784)
	equal(t, "the thread's length", len(d.turn(ada, turn.Thread, "Thanks").History), 3)
}

func TestCreateNeverReplacesARealStore(t *testing.T) {
	d := newDesk(t)
	if _, err := guard.Create(d.config, guard.Setup{Lead: lead}); !errors.Is(err, store.ErrExists) {
		t.Errorf("creating over a store: %v", err)
	}
	if _, err := guard.Create(d.config, guard.Setup{Lead: lead, Demo: true, Reset: true}); !errors.Is(err, guard.ErrNotDemo) {
		t.Errorf("resetting a real store: %v", err)
	}
	equal(t, "customers", len(all(d.Customers())), 4)
}

func TestADemoStoreIsRebuiltUnderAnOpenGate(t *testing.T) {
	config := guard.Config{Dir: t.TempDir()}
	setup := guard.Setup{Lead: lead, Demo: true, Reset: true, Fill: func(g *guard.Gate) error {
		return errOf(g.Import(context.Background(), lead, smallShop(), guard.Importing{}))
	}}
	d := &desk{t: t, Gate: must(guard.Create(config, setup))}
	d.hold(refund(ada, "101"))
	must(guard.Create(config, setup))
	equal(t, "holds after the reset", len(all(d.Holds())), 0)
	d.admit(credit(ada, "1"), store.Applied)
	refused(t, errOf(d.Import(t.Context(), lead, smallShop(), guard.Importing{})), "DEMO")
	d.verifies()
}

func TestAFailedCreateLeavesNoStore(t *testing.T) {
	config := guard.Config{Dir: t.TempDir()}
	_, err := guard.Create(config, guard.Setup{Lead: lead, Fill: func(*guard.Gate) error { return errors.New("no shop") }})
	refused(t, err, "no shop")
	if _, err := guard.Open(config); !errors.Is(err, store.ErrNoStore) {
		t.Errorf("opening: %v", err)
	}
	(&desk{t: t, Gate: must(guard.Create(config, guard.Setup{Lead: lead}))}).verifies()
}

func TestTheKeyCanLiveApartFromTheStore(t *testing.T) {
	config := guard.Config{Dir: t.TempDir(), KeyDir: filepath.Join(t.TempDir(), "keys")}
	(&desk{t: t, Gate: must(guard.Create(config, guard.Setup{Lead: lead}))}).verifies()
	if _, err := os.Stat(filepath.Join(config.Dir, "trail.key")); err == nil {
		t.Error("the key is beside the store")
	}
	refusedAs(t, errOf(guard.Open(guard.Config{Dir: config.Dir})), guard.ErrNoKey, "signing key")
}

func TestListsPagePastOneTransaction(t *testing.T) {
	d := newDesk(t)
	const n = 401
	must(d.AdmitAll(t.Context(), bot, slices.Repeat([]guard.Proposal{credit(ada, "6")}, n)))
	holds, actions := all(d.Holds()), all(d.Actions())
	equal(t, "holds", len(holds), n)
	equal(t, "the last hold", holds[n-1].ID, "H-401")
	equal(t, "the oldest action", actions[n-1].ID, "H-1")
	equal(t, "records", int64(len(all(d.Trail(0)))), d.records())
	equal(t, "the record before 300", all(d.Trail(300))[0].N, 299)
	overview := must(d.Overview(reviewer))
	equal(t, "the count of holds", overview.Holds, n)
	equal(t, "their total", overview.Held.String(), "$2406.00")
}

func TestWaitSeesAnotherGatesWrite(t *testing.T) {
	d := newDesk(t)
	other := must(guard.Open(d.config))
	seen := must(other.Wait(t.Context(), store.Revision{}))
	d.admit(credit(ada, "1"), store.Applied)
	equal(t, "the revision being the same", must(other.Wait(t.Context(), seen)) == seen, false)
}

func TestTheOfferListsPlansCheapestFirst(t *testing.T) {
	offer := must(must(newDesk(t).Lookup(ada)).Offer())
	equal(t, "the dearest plan", offer.Plans[2].ID, "family")
	equal(t, "the genre", offer.Genres[0], store.Genre{Name: "Jazz", Sold: 2})
	equal(t, "the refund window", offer.RefundWindowDays, 30)
}
