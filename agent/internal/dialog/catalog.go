package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/tools"
)

var catalog = intent{
	Row:   read.Row{Name: "catalog", Label: "product", About: "asks if the shop sells something, or what it costs"},
	offer: "Look something up in the catalogue", topic: "prices", needs: (*dialog).hasCatalog,
	do: func(d *dialog, t *task) {
		switch result := d.tell(tools.SearchCatalog, tools.Args{Query: t.Said}); {
		case !result.OK:
			d.unanswered(t, "")
		case result.Found == 0:
			d.turn.Reading.Missed = t.Said
		case t.words.Has("stock available availability restock"):
			d.say("I can't see stock levels from here.")
		}
	},
}
