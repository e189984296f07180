package resolve

import (
	"cmp"
	"maps"
	"slices"
)

// nearName is a stretch of a message that resembles a name, or part of one.
type nearName struct {
	name     *name
	from, to int
	score    int
	// clear says that there is more to go on than a single word which is both misspelt and only part of the name.
	clear bool
}

// findNearNames reads names that are misspelt or given in part. Each grows outwards from a word that isn't ordinary.
func (r *reading) findNearNames(names map[string]*name) {
	ws, keys := r.ws, slices.Sorted(maps.Keys(names))
	type place struct {
		name *name
		word int
	}
	alike := map[string][]place{}
	var found []nearName
	for i, w := range ws {
		if w.used || len(w.text) < 3 || ordinary(w.text) {
			continue
		}
		places, seen := alike[w.text]
		for k := 0; !seen && k < len(keys); k++ {
			for j, nw := range names[keys[k]].words {
				if resembles(w.text, nw.text) && !names[keys[k]].genre {
					places = append(places, place{names[keys[k]], j})
				}
			}
		}
		alike[w.text] = places
		for _, p := range places {
			if near, ok := r.align(p.name, i, p.word); ok {
				found = append(found, near)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b nearName) int { return cmp.Or(b.score-a.score, a.from-b.from) })
	for i, near := range found {
		if !ws[near.from:near.to].free() {
			continue
		}
		var tied name // names that fit equally well are all candidates
		for _, other := range found[i:] {
			if other.score != near.score || other.from != near.from {
				break
			}
			tied.titled, tied.others = union(tied.titled, other.name.titled), union(tied.others, other.name.others)
		}
		alone := len(tied.titled) == len(near.name.titled) && len(tied.others) == len(near.name.others)
		r.addName(&tied, near.from, near.to, !near.clear || !alone)
		r.mentions[len(r.mentions)-1].quotable = near.to-near.from > 1 && !near.name.charge
	}
}

func resembles(typed, meant string) bool {
	return typed == meant || typed[0] == meant[0] && misspelt(typed, meant)
}

// align lays the name over the message so that its word j meets word i, and sees how far they agree.
func (r *reading) align(n *name, i, j int) (nearName, bool) {
	ws := r.ws
	agrees := func(offset int) bool {
		w, nw := ws.at(i+offset), n.words.at(j+offset)
		return w.text != "" && nw.text != "" && !w.used && w.quote == ws[i].quote && (resembles(w.text, nw.text) || w.text+"s" == nw.text || w.text == nw.text+"s")
	}
	from, to := i, i+1
	for agrees(from - 1 - i) {
		from--
	}
	for agrees(to - i) {
		to++
	}
	size, exact := to-from, ws[i].text == n.words[j].text
	complete := size == len(n.words)
	cued := ws[i].quote > 0 || ws.objectCue(from, to) || ws.namingCue(from, to) || ws.follows(to, "one ones") || len(ws) == size && r.Focus.Invoice != "" ||
		len(ws) <= size+2 && len(r.Offered) > 0
	var ok bool
	switch {
	case ws.partOfQuote(from, to):
	case ws[from:to].rare() > 1, complete && size > 2:
		ok = true
	case complete:
		ok = cued || ws.capitalised(from, to) || len(ws[from:to].key()) >= 9
	default:
		ok = exact && (cued && len(ws[i].text) > 3 || ws.leads(from-1, "the") && len(ws[i].text) > 7 || size > 2 || size > 1 && ws.capitalised(from, to)) || cued && len(ws[i].text) > 6
	}
	score := 4 * size
	if exact {
		score += 2
	}
	if complete {
		score++
	}
	return nearName{n, from, to, score, exact || complete || size > 1}, ok
}
