package tui

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/screen"
)

// trains opens the Training screen on a training folder of its own, which keeps the test from running in parallel.
func trains(t *testing.T, p app.Practice) (*user, drill.Home) {
	home := drill.Home(t.TempDir())
	t.Setenv(drill.HomeVariable, string(home))
	a := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: lead, Model: "builtin"}, false, false))
	a.Practice = p
	u := sit(t, a)
	u.program.Send(screen.Then(func() tea.Cmd { return u.console.Show(screen.Training, "") }))
	u.sees("A drill for lee")
	return u, home
}

func (u *user) goesThrough(steps [][2]string) {
	u.t.Helper()
	for _, step := range steps {
		u.presses(strings.Fields(step[0])...)
		u.sees(step[1])
		u.fitsEverySize()
	}
}

func caseFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "cases.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestADrillIsMarkedRepeatedAndKeptAndLeavesTheBooksAlone(t *testing.T) {
	long := strings.Trim(string(must(json.Marshal(strings.Repeat(unruly, 5)+" "+card))), `"`)
	u, home := trains(t, app.Practice{Cases: caseFile(t, strings.ReplaceAll(`
[[case]]
id = "zed"
skill = "lines LONG"
vary = 0
customer = { name = "Zed LONG" }
invoices = [{ id = 1, days = 2, lines = ["3.00 Low Tide LONG", "5.00 Night Ferry"] }]
payments = [{ days = 1, amount = 8, state = "pending LONG" }]
on_file = ["LONG"]
chat = ["customer: The first is silent. LONG"]
proposal = { invoice = 1 }
answer = { decision = "approve", lines = [1], reasons = ["defective"], why = "Only {owed} is due. LONG", facts = ["Said: LONG"] }
`, "LONG", long))})
	before := records(u.app)
	other := drill.Drill{}.Start("ben", nil)
	other.Note(drill.Score{Case: "zed", Role: store.RoleReviewer, Decision: drill.Reject}, u.app.Gate.Now())
	if err := home.Record(t.Context(), other.Results...); err != nil {
		t.Fatal(err)
	}
	u.goesThrough([][2]string{
		{"", "all 1 case"}, {"enter", "PRACTICE 1/1"}, {"", "may approve up to $50.00"}, {"H", "Only a lead"}, {"p", "charge on 1: settled"},
		{"esc t", "Chat with Zed"}, {"esc b", "Rule 1"}, {"esc a", "Approve H-1"}, {"y", "Why approve it?"}, {"1", "2 of 3 marks"}, {"", "✗ $8.00; the answer is $3.00"},
		{"w", "$5.00 overpaid"}, {"esc c", "▌ “The first is silent."}, {"esc enter", "PRACTICE, again 2/2"}, {"e j space", "$3.00"},
		{"enter y 1", "3 of 3 marks"}, {"enter", "The drill is over"}, {"", "Overpaid $5.00"}, {"enter", "first, the 1 you missed"},
		{"c", "approve too much: lee"}, {"esc d", "Progress of"},
	})
	if results := must(home.History()).Results; len(results) != 3 || results[1].Marks() != 2 || !results[2].Retry || results[1].Millis == 0 {
		t.Errorf("%+v", results)
	}
	if records(u.app) != before {
		t.Error("practice wrote to the live trail")
	}
}

func TestAParcelDrillPicksUnitsAndWaitsForAReturnAsTheDeskDoes(t *testing.T) {
	u, _ := trains(t, app.Practice{Cases: caseFile(t, `
shop = "parcels"
[[case]]
id = "mugs"
skill = "units"
vary = 0
customer = { name = "Zed" }
invoices = [{ id = 1, days = 8, shipped = 7, lines = ["4 x 18.00 Mug", "12.00 Towel"] }]
proposal = { invoice = 1, lines = [1] }
answer = { decision = "on_return", units = { 1 = 2 }, reasons = ["changed_mind"], why = "Two are coming back." }
`)})
	u.goesThrough([][2]string{
		{"", "all 1 case"}, {"enter", "4 of 4 × $18.00"}, {"", "may approve up to $150.00"}, {"e - -", "2 of 4"},
		{"enter o", "on return?"}, {"y 6", "3 of 3 marks"}, {"", "✓ approve on return"}, {"", "✓ $36.00"},
	})
}

func TestTheLobbyOffersBothShops(t *testing.T) {
	u, _ := trains(t, app.Practice{Role: store.RoleLead})
	u.goesThrough([][2]string{{"", "all 34 cases"}, {"m", "all 26 cases"}, {"m", "all 34 cases"}})
}

func TestALeadLiftsABlockAndIsToldWhatWasLeftOut(t *testing.T) {
	u, _ := trains(t, app.Practice{Seed: new(int64(1)), Cases: caseFile(t, `
[[case]]
id = "promise"
skill = "exceptions"
role = "lead"
customer = { name = "Zed" }
proposal = { kind = "credit", amount = 20, promised = ["two free months"] }
answer = { decision = "exception", reasons = ["goodwill"], why = "We owe it." }
[[case]]
id = "small"
skill = "credits"
role = "lead"
customer = { name = "Zed" }
proposal = { kind = "credit", amount = 2 }
answer = { decision = "approve", why = "It is small." }
`)})
	u.goesThrough([][2]string{
		{"", "all 0 cases"}, {"enter", "No case is for this role"}, {"r s enter", "r let it stand"}, {"a", "has blocked this card"},
		{"H", "Halt all payments?"}, {"n g 8", "3 of 3 marks"}, {"", "H-1 applied"}, {"enter", `case "small" is left out`},
	})
}
