package dialog

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/agent/internal/tools"
	"countersign/agent/internal/word"
	"countersign/store"
)

var addressChange = intent{
	Row: read.Row{
		Name: "address_change", Label: "address", About: "wants an order sent to a different address", Writes: true,
		Covers: []string{"account_change", "order_status"},
	},
	offer: "Change a delivery address", topic: "addresses", needs: (*dialog).ships, standIn: "account_change",
	kind: store.AddressChange, verbs: "ADDRESS",
	slots: []slot{orderSlot("should go to the new address", unshipped), addressSlot},
	proposal: func(d *dialog, t *task) string {
		return fmt.Sprintf("ask for %s to be sent to %s", d.shop.Name(d.order(t.Picks[0].Invoice)), t.Text)
	},
	do: func(d *dialog, t *task) {
		d.focus(t.Picks[0])
		args := tools.Args{Invoice: t.Picks[0].Invoice, Address: t.Text, Reason: "the customer gives a new address"}
		if result := d.raise(t, tools.ChangeAddress, args); result.Raised != nil && result.Raised.Action.Status == store.Held && !result.Raised.Repeat {
			d.say("The address that I gave them is %s.", t.Text)
		}
	},
}

// leadIn is what people put before an address when they are asked for it.
var leadIn = regexp.MustCompile(`(?i)^(?:(?:ok|okay|sure|yes|please|it'?s|it is|send it to|to|(?:the|my) (?:new |correct |right )?address is)[,:]? +)+`)

var addressSlot = slot{
	about: []store.About{store.AboutText},
	take: func(d *dialog, t *task, asked bool) bool {
		whole := strings.TrimRight(leadIn.ReplaceAllString(strings.Join(strings.Fields(strings.ReplaceAll(d.message, "\n", ", ")), " "), ""), ".")
		switch hasNumber := slices.ContainsFunc(text.Split(whole), text.Word.Numeric); {
		case asked && (d.address == "" || !strings.HasPrefix(whole, d.address) && len(whole) < len(d.address)+25) && len(whole) > 8 && (hasNumber || strings.Contains(whole, ",")):
			t.Text = whole // a name or a building may come before the street
		case d.address != "":
			t.Text = strings.Join(strings.Fields(strings.ReplaceAll(d.address, "\n", ", ")), " ")
		default:
			return false
		}
		if asked { // the question named the order
			t.Guess, t.Unsure = false, false
		}
		return true
	},
	ready: func(d *dialog, t *task) bool {
		order := d.order(t.Picks[0].Invoice)
		switch t.Picks = []resolve.Pick{{Invoice: order.ID}}; {
		case !unshipped(order):
			d.tooLate(t, "change its address")
		case t.Text == "":
			d.ask(question{About: store.AboutText, Task: *t}, "%s (%s) hasn't shipped, as far as I can see. What is the full new address?",
				word.Capital(d.shop.Name(order)), word.Items(order.Lines, 2))
		default:
			return true
		}
		return false
	},
}
