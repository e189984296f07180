package dialog

import (
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/text"
	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

var replacement = intent{
	Row: read.Row{
		Name: "replacement", Label: "exchange", About: "wants an item replaced, sent again, or swapped for another size or colour",
		Writes: true, Covers: []string{"refund", "catalog", "order_status"},
	},
	offer: "Ask for a replacement", topic: "replacements", needs: (*dialog).ships, standIn: "problem",
	kind: store.Replacement, verbs: "REPLACE send instead",
	slots:    []slot{orderSlot("is the replacement for", mayHaveShipped), linesSlot("should I ask to replace"), wishSlot},
	proposal: func(d *dialog, t *task) string { return "ask for a replacement of " + d.items(t.Picks[0]) },
	do:       func(d *dialog, t *task) { d.raiseOnLines(t, tools.Replace, "a replacement") },
}

func mayHaveShipped(order guard.Invoice) bool {
	return !order.Cancelled && order.Fulfilment != store.Unfulfilled
}

// wishSlot is what should be sent instead. It is asked for only when the same again clearly won't do.
var wishSlot = slot{
	about: []store.About{store.AboutText},
	take:  takeWish,
	ready: func(d *dialog, t *task) bool {
		if t.Text != "" || !text.Split(t.Said).Has("FIT too_SIZE too_big too_small wrong_size wrong_COLOUR different another_size") {
			return true
		}
		d.ask(question{About: store.AboutText, Task: *t}, "What would you like instead, such as a size or a colour?")
		return false
	},
}

// takeWish keeps the last clause that names a size or a colour which isn't the one complained of.
func takeWish(d *dialog, t *task, asked bool) bool {
	if asked {
		t.Text = d.message
		return true
	}
	for _, clause := range t.words.Clauses() {
		at := clause.Find("SIZE COLOUR size_up size_down")
		if at >= 0 && !clause.Has("too wrong got sent received came arrived different another") && clause[len(clause)-1].End <= len(d.message) {
			t.Text = strings.TrimRight(clause.In(d.message), ".?!")
		}
	}
	return false
}
