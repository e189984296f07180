package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/tools"
	"countersign/store"
)

var credit = intent{
	Row:   read.Row{Name: "credit", Label: "compensation", About: "wants store credit or compensation", Writes: true},
	offer: "Ask for store credit", kind: store.Credit, verbs: "CREDIT COMPENSATE",
	slots:    []slot{amountSlot},
	proposal: func(d *dialog, t *task) string { return "ask for a credit of " + d.account.Currency.Format(t.Amount) },
	do: func(d *dialog, t *task) {
		d.raise(t, tools.Credit, tools.Args{Amount: d.account.Currency.Plain(t.Amount), Reason: "the customer asks for store credit"})
	},
}

var amountSlot = slot{
	about: []store.About{store.AboutText},
	take: func(d *dialog, t *task, asked bool) bool {
		amount := resolve.Amount(t.words, d.account.Currency, asked)
		if amount > 0 {
			t.Amount, t.Unsure = amount, t.Unsure && !asked
		}
		return amount > 0
	},
	ready: func(d *dialog, t *task) bool {
		if t.Amount == 0 {
			d.ask(question{About: store.AboutText, Task: *t}, "I can ask for store credit for you. What amount would be fair?")
		}
		return t.Amount > 0
	},
}
