package dialog

import (
	"cmp"
	"slices"

	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/agent/internal/tools"
)

var recommend = intent{
	Row:   read.Row{Name: "recommend", Label: "suggest", About: "wants a recommendation or ideas for what to buy, hear or watch", Covers: []string{"catalog"}},
	offer: "Get a recommendation", topic: "recommendations", needs: (*dialog).hasCatalog,
	do: func(d *dialog, t *task) {
		genre, named := d.genre(t.words)
		limit, again := resolve.Count(t.words), d.before.Topic == "recommend" && !named
		switch unstocked := t.words.Find("GENRE"); {
		case named:
		case unstocked >= 0 && !t.words.Negated(unstocked):
			genre = t.words[unstocked].Text // the tool says what there is instead
		case again && t.words.Has("more else other others another different"): // the ranking is fixed, so "more" is a longer list
			genre, limit = d.before.Genre, max(limit, d.before.Shown+3)
		case again:
			genre, limit = d.before.Genre, max(limit, d.before.Shown)
		case t.match.Items && len(t.match.Picks) > 0 && slices.ContainsFunc(t.words, func(w text.Word) bool { return w.Own }):
			genre = d.lines(t.match.Picks[0])[0].Genre
		}
		result := d.tell(tools.Recommend, tools.Args{Genre: genre, Limit: limit})
		if d.next.Genre, d.next.Shown = genre, result.Found; !d.hasCatalog() {
			d.unanswered(t, "")
		}
	},
}

// genre finds the catalogue's genre or category that the words ask for.
func (d *dialog) genre(ws text.Words) (string, bool) {
	genres, err := d.turn.Tools.Genres()
	d.err = cmp.Or(d.err, err)
	if genre, ok := resolve.Genre(ws, genres); ok || !ws.Has("watch binge tv series episode episodes") {
		return genre, ok
	}
	return resolve.Genre(text.Split("tv shows"), genres)
}
