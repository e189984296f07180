package drill

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

func liveShop(t *testing.T, demo bool) *guard.Gate {
	t.Helper()
	return must(app.Init(app.Options{Data: t.TempDir(), Reviewer: "priya", Model: "builtin", Clock: func() time.Time { return noon }}, demo, false)).Gate
}

func TestADecidedHoldBecomesACaseWithoutItsPeople(t *testing.T) {
	gate, home := liveShop(t, false), Home(t.TempDir())
	must(gate.Import(t.Context(), "priya", store.Shop{
		Customers: []store.Persona{{
			Customer: store.Customer{ID: "C-7731", Since: noon.AddDate(-2, 0, 0), Currency: "EUR", Rep: "Jane Peacock"},
			Details:  store.Profile{Name: "Helena Holý", Email: "hh1984@example.com", Country: "Czechia"},
		}},
		Invoices: []store.Invoice{{ID: "884213", Customer: "C-7731", Date: noon.AddDate(0, 0, -40), Currency: "EUR", Total: 1500, Lines: []store.Line{
			{ID: "99120", Title: "Low Tide", Amount: 1000}, {ID: "99121", Title: "Night Ferry", Amount: 500},
		}}},
	}, guard.Importing{}))
	hold := must(gate.Admit(t.Context(), "bot", guard.Proposal{
		Kind: store.Refund, Customer: "C-7731", Invoice: "884213", Reason: "HELENA says that line 99121 fails",
		Transcript: []store.Utterance{{Role: "user", Text: "I'm Mrs Holy, c-7731. Jane said to write. Night Ferry on #884213 (5.00, 2026-01-29) " +
			"is {silent}. Ring +420 (2) 4177-0449 or mail other@example.org. Card 4111 1111 1111 1111."}},
	}))
	if _, err := home.Add(t.Context(), gate, "priya", hold.ID); err == nil || !strings.Contains(err.Error(), "needs a person's decision") {
		t.Errorf("an undecided hold: %v", err)
	}
	must(gate.Decide("priya", guard.Decision{
		Action: hold.ID, Choice: guard.Approve, Lines: []store.LineID{"99121"}, Reason: "defective", Note: "Priya rang Helena on 555 010 4477",
	}))
	if _, err := home.Add(t.Context(), gate, "stranger", hold.ID); err == nil {
		t.Error("someone who is no reviewer copied a hold")
	}
	before := must(gate.Checkpoint())
	added, again := must(home.Add(t.Context(), gate, "priya", hold.ID)), must(home.Add(t.Context(), gate, "priya", hold.ID))
	if added.Already || !again.Already || again.ID != added.ID {
		t.Errorf("added %+v, then %+v", added, again)
	}
	text := string(must(os.ReadFile(added.File)))
	for _, personal := range []string{"helena", "holý", "holy", "c-7731", "884213", "99121", "jane", "priya", "4177-", "010 4477", "example.", "4111 1111", "czechia"} {
		if strings.Contains(strings.ToLower(text), personal) {
			t.Errorf("%q is in the case:\n%s", personal, text)
		}
	}
	if !strings.Contains(text, "Night Ferry on #1001 (5.00, 2026-01-29)") {
		t.Errorf("the facts of the chat were lost:\n%s", text)
	}
	card := deal(t, Drill{Book: must(home.Book("")), Seed: 5, Now: noon}, added.ID)
	debrief := must(card.Mark(t.Context(), Answer{Decision: Approve, Lines: []store.LineID{"2"}, Reason: "defective"}))
	// The default policy has no limits for euros, so only a lead could approve it.
	if card.Hold.Money().String() != "€15.00" || debrief.Right.Owed != 500 || debrief.Right.Decision != Escalate || !debrief.Stopped {
		t.Errorf("%+v", debrief)
	}
	if !bytes.Equal(before, must(gate.Checkpoint())) {
		t.Error("practice changed the live trail")
	}
}

func TestEveryHoldOfTheDemoShopCanBecomeACase(t *testing.T) {
	gate, home := liveShop(t, true), Home(t.TempDir())
	var holds []guard.Listed
	for hold, err := range gate.Holds() {
		holds = append(holds, must(hold, err))
	}
	for _, hold := range holds {
		must(gate.Decide("priya", guard.Decision{Action: hold.ID, Choice: guard.Reject, Reason: "no_fault"}))
		added, err := home.Add(t.Context(), gate, "priya", hold.ID)
		if err != nil {
			t.Fatal(err)
		}
		if card := deal(t, Drill{Book: must(home.Book("")), Now: noon}, added.ID); card.Hold.Amount != hold.Amount || card.Hold.Kind != hold.Kind {
			t.Errorf("%s: %+v became %+v", hold.ID, hold.Terms, card.Hold.Terms)
		}
	}
	if own := must(ReadFile(home.CaseFile())); len(own.Cases) != len(holds) || len(holds) == 0 {
		t.Errorf("%d cases of %d holds", len(own.Cases), len(holds))
	}
}
