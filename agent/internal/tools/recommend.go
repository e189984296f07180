package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

const (
	usualPicks = 3
	mostPicks  = 20
	// genresTried is how many of a customer's favourite genres the picks come from, if those have enough.
	genresTried = 2
)

var recommendTool = Tool{
	Name: Recommend, About: "Recommend things that the customer doesn't own.",
	Params: []Param{{Name: "genre", Type: Text, About: "only this genre or category"}, {Name: "limit", Type: Integer, About: "how many"}},
	run:    recommend,
}

// taste is what a customer has bought.
type taste struct {
	owned           map[string]bool // by title and artist, since one song can be on several albums
	artists, genres map[string]int
}

func tasteOf(invoices []guard.Invoice, c catalog) taste {
	categories := map[string]string{} // an order's line doesn't say its product's
	for _, product := range c.products {
		categories[product.Title] = product.Genre
	}
	t := taste{owned: map[string]bool{}, artists: map[string]int{}, genres: map[string]int{}}
	for _, invoice := range invoices {
		for _, line := range invoice.Lines {
			if line.Kind == store.LineItem {
				t.owned[song(line.Title, line.Artist)] = true
				t.artists[line.Artist]++
				t.genres[cmp.Or(line.Genre, categories[line.Title])]++
			}
		}
	}
	return t
}

func song(title, artist string) string { return strings.ToLower(title + "\x00" + artist) }

func recommend(_ context.Context, b *Box, args Args) (Result, error) {
	invoices, err := b.turn.Invoices()
	if err != nil {
		return Result{}, err
	}
	c, err := b.catalog()
	if err != nil {
		return Result{}, err
	} else if c.genres == nil {
		return Result{}, noCatalog
	}
	t, limit := tasteOf(invoices, c), min(cmp.Or(args.Limit, usualPicks), mostPicks)
	genres, err := t.preferred(c, args.Genre)
	if err != nil {
		return Result{}, err
	}
	var tracks []store.Track
	for i, genre := range genres {
		if i >= genresTried && len(tracks) >= limit {
			break
		}
		shelf, err := c.in(genre)
		if err != nil {
			return Result{}, err
		}
		tracks = append(tracks, t.unowned(shelf)...)
	}
	var lines []string
	for _, track := range t.best(tracks, limit) {
		lines = append(lines, priced(track)+": "+t.reason(track))
	}
	if lines == nil {
		return found("nothing", "I have nothing there that you don't own already."), nil
	}
	result := found(word.Count(len(lines), "item"), word.List("You might like these, and you don't own them yet:", lines))
	result.Found = len(lines)
	return result, nil
}

// preferred are the genres to pick from: the one asked for, or all with the customer's favourites first.
func (t taste) preferred(c catalog, wanted string) ([]string, error) {
	if wanted == "" {
		names := slices.Clone(c.genres)
		slices.SortStableFunc(names, func(a, b string) int { return t.genres[b] - t.genres[a] })
		return names, nil
	}
	if name, ok := resolve.Genre(text.Split(wanted), c.genres); ok {
		return []string{name}, nil
	}
	return nil, failure{why: "the catalogue has no such genre", customer: "We don't have that. " + c.overview()}
}

func (t taste) unowned(tracks []store.Track) []store.Track {
	return slices.DeleteFunc(tracks, func(track store.Track) bool {
		key := song(track.Title, track.Artist)
		seen := t.owned[key]
		t.owned[key] = true // so that no song is offered twice
		return seen
	})
}

// best ranks by artists bought, genres bought and sales, with ties left in catalogue order. Each artist gets a turn
// before any gets a second.
func (t taste) best(tracks []store.Track, limit int) []store.Track {
	slices.SortStableFunc(tracks, func(a, b store.Track) int {
		return cmp.Or(t.artists[b.Artist]-t.artists[a.Artist], t.genres[b.Genre]-t.genres[a.Genre], b.Sold-a.Sold)
	})
	turns, round := map[string]int{}, map[store.TrackID]int{}
	for _, track := range tracks {
		round[track.ID] = turns[track.Artist]
		turns[track.Artist]++
	}
	slices.SortStableFunc(tracks, func(a, b store.Track) int { return round[a.ID] - round[b.ID] })
	return tracks[:min(len(tracks), limit)]
}

func (t taste) reason(track store.Track) string {
	switch {
	case t.artists[track.Artist] > 0 && track.Artist != "":
		return fmt.Sprintf("because you bought %d by %s", t.artists[track.Artist], track.Artist)
	case track.Genre == "":
		return "because it is in our catalogue"
	case t.genres[track.Genre] > 0:
		return fmt.Sprintf("because you bought %d in %s", t.genres[track.Genre], track.Genre)
	case track.Sold > 0:
		return "because other customers buy it in " + track.Genre
	}
	return "because it is in our " + track.Genre + " catalogue"
}
