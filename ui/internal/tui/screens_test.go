package tui

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

func TestAnEmptyStoreSaysWhatToDoAndAnImportAppears(t *testing.T) {
	u := sit(t, shop(t, false, app.Options{Model: "builtin"}))
	u.sees("LIVE", "no customers yet", "console import FILE")
	u.presses("R")
	u.sees("only a DEMO store can be rebuilt")

	customer := func(id store.CustomerID, name string) store.Persona {
		return store.Persona{Customer: store.Customer{ID: id, Currency: store.USD}, Details: store.Profile{Name: name}}
	}
	must(u.app.Gate.Import(t.Context(), lead, store.Shop{Customers: []store.Persona{customer("1", "Bjørn Hansen"), customer("2", "Helena Holý")}}, guard.Importing{}))
	u.sees("1 of 2")
	u.presses("/", "BJORN")
	u.seesNo("Helena")
	u.seesNo("enter keep")
	u.sees("Bjørn Hansen")
	u.presses("ctrl+u", "holy", "enter")
	u.sees("as Helena Holý", "How much have I spent in total?")
}

func TestRebuildingTheDemoResetsEveryConsole(t *testing.T) {
	a := demoShop(t)
	must(a.Gate.Decide(lead, guard.Decision{Action: "H-15", Choice: guard.Approve}))
	u, other := sit(t, a), sit(t, must(app.Open(a.Options)))
	other.opensHolds()
	other.presses("a")

	u.presses("R")
	u.fitsEverySize()
	u.presses("enter")
	expect(t, a, "H-15", store.Applied, 699)
	u.presses("R", "y")
	u.sees("Holds (12)", "trail verified")
	other.sees("The store was rebuilt", "Holds (12)", "trail verified")
	other.presses("y")
	other.seesNo("Approve H-4")
	expect(t, a, "H-4", store.Held, 795)
}

func TestTheTrailIsFilteredAndAStoryRead(t *testing.T) {
	u := sit(t, demoShop(t))
	u.presses("4", "/", "customer:nell outcome:rejected", "enter")
	u.sees("rejected H-3", "1 of 1")
	u.presses("s")
	u.sees("The story of H-3", "held: H-3")
	u.presses("esc", "esc", "/", "ANTHOLOGY", "enter")
	u.sees("held H-8", "1 of 1")
	u.presses("esc", "/", "reviewer:nobody")
	u.sees("No record matches")

	u.presses("esc", "o", "jjj", "enter")
	u.sees("outcome:approved", "edited H-2", "1 of 1")
	must(u.app.Gate.Decide(lead, guard.Decision{Action: "H-4", Choice: guard.Approve}))
	u.sees("approved H-4", "2 of 2")
}

func TestALongTrailIsPagedAndSearchedToItsStart(t *testing.T) {
	u := sit(t, demoShop(t))
	flood(t, u.app.Gate, 150)
	u.presses("4")
	u.sees("1 of 100+")
	u.presses("G")
	u.sees(fmt.Sprint("100 of ", records(u.app)))
	u.presses("/", "outcome:store_created")
	u.sees("a DEMO store")
}

func TestABrokenTrailNamesItsFirstBadRecord(t *testing.T) {
	a := demoShop(t)
	path := filepath.Join(a.Data, "console.db")
	sound := must(os.ReadFile(path))
	write := func(data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Error(err)
		}
	}
	write(bytes.ReplaceAll(sound, []byte(`"type":"rejected"`), []byte(`"type":"approved"`)))
	t.Cleanup(func() { write(sound) })
	bad := must(a.Gate.Verify(t.Context(), guard.Verification{})).BadRecord

	u := sit(t, a)
	u.sees("trail BROKEN")
	u.presses("4")
	u.sees(fmt.Sprint("The first bad record is ", bad))
	u.presses("b")
	u.sees(fmt.Sprint("▌ ✗ ", bad), fmt.Sprint("Record ", bad))
}

func TestALeadClosesTheShiftAndRequeuesWhatItBlocked(t *testing.T) {
	u := sit(t, demoShop(t))
	u.presses("5")
	u.sees("shift open", "$0.00 of $2000.00", "refunds_30_days >= 3")
	u.presses("s", "y")
	u.sees("The shift is closed", "DEMO · shift closed")

	blocked := must(u.app.Gate.Admit(t.Context(), "bot", guard.Proposal{Kind: store.Credit, Customer: "4", Amount: "2.00"}))
	u.sees("1 request to requeue")
	u.presses("u", "y")
	u.sees("1 request back in the queue", "Holds (13)")
	expect(t, u.app, blocked.ID, store.Held, 200)
	u.presses("s", "y")
	u.sees("● shift open")
}
