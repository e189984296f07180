package simulation

import (
	"math/rand/v2"
	"slices"
)

// Kind is what happens in a step.
type Kind string

// What happens in the shop, and at its biller.
const (
	Place        Kind = "place"
	Authorise    Kind = "authorise" // an order is placed, and not yet captured
	Capture      Kind = "capture"
	Void         Kind = "void"
	EditDown     Kind = "edit down"
	AddItem      Kind = "add item"
	RenameItem   Kind = "rename item"
	Ship         Kind = "ship"
	ChangeEmail  Kind = "change email"
	StaffRefund  Kind = "staff refund"
	FailRefund   Kind = "fail refund"
	OpenDispute  Kind = "open dispute"
	LoseDispute  Kind = "lose dispute"
	WinDispute   Kind = "win dispute"
	ExportOrders Kind = "export orders"
	ExportLists  Kind = "export lists"
)

// What happens at the gate.
const (
	// Import brings the newest export, and ImportOld any earlier one, perhaps as a copy that has lost its time.
	Import        Kind = "import"
	ImportOld     Kind = "import old"
	ImportPasted  Kind = "import pasted"
	ImportDamaged Kind = "import damaged"
	AskAmount     Kind = "ask amount"
	AskUnits      Kind = "ask units"
	AskRest       Kind = "ask for the rest"
	AskAgain      Kind = "ask again"
	Review        Kind = "review"
	Pay           Kind = "pay"
	PayFails      Kind = "pay fails"
	PayHangs      Kind = "pay hangs"
	PayUnheard    Kind = "pay unheard"
	LeadLooks     Kind = "lead looks"
	BackUp        Kind = "back up"
	Restore       Kind = "restore"
)

// Step is one thing that happens. One that can't happen as things stand does nothing, so any step can be left out.
type Step struct {
	Kind Kind
	// Order is which of the shop's orders it happens to, and N settles whatever else is open, such as an amount.
	Order, N int
}

// Exports is which files a shop has.
type Exports string

// Every shop has a list of disputes too.
const (
	Totals         Exports = "Shopify's orders, with running totals"
	TotalsAndLists Exports = "Shopify's orders, and a list of refunds"
	Lists          Exports = "a plain table of orders, and a list of refunds"
	ListsWithoutID Exports = "a plain table of orders, and a list of refunds without ids"
)

// History is all that happens to one store.
type History struct {
	Seed    uint64
	Exports Exports
	// Dated says that its people give --as-of.
	Dated bool
	// DaysOnly says that its list of refunds has dates without times.
	DaysOnly bool
	Steps    []Step
}

// Things happen to the first few orders. The others are placed while the exports catch up.
const (
	busyOrders   = 3
	ordersInShop = busyOrders + 2
)

// episodes are steps that tend to come together, with how often they come. The calm ones keep files and payouts in step.
var episodes = []struct {
	weight int
	calm   bool
	kinds  []Kind
}{
	{2, true, []Kind{Place}}, {1, true, []Kind{Authorise}}, {2, true, []Kind{Capture}}, {1, true, []Kind{Ship}},
	{1, true, []Kind{RenameItem}}, {1, true, []Kind{ChangeEmail}}, {4, true, []Kind{StaffRefund}},
	{8, true, []Kind{ExportOrders, Import, ExportLists, Import}},
	{4, true, []Kind{AskAmount, Review, Pay}}, {4, true, []Kind{AskUnits, Review, Pay}},
	{2, true, []Kind{AskAmount}}, {2, true, []Kind{AskUnits, Review}}, {2, true, []Kind{Review}}, {2, true, []Kind{Pay}},
	{1, false, []Kind{AskRest, Review}}, {2, false, []Kind{AskAmount, Review}}, {2, false, []Kind{AskAgain, Review, Pay}},
	{1, false, []Kind{Void}}, {2, false, []Kind{EditDown}}, {1, false, []Kind{AddItem}}, {2, false, []Kind{FailRefund}},
	{1, false, []Kind{OpenDispute}}, {1, false, []Kind{OpenDispute, LoseDispute}}, {1, false, []Kind{LoseDispute}},
	{1, false, []Kind{WinDispute}},
	{3, false, []Kind{ExportOrders}}, {1, false, []Kind{ExportLists}}, {2, false, []Kind{Import}}, {5, false, []Kind{ImportOld}},
	{4, false, []Kind{ExportOrders, Import}}, {2, false, []Kind{ExportLists, Import}},
	{1, false, []Kind{ExportOrders, ImportPasted}}, {1, false, []Kind{ExportOrders, ImportDamaged}},
	{1, false, []Kind{AskAmount, Review, PayFails}}, {2, false, []Kind{AskAmount, Review, PayHangs}},
	{2, false, []Kind{AskUnits, Review, PayUnheard}}, {1, false, []Kind{PayUnheard}}, {2, false, []Kind{LeadLooks}},
	{2, false, []Kind{BackUp}}, {2, false, []Kind{Restore}},
}

// Generate makes the history that a seed stands for. One in four is calm.
func Generate(seed uint64) History {
	random := rand.New(rand.NewPCG(seed, 0)) //nolint:gosec // it must be repeatable
	h := History{Seed: seed, Exports: []Exports{Totals, Totals, TotalsAndLists, Lists, ListsWithoutID}[random.IntN(5)]}
	h.Dated, h.DaysOnly = random.IntN(2) == 0, seed%3 == 0
	calm := random.IntN(4) == 0
	var choices [][]Kind
	for _, e := range episodes {
		if e.calm || !calm {
			choices = append(choices, slices.Repeat([][]Kind{e.kinds}, e.weight)...)
		}
	}
	add := func(order int, kinds ...Kind) {
		for _, kind := range kinds {
			h.Steps = append(h.Steps, Step{kind, order, random.IntN(1_000_000)})
		}
	}
	add(0, Place, ExportOrders, Import)
	for range 12 + random.IntN(10) {
		// Most of it happens to one order, since faults lie between two things that happen to the same one.
		add(max(random.IntN(3*busyOrders)-2*busyOrders, 0), choices[random.IntN(len(choices))]...)
	}
	add(0, LeadLooks, AskRest, Review, Pay) // whatever the gate wrongly believes to be left now leaves
	return h
}

// Shrink leaves out every step that a history fails without.
func Shrink(h History, fails func(History) bool) History {
	for size := max(len(h.Steps)/4, 1); ; {
		before := len(h.Steps)
		for at := len(h.Steps) - size; at >= 0; at -= size {
			shorter := h
			if shorter.Steps = slices.Concat(h.Steps[:at], h.Steps[min(at+size, len(h.Steps)):]); fails(shorter) {
				h = shorter
			}
		}
		if size == 1 && len(h.Steps) == before {
			return h
		}
		size = max(size/2, 1)
	}
}
