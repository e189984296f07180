package tui

import (
	"strings"
	"testing"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/app"
)

func misses(a *app.App, question string) {
	turn := must(must(a.Gate.Play(lead, "1")).Begin("", question))
	must(turn.Finish(guard.Reply{Text: "Sorry.", Reading: store.Reading{Missed: question}}))
}

func TestALeadTeachesAMissedQuestion(t *testing.T) {
	a := demoShop(t)
	if err := a.Gate.ApplyPage(lead, helppage.Name, "## Opening hours\nNine to five.\n\n## Vinyl\nWe only sell downloads.\n"); err != nil {
		t.Fatal(err)
	}
	misses(a, "Maren asks: any vinyl records")
	misses(a, "Maren asks: any vinyl records")
	misses(a, "student prices")
	u := sit(t, a)
	u.presses("shift+tab")
	u.sees("2× Maren asks: any vinyl records", "Asked 2 times, by 1 customer")

	u.presses("enter")
	u.sees("Reworded asks: any vinyl records")
	u.pastes(" for Maren")
	u.presses("enter")
	u.sees(`"Maren" could say who asked`)
	u.presses("ctrl+u")
	u.pastes("any vinyl records")
	u.presses("enter", "enter")
	u.sees("Taught to “Vinyl”", "1 of 1")

	u.presses("enter", "enter", "ctrl+n")
	u.pastes("Students")
	u.presses("enter")
	u.pastes("Half price.")
	u.presses("enter")
	u.sees("Nothing has gone unanswered")
	const want = "## Vinyl\n> any vinyl records\nWe only sell downloads.\n\n## Students\n> student prices\n\nHalf price.\n"
	if page := must(a.Gate.Page(helppage.Name)).Text; !strings.HasSuffix(page, want) {
		t.Errorf("the page is\n%s", page)
	}
}
