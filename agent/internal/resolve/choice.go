package resolve

import (
	"slices"
	"strings"

	"countersign/store"
)

var genreAliases = map[string]string{
	"rnb": "randb", "electronic": "electronica", "edm": "electronica", "techno": "electronica", "classic": "classical", "rap": "hiphop",
}

// genreKeys are the ways to name a genre: whole, then by each part of a name such as "Hip Hop/Rap".
func genreKeys(genre string) []string {
	keys := []string{split(genre).key()}
	for part := range strings.SplitSeq(strings.ReplaceAll(genre, " & ", "/"), "/") {
		keys = append(keys, split(part).key())
	}
	return keys
}

// Genre finds which of the genres the customer asks for. The longest name wins, and one that is ruled out ("anything
// but rock") doesn't count.
func Genre(text string, genres []string) (string, bool) { return findGenre(text, genres, false) }

// RefusedGenre finds the genre that the customer rules out, if they rule one out.
func RefusedGenre(text string, genres []string) string {
	genre, _ := findGenre(text, genres, true)
	return genre
}

// AskedName finds an unfamiliar word that stands where a genre or an artist would: "some polka", "anything by Bach".
func AskedName(text string) string {
	ws := split(text)
	for i, w := range ws {
		if ws.leads(i-1, "some any by like") && !ordinary(w.text) && !ws.is(i, "recommendation recommendations recs suggestions fresh") {
			return w.raw
		}
	}
	return ""
}

func findGenre(text string, genres []string, ruledOut bool) (string, bool) {
	ws := split(text)
	best, bestScore := "", 0
	keys := make([][]string, len(genres))
	for g, genre := range genres {
		keys[g] = genreKeys(genre)
	}
	for i := 0; i < len(ws); i++ {
		before := ws.back(i-1, determiners+" any more of into like want really")
		refused := ws.leads(before, negations+" except hate without than tired sick") || ws.phrase(before-1, "anything but") > 0
		for to := min(i+4, len(ws)); to > i; to-- {
			typed := strings.ReplaceAll(ws[i:to].key(), "nroll", "androll")
			if to == i+1 && ordinary(typed) && len(ws) > 2 && !ws.follows(to, songNouns+" "+episodeNouns) && !ws.leads(i-1, "some") {
				continue
			}
			g, score := closestGenre(typed, to == i+1, keys)
			if score == 0 {
				continue
			}
			if refused == ruledOut && score > bestScore {
				best, bestScore = genres[g], score
			}
			i = to - 1
			break
		}
	}
	return best, bestScore > 0
}

func closestGenre(typed string, oneWord bool, genres [][]string) (best, bestScore int) {
	for g, keys := range genres {
		for k, key := range keys {
			score := 0
			switch {
			case key == "":
			case typed == key && k == 0:
				score = 101 + 2*len(key)
			case typed == key, oneWord && (typed == key+"s" || typed == key+"y" || typed+"s" == key && len(key) > 5), typed == "tvshow" && key == typed+"s":
				score = 100 + 2*len(key)
			case genreAliases[typed] == key, oneWord && typed[0] == key[0] && len(key) > 4 && misspelt(typed, key) && len(typed) > 4:
				score = 1
			}
			if score > bestScore {
				best, bestScore = g, score
			}
		}
	}
	return best, bestScore
}

// Plan finds the plan that the customer wants to move to, which may be the current one if they name it as the target.
// A bare "upgrade" or "downgrade" counts only when it leaves one choice.
func Plan(text string, plans []store.Plan, current store.PlanID) (store.Plan, bool) {
	ws := split(text).respell()
	var targets, named []store.Plan
	for _, plan := range plans {
		name := split(plan.Name)
		if len(name) > 1 && name.is(len(name)-1, "plan") {
			name = name[:len(name)-1]
		}
		for i := 0; len(name) > 0 && i+len(name) <= len(ws); i++ {
			typed, end := ws[i:i+len(name)].key(), i+len(name)
			if typed != name.key() && (len(typed) < 5 || !misspelt(typed, name.key())) {
				continue
			}
			before := ws.back(i-1, determiners)
			switch {
			case ws.notAPlan(i, end), ws.leaving(before):
			case ws.leads(before, "to onto into for"):
				targets = append(targets, plan)
			case plan.ID != current:
				named = append(named, plan)
			}
		}
	}
	for _, found := range [][]store.Plan{targets, named, ws.impliedPlans(plans, current)} {
		if found = slices.Compact(found); len(found) == 1 {
			return found[0], true
		} else if len(found) > 1 {
			break
		}
	}
	return store.Plan{}, false
}

// notAPlan catches the other senses of Free and Plus: "for free", "a free month", "plus a credit".
func (ws words) notAPlan(from, to int) bool {
	if ws.follows(to, "plan tier one") {
		return false
	}
	if ws.is(from, "plus") {
		return !ws.leads(from-1, "to the on") && (ws.follows(to, determiners+" i some $") || numeric(ws.at(to).text))
	}
	return ws.is(from, "free") && (ws.leads(from-1, "for feel a is it") || ws.follows(to, timeUnits+" trial upgrade of to credit stuff "+songNouns))
}

// leaving reports whether the word at i brings in the plan that the customer has, or doesn't want.
func (ws words) leaving(i int) bool {
	if ws.leads(i, "from off of cancel drop leave quit stop end not than have") {
		return true
	}
	return ws.leads(i, "on") && ws.leads(i-1, "im am currently now") || ws.leads(i, "want need") && ws.leads(i-1, "dont not longer")
}

func (ws words) impliedPlans(plans []store.Plan, current store.PlanID) []store.Plan {
	if len(plans) == 0 {
		return nil
	}
	plans = slices.SortedStableFunc(slices.Values(plans), func(a, b store.Plan) int { return int(a.Monthly - b.Monthly) })
	at := slices.IndexFunc(plans, func(p store.Plan) bool { return p.ID == current })
	said := func(list string) bool {
		for i := range ws {
			if ws.is(i, list) && !ws.clauseBefore(i).has(negations) {
				return true
			}
		}
		return false
	}
	switch {
	case said("cheapest lowest smallest"):
		return plans[:1]
	case said("highest biggest top best") && ws.has("plan tier one"):
		return plans[len(plans)-1:]
	case said("upgrade higher bigger"):
		return plans[at+1:]
	case said("downgrade cheaper lower"):
		return plans[:max(at, 0)]
	case plans[0].Monthly != 0:
		return nil
	case said("unsubscribe"), said("cancel end stop quit drop") && (ws.has(planNouns) || at >= 0 && ws.has(fold(plans[at].Name))):
		return plans[:1]
	}
	return nil
}
