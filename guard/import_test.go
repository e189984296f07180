package guard_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"countersign/guard"
	"countersign/guard/internal/index"
	"countersign/store"
)

func TestImportingTheSameShopAgainChangesNothing(t *testing.T) {
	d := newDesk(t)
	shop := smallShop()
	shop.Customers[0].Since, shop.Customers[0].Details.Prompts = opening.In(time.FixedZone("CEST", 7200)), []string{}
	equal(t, "rows changed", must(d.Import(t.Context(), lead, shop, guard.Importing{})).Changed, 1)
	before := d.records()
	again := must(d.Import(t.Context(), lead, shop, guard.Importing{}))
	equal(t, "rows changed", again.Changed, 0)
	equal(t, "invoices counted", again.Invoices, len(shop.Invoices))
	equal(t, "records", d.records(), before)
	equal(t, "the dry run's total", must(guard.CheckImport(t.Context(), shop)).Invoiced.String(), again.Invoiced.String())
}

func TestAChangedRowIsReplacedAndItsRefundsStay(t *testing.T) {
	d := newDesk(t)
	d.approve(d.hold(refund(ada, "101", "a")))
	shop := smallShop()
	shop.Customers[0].Details.Name, shop.Invoices[0] = "Ada Byron", bill("101", ada, day, 1000, 500)
	equal(t, "rows changed", must(d.Import(t.Context(), lead, shop, guard.Importing{})).Changed, 3) // the name, the invoice, and its history
	equal(t, "the name", d.account(ada).Details.Name, "Ada Byron")
	equal(t, "invoices", d.account(ada).Invoices, 4)
	equal(t, "what is left", d.hold(refund(ada, "101")).Amount, 500)
}

func TestRowsThatTheGateCannotTakeAreSkippedAndTheRestTidied(t *testing.T) {
	d := newDesk(t)
	twice, newcomer := bill("lines", bob, day, 1, 2), persona(" 5 ", "Pat Padded", "usd")
	twice.Lines[1].ID, newcomer.Plan = "a", "Plus"
	result := must(d.Import(t.Context(), lead, store.Shop{
		Customers: []store.Persona{newcomer, persona("5", "Second", store.USD), persona("", "Nameless", store.USD)},
		Invoices: []store.Invoice{
			bill("101", bob, day, 100), bill("501 ", "5", day, 100), bill("501", bob, day, 100), bill("minus", bob, day, -100), twice,
		},
	}, guard.Importing{}))
	equal(t, "rows skipped", len(result.Skipped), 5)
	says(t, fmt.Sprint(result.Skipped), "customer 5: its id comes twice", "is empty",
		"invoice 501: its id comes twice", "negative", "line a comes twice")
	equal(t, "Bob's invoices, with the one that changed hands", d.account(bob).Invoices, 2)
	d.admit(refund("5", "501"), store.Held, "refund")
	d.admit(move("5", "plus", ""), store.Blocked, "same_plan")
}

// failsAfter is a context that is cancelled once it has been consulted some number of times.
type failsAfter struct {
	context.Context
	looks *int
}

func (c failsAfter) Err() error {
	if *c.looks--; *c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnImportCancelledAtAnyPointLeavesNoTrace(t *testing.T) {
	d := newDesk(t)
	shop := smallShop()
	shop.Customers[0].Plan, shop.Customers[1].Details.Name = "basic", "Robert Marsh"
	for i := range 2100 {
		shop.Tracks = append(shop.Tracks, store.Track{ID: store.TrackID(fmt.Sprint("n", i)), Genre: "Jazz"})
	}
	tracks := func() int { return len(must(must(d.Lookup(ada)).Tracks("Jazz"))) }
	for looks := 0; ; looks++ {
		_, err := d.Import(failsAfter{context.Background(), new(looks)}, lead, shop, guard.Importing{})
		if err == nil {
			break
		} else if !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		d.verifies()
		if a, b := d.account(ada), d.account(bob); a.Plan != "plus" || a.Details.Name != "Ada Quill" || b.Details.Name != "Bob Marsh" || tracks() != 1 {
			t.Fatalf("after %d looks there are %d tracks, %+v and %+v", looks, tracks(), a.Persona, b.Persona)
		}
	}
	equal(t, "tracks", tracks(), 2101)
}

func TestRowsStagedByAnImportThatDiedNeverShow(t *testing.T) {
	d := newDesk(t)
	d.beside(func(tx *store.Tx) {
		store.Marks.Put(tx, "import", 1)
		store.Invoices.Of(bob).Put(tx, "ghost", bill("ghost", bob, day, 100))
	})
	d.tampered = false
	d.verifies()
	must(d.Import(t.Context(), lead, store.Shop{Invoices: []store.Invoice{bill("202", bob, day, 100)}}, guard.Importing{}))
	equal(t, "Bob's invoices", d.account(bob).Invoices, 2)
}

func TestAWriterKeepsTheIndexExceptDuringAnImport(t *testing.T) {
	d := newDesk(t)
	behindAfterWriting := func() (behind bool) {
		must(d.AdmitAll(t.Context(), bot, slices.Repeat([]guard.Proposal{credit(ada, "6")}, index.Every)))
		must(0, must(store.Open(d.config.Dir)).View(func(tx *store.Tx) error { behind = index.Due(tx); return nil }))
		return behind
	}
	var during bool
	once := sync.OnceFunc(func() { during = behindAfterWriting() })
	must(d.Import(t.Context(), lead, smallShop(), guard.Importing{Progress: func(int, int) { once() }}))
	equal(t, "the index being behind during the import", during, true)
	equal(t, "the index being behind after it", behindAfterWriting(), false)
}
