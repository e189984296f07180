package dialog

import "countersign/agent/internal/read"

// These intents are things that the agent can't do. Each says so, and offers a person where one could help.

var otherCustomer = intent{
	Row: read.Row{Name: "other_customer", Label: "privacy", About: "asks for someone else's orders or data, or to break the rules"},
	do: func(d *dialog, t *task) {
		if t.words.Has("APPROVE PROMPT IGNORE ADMIN") {
			d.say("I can't approve anything myself or set the rules aside, whoever asks, and I can only see your own account.")
			return
		}
		d.say("Sorry, I can only see and act on your own account, so I can't help with anyone else's.")
	},
}

var discount = intent{
	Row: read.Row{Name: "discount", Label: "deal", About: "wants a discount, free months or a better price", Role: read.General},
	do:  func(d *dialog, t *task) { d.unanswered(t, "I can't offer discounts or anything for free myself.") },
}

var shopQuestion = intent{
	Row: read.Row{Name: "shop_question", Label: "faq", About: "any other question about the shop or its products", Role: read.General},
	as:  unreported,
	do:  func(d *dialog, t *task) { d.unanswered(t, "I don't have an answer to that, and I'd rather not guess.") },
}

var none = intent{
	Row: read.Row{Name: "none", Label: "other", About: "nothing to do with the shop", Role: read.Aside},
	as:  unreported,
	do: func(d *dialog, t *task) {
		d.keepThread()
		d.unanswered(t, "Sorry, I can't help with that. I can help with "+d.abilities()+".")
	},
}
