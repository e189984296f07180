package tui

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"countersign/ui/internal/app"
	"countersign/ui/internal/tui/help"
)

var update = flag.Bool("update", false, "rewrite the manual's tables of keys")

func TestAPasteDecidesNothing(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	before := records(u.app)
	for _, text := range []string{"ay", "a\ry\r", "x\ny\n", "r\r\ry", "e \ry", "quay"} {
		u.floods(text)
		u.sees("looked like a paste")
		u.pastes(text)
		u.presses(strings.Join(strings.Fields(text), ""))
	}
	// Nor does it answer a question that is already open.
	for _, text := range []string{"y\r", "yes", "say"} {
		u.presses("a")
		u.sees("Approve H-4")
		u.floods(text)
		u.pastes("y")
		u.presses("n")
	}
	if u.seesNo("Approve H-4"); records(u.app) != before {
		t.Errorf("%d records were written", records(u.app)-before)
	}
}

func TestLettersAndPastedLinesAreTextInTheChat(t *testing.T) {
	u := sit(t, demoShop(t))
	u.plays("Maren")
	before := records(u.app)
	u.presses("3", "a", "y", "q", "?")
	u.floods("one\r3\tay\ntwo")
	u.pastes("\nthree\r\ny")
	u.sees("3ayq?one 3 ay two three y▏")
	if records(u.app) != before {
		t.Errorf("%d records were written", records(u.app)-before)
	}
}

func TestACardNumberIsMaskedInEveryInput(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	for _, way := range [][]string{{"e", "tab"}, {"r", "tab"}, {"4", "/"}, {"1", "/"}} {
		u.presses(way...)
		u.floods(card)
		u.sees("[card removed]▏")
		u.presses("esc")
	}
	u.plays("Maren")
	u.presses(card[:9])
	u.pastes(card[9:] + " is mine")
	u.presses("enter")
	u.sees("Customer [card removed] is mine", "builtin ·")
}

func TestHelpStartsWithTenKeysAndThenTheScreenInView(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("?")
	u.sees("The ten keys that matter 3 Go to Holds", "h l Turn to the other lists", "Holds a Approve it as proposed")
	u.presses("G")
	u.sees("Show the next period")
}

func TestHelpOpensOverADialogAndLeadsBackToIt(t *testing.T) {
	u := sit(t, demoShop(t))
	u.opensHolds()
	u.presses("e", "?")
	u.sees("Picking items space x Tick or untick")
	u.presses("esc", "tab", "1.5", "f1")
	u.sees("Help", "Switch between items and an amount")
	u.presses("esc")
	u.sees("Edit H-4", "1.5▏")
}

func TestEveryTabIsNamedAndSetApartAtEightyColumns(t *testing.T) {
	u := sit(t, demoShop(t))
	apart := func(holds string) func() bool {
		return func() bool {
			return strings.HasPrefix(u.frame, " ¹Personas  ²Chat  ³Holds "+holds+"  ⁴Audit  ⁵Policy  ⁶Training  ⁷Reports  ⁸Missed")
		}
	}
	u.waitFor("the tabs", apart("(12)"))
	u.opensHolds()
	flood(t, u.app.Gate, 1)
	u.waitFor("the tabs with a new hold", apart("(13) +1"))
}

const keysPage = `# Keys

In the console, ` + "`?`" + ` lists these keys and the footer shows the ones that matter most. A key in brackets there is
disabled: press it to see why.

While an input has focus, letters and digits are text, and ` + "`f1`" + ` opens Help. Every decision takes a second key
(` + "`y`, a reason's number or `enter`" + `), which counts only with a 30 ms pause before and after it, so that pasted text decides
nothing. A program that drives the console must pause between keys too, or use the commands.

This page is made from the bindings by ` + "`go test ./ui/internal/tui -run KeysPage -update`" + `.
`

func TestTheKeysPageIsCurrent(t *testing.T) {
	const path = "../../../docs/keys.md"
	c := newConsole(t.Context(), &app.App{}, styles(termenv.Ascii))
	defer c.stop()
	page := keysPage + help.Markdown(c.allKeys())
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n") != page {
		t.Error("docs/keys.md is out of date: run `go test ./ui/internal/tui -run KeysPage -update`")
	}
}
