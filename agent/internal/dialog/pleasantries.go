package dialog

import (
	"strings"

	"countersign/agent/internal/read"
)

var greeting = intent{
	Row: read.Row{Name: "greeting", Label: "hello", About: "only says hello", Role: read.Aside, Short: true},
	do: func(d *dialog, _ *task) {
		d.keepThread()
		d.say("Hello%s. I can help with %s. What do you need?", d.firstName(), d.abilities())
	},
}

var thanks = intent{
	Row: read.Row{Name: "thanks", Label: "thanks", About: "only says thanks or goodbye", Role: read.Aside, Short: true},
	do: func(d *dialog, t *task) {
		if d.keepThread(); t.words.Has("BYE") {
			d.say("Goodbye%s, and thanks for getting in touch.", d.firstName())
		} else {
			d.say("You're welcome. Tell me if there is anything else I can do.")
		}
	},
}

var help = intent{
	Row: read.Row{Name: "help", Label: "chat", About: "small talk, or asks what the assistant is or can do", Role: read.Aside},
	do: func(d *dialog, _ *task) {
		d.keepThread()
		d.say("I'm the shop's automated assistant. I can help with %s, or pass you to a person. What do you need?", d.abilities())
	},
}

// firstName is ", Ada", or nothing for a customer who is known only by an id or an email address.
func (d *dialog) firstName() string {
	first, _, _ := strings.Cut(d.account.Details.Name, " ")
	if first == "" || strings.Contains(first, "@") || first == string(d.account.ID) {
		return ""
	}
	return ", " + first
}
