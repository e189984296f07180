package tools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"countersign/agent/internal/text"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// catalog is what the shop sells. A product is treated as a track without an artist, whose genre is its category.
type catalog struct {
	genres   []string // the best selling first
	products []store.Track
	reader   *guard.Reader
}

var noCatalog = failure{why: "the shop has no catalogue", customer: "I can't see our catalogue from here."}

func (b *Box) catalog() (catalog, error) {
	c := catalog{reader: b.turn.Reader}
	for _, genre := range b.offer.Genres {
		c.genres = append(c.genres, genre.Name)
	}
	if !b.offer.Products {
		return c, nil
	}
	products, err := b.turn.Products()
	for _, p := range products {
		c.products = append(c.products, store.Track{
			ID: store.TrackID(p.ID), Title: p.Title, Genre: p.Category, Price: p.Price, Currency: p.Currency,
		})
		if !slices.Contains(c.genres, p.Category) {
			c.genres = append(c.genres, p.Category)
		}
	}
	return c, err
}

// Genres names the catalogue's genres and categories.
func (b *Box) Genres() ([]string, error) {
	c, err := b.catalog()
	return c.genres, err
}

func (c catalog) in(genre string) ([]store.Track, error) {
	tracks, err := c.reader.Tracks(genre)
	for _, product := range c.products {
		if product.Genre == genre {
			tracks = append(tracks, product)
		}
	}
	return tracks, err
}

func (c catalog) overview() string {
	named := slices.DeleteFunc(slices.Clone(c.genres), func(genre string) bool { return genre == "" })
	if len(named) == 0 {
		return "Tell me the name of what you're after, and I'll look it up."
	}
	return "Our range includes " + word.Join(named[:min(len(named), 6)], "and") + "."
}

func priced(t store.Track) string {
	return word.Item(store.Line{Kind: store.LineItem, Title: t.Title, Artist: t.Artist}) + ", " + t.Currency.Format(t.Price)
}

const mostFound = 6

var catalogTool = Tool{
	Name: SearchCatalog, About: "Find what the shop sells, with its price.",
	Params: []Param{{Name: "query", Type: Text, About: "a name, or a kind of thing", Required: true}},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		c, err := b.catalog()
		if err != nil {
			return Result{}, err
		} else if c.genres == nil {
			return Result{}, noCatalog
		}
		q := newQuery(args.Query)
		items, err := c.search(q)
		switch {
		case err != nil:
			return Result{}, err
		case items == nil && q.specific:
			return found("nothing", "I can't find that in our catalogue. "+c.overview()), nil
		case items == nil:
			result := found("the range", c.overview())
			result.Found = len(c.genres)
			return result, nil
		}
		var lines []string
		for _, item := range items[:min(len(items), mostFound)] {
			lines = append(lines, priced(item))
		}
		result := found(word.Count(len(items), "item"), word.List("Here is what I found in our catalogue:", lines))
		if result.Found = len(items); len(items) == 1 {
			result.Text = "I found this in our catalogue: " + lines[0] + "."
		} else if len(items) > mostFound {
			result.Text += "\n- and " + word.Count(len(items)-mostFound, "other")
		}
		return result, nil
	},
}

// query is the words that may name something for sale.
type query struct {
	// stems says of each whether it is distinctive. An everyday word counts only beside one that is, or as a product's noun.
	stems    map[string]bool
	specific bool
}

func newQuery(s string) query {
	q := query{stems: map[string]bool{}}
	ws := text.Split(s)
	for i, w := range ws[:min(len(ws), 60)] {
		distinctive := !w.Everyday || w.Concept == "GENRE"
		if q.specific = q.specific || distinctive; distinctive || !ws.Is(i, "the a an of and for in on to you i is do it") {
			q.stems[text.Stem(w.Text)] = distinctive
		}
	}
	return q
}

// search returns the items that share the most with the query, the best selling first. A query that names several kinds of
// product, as "a sheet to go with the quilt" does, gets the best of each.
func (c catalog) search(q query) (found []store.Track, err error) {
	scores := map[string]int{} // artists and genres repeat
	score := func(name string, noun bool) int {
		if _, ok := scores[name]; !ok {
			scores[name] = q.score(name, noun)
		}
		return scores[name]
	}
	fit := func(item store.Track) int {
		return score(item.Title, item.Artist == "") + score(item.Artist, false) + score(item.Genre, false)/2
	}
	best, bestOfKind := 0, map[string]int{}
	for _, genre := range c.genres {
		items, err := c.in(genre)
		if err != nil {
			return nil, err
		}
		for _, item := range items {
			if n := fit(item); n > 0 {
				found, best, bestOfKind[q.kind(item)] = append(found, item), max(best, n), max(bestOfKind[q.kind(item)], n)
			}
		}
	}
	bestOfKind[""] = best
	found = slices.DeleteFunc(found, func(item store.Track) bool { return fit(item) < bestOfKind[q.kind(item)] })
	slices.SortStableFunc(found, func(a, b store.Track) int { return cmp.Or(fit(b)-fit(a), b.Sold-a.Sold) })
	return found, nil
}

// kind is a product's noun, if the query has it.
func (q query) kind(item store.Track) string {
	if words := nameWords(item.Title); item.Artist == "" && len(words) > 0 && q.stems[text.Stem(words[len(words)-1])] {
		return text.Stem(words[len(words)-1])
	}
	return ""
}

// nameWords are a name's words, without its variant.
func nameWords(name string) []string {
	name, _, _ = strings.Cut(strings.ReplaceAll(name, " - ", "("), "(")
	return strings.FieldsFunc(text.Fold(name), func(r rune) bool { return strings.ContainsRune(" ,-/&.!?:", r) })
}

// score counts the words that a name shares with the query. With noun, its last word says what the thing is.
func (q query) score(name string, noun bool) int {
	words, firm, weak := nameWords(name), 0, 0
	for i, w := range words {
		distinctive, shared := q.stems[text.Stem(w)]
		if !shared && len(w) > 4 {
			for stem, d := range q.stems {
				distinctive = distinctive || d && stem[0] == w[0] && text.Misspelt(stem, text.Stem(w))
			}
		}
		switch last := noun && i == len(words)-1; {
		case distinctive && last:
			firm += 6
		case distinctive, shared && last:
			firm += 4
		case shared:
			weak++
		}
	}
	if firm == 0 && (weak < 2 || weak < len(words)) {
		return 0
	}
	return firm + 2*weak
}
