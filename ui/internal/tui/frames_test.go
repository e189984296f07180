package tui

import (
	"encoding/json"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

// unruly has wide characters, and every sort that could move the cursor, restyle the screen or hide text.
const unruly = "雨のホーム🙂\x1b[2J\x1b]0;title\a\r\b\u009b31m\u202e\u200b\u2066\t\x00é"

// fitsEverySize draws what is in view at sizes on both sides of each point where the layout changes.
func (u *user) fitsEverySize() {
	sizes := []look.Size{{Width: 250, Height: 70}, {Width: 140, Height: 40}}
	for _, width := range []int{1, 2, 59, 60, 61, 80, 109, 110, 111} {
		for _, height := range []int{1, 15, 16, 17, 24} {
			sizes = append(sizes, look.Size{Width: width, Height: height})
		}
	}
	u.inside(func() {
		defer func(was look.Size) { u.console.size = was }(u.console.size)
		for _, u.console.size = range sizes {
			frame := u.console.View()
			if problem := flaw(frame, u.console.size); problem != "" {
				u.t.Errorf("%s:\n%s", problem, frame)
				return
			}
			if lines := strings.Split(frame, "\n"); !u.console.tooSmall() && u.console.bordered() {
				u.checkBorders(lines[2 : len(lines)-len(u.console.footer())])
			}
		}
	})
}

// bordered says that no dialog floats over the screen.
func (c *console) bordered() bool {
	_, fills := c.dialog().(screen.Filler)
	return fills || c.dialog() == nil
}

func (u *user) checkBorders(body []string) {
	for _, line := range body {
		text := []rune(colours.ReplaceAllString(line, ""))
		if look.Width(line) != u.console.size.Width || !strings.ContainsRune("│╮╯", text[len(text)-1]) {
			u.t.Errorf("a border is broken at %v: %s", u.console.size, line)
		}
	}
}

func TestEveryViewFitsAndKeepsOutsideTextHarmless(t *testing.T) {
	long := "Zed " + strings.Repeat(unruly, 6)
	quoted := string(must(json.Marshal(long + " " + card)))
	a := shop(t, false, script(t, `{"say": `+quoted+`, "calls": [{"name": "create_refund_request", "args": {"invoice_id": "901", "reason": `+quoted+`}},`+
		`{"name": "escalate_to_human", "args": {"summary": `+quoted+`}}, {"name": `+quoted+`, "args": {"x": `+quoted+`}}]}`))
	line := func(id store.LineID) store.Line {
		return store.Line{ID: id, Kind: store.LineItem, Title: long, Artist: long, Genre: long, Quantity: 1, Amount: 100}
	}
	must(a.Gate.Import(t.Context(), lead, store.Shop{
		Customers: []store.Persona{{
			Customer: store.Customer{ID: "99", Currency: store.USD, Rep: long},
			Details:  store.Profile{Name: long, Email: long, Country: long, Story: long, Prompts: []string{long}},
		}},
		Invoices: []store.Invoice{{
			ID: "901", Customer: "99", Date: a.Gate.Now(), Total: 200, Currency: store.USD, Lines: []store.Line{line("a"), line("b")},
		}},
	}, guard.Importing{}))
	must(a.Gate.Admit(t.Context(), "bot", guard.Proposal{
		Kind: store.Credit, Customer: "stranger", Amount: "50", CustomerName: long, Reason: long, Reasoning: long, Ticket: long,
		Evidence: map[string]string{"note": long}, Transcript: []store.Utterance{{Role: store.SpeakerCustomer, Text: long}},
	}))
	must(a.Gate.Decide(lead, guard.Decision{Action: "H-1", Choice: guard.Escalate, Note: long}))

	u := sit(t, a)
	for _, step := range []struct{ keys, shows string }{
		{"2", "aren't playing anyone"}, {"1 G", "Zed"}, {"R", "only a DEMO"}, {"/ zzz", "No customer matches"},
		{"ctrl+u Zed enter", "^n new"}, {"up enter", "your support rep"}, {"", "browse ^t threads"},
		{"ctrl+t", "Began with"}, {"esc ctrl+p", "Turn 1 of 1"},
		{"esc ctrl+o", "H-2 Refund"}, {"a", "Approve H-2"}, {"n e", "Edit H-2"}, {"tab x", "Amount"}, {"esc r", "Why reject"},
		{"tab " + unruly[:15] + " enter enter", "Reject H-2:"}, {"n esc t", "The conversation"}, {"esc enter", "esc close"}, {"esc g", "H-1 Credit"},
		{"t", "The conversation"}, {"esc x", "Escalate H-1"}, {"esc i", "Ask the customer"}, {"esc n", "private note"}, {"esc S", "Sort by"},
		{"esc / age:x", "write age:"}, {"esc l", "Nothing needs you"}, {"l", "T-1 Zed"}, {"a", "Answer T-1"}, {"esc c", "Close T-1"},
		{"n v", "Orders 1"}, {"l", "Requests 1"}, {"l", "Began with"}, {"l", "No notes"}, {"ctrl+f Zed", "customer Zed"},
		{"esc esc l", "Nothing has been blocked"}, {"l", "Nothing has been overridden"}, {"l", "H-2 Refund"},
		{"O", "Grant an override"}, {"esc D", "Record a dispute"}, {"esc 7", "Refunds"},
		{"4", "Record"}, {"/ outcome:held enter", "held: H-2"}, {"s", "The story"}, {"esc o", "Keep only"},
		{"esc 5", "CS-1"}, {"s", "Close the shift?"}, {"n u", "Nothing has been blocked"}, {"?", "Help"},
	} {
		u.presses(strings.Fields(step.keys)...)
		u.sees(step.shows)
		u.fitsEverySize()
	}
}

func TestATinyWindowSaysSoAndTakesNoKeys(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("a")
	u.resizes(40, 10)
	u.sees("Window too small")
	u.program.Send(key("y"))
	u.resizes(140, 40)
	u.sees("Approve H-4")
	u.presses("n")
	expect(t, u.app, "H-4", store.Held, 795)
}
