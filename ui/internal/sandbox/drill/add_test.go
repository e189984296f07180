package drill

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

// liveShop is a demo shop, or with none named an empty store.
func liveShop(t *testing.T, shop fixtures.Shop) *guard.Gate {
	t.Helper()
	o := app.Options{Data: t.TempDir(), Reviewer: "priya", Model: "builtin", Shop: shop, Clock: func() time.Time { return noon }}
	return must(app.Init(o, shop != "", false)).Gate
}

func holdsOf(gate *guard.Gate) (holds []guard.Listed) {
	for hold, err := range gate.Holds() {
		holds = append(holds, must(hold, err))
	}
	return holds
}

func TestADecidedHoldBecomesACaseWithoutItsPeople(t *testing.T) {
	gate, home := liveShop(t, ""), Home(t.TempDir())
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
	card := deal(t, Drill{Book: must(home.Book("", "")), Seed: 5, Now: noon}, added.ID)
	debrief := must(card.Mark(t.Context(), Answer{Decision: Approve, Lines: []store.LineID{"2"}, Reason: "defective"}))
	// The default policy has no limits for euros, so only a lead could approve it.
	if card.Hold.Money().String() != "€15.00" || debrief.Right.Owed != 500 || debrief.Right.Decision != Escalate || !debrief.Stopped {
		t.Errorf("%+v", debrief)
	}
	if !bytes.Equal(before, must(gate.Checkpoint())) {
		t.Error("practice changed the live trail")
	}
}

func TestEveryHoldOfTheDemoShopsCanBecomeACase(t *testing.T) {
	t.Parallel()
	for _, shop := range fixtures.Shops {
		gate, home := liveShop(t, shop), Home(t.TempDir())
		holds := holdsOf(gate)
		for _, hold := range holds {
			was := must(gate.Card("priya", hold.ID))
			must(gate.Decide("priya", guard.Decision{Action: hold.ID, Choice: guard.Reject, Reason: "no_fault"}))
			added := must(home.Add(t.Context(), gate, "priya", hold.ID))
			card := deal(t, Drill{Book: must(home.Book("", "")), Now: noon}, added.ID)
			if card.Hold.Kind != hold.Kind || worth(card.Hold) != worth(was) || len(card.Hold.Units) != len(hold.Units) {
				t.Errorf("%s of %s: %+v became %+v", hold.ID, shop, hold.Terms, card.Hold.Terms)
			}
			if got, want := rulesOf(card.Hold.Action), rulesOf(hold.Action); !slices.Equal(got, want) {
				t.Errorf("%s of %s: the rules %v became %v", hold.ID, shop, want, got)
			}
		}
		if own := must(ReadFile(home.CaseFile(), "")); len(own.Cases) != len(holds) || len(holds) == 0 {
			t.Errorf("%d cases of %d holds", len(own.Cases), len(holds))
		}
		for _, personal := range []string{"Cargo Way", "Swift Freight", "Prairie Avenue", "ZX48"} {
			if strings.Contains(string(must(os.ReadFile(home.CaseFile()))), personal) {
				t.Errorf("%q is in a case", personal)
			}
		}
	}
}

func rulesOf(a store.Action) (rules []store.RuleID) {
	for _, finding := range a.Findings {
		rules = append(rules, finding.Rule)
	}
	return rules
}

func TestAnErasedCustomersCasesAreRemovedAndNoOthers(t *testing.T) {
	t.Parallel()
	gate, home := liveShop(t, fixtures.Music), Home(t.TempDir())
	if removed := must(home.Forget(t.Context(), gate, "11")); removed != 0 {
		t.Errorf("%d cases were removed from an empty folder", removed)
	}
	for _, id := range []store.ActionID{"H-4", "H-5", "H-15"} { // the first and last are customer 11's
		must(gate.Decide("priya", guard.Decision{Action: id, Choice: guard.Reject, Reason: "no_fault"}))
		must(home.Add(t.Context(), gate, "priya", id))
	}
	const remark = "# The trainer's remark on the second case.\n"
	parts := strings.SplitN(string(must(os.ReadFile(home.CaseFile()))), "[[case]]", 3)
	if err := os.WriteFile(home.CaseFile(), []byte(parts[0]+"[[case]]"+parts[1]+remark+"[[case]]"+parts[2]), 0o600); err != nil {
		t.Fatal(err)
	}
	must(gate.Erase(t.Context(), "priya", "11"))
	removed := must(home.Forget(t.Context(), gate, "11"))
	text, left := string(must(os.ReadFile(home.CaseFile()))), must(ReadFile(home.CaseFile(), "")).Cases
	if removed != 2 || len(left) != 1 || left[0].ID != "own-2" || strings.Contains(text, "freeze") || !strings.Contains(text, remark) {
		t.Errorf("%d were removed, leaving:\n%s", removed, text)
	}
}
