package resolve

import (
	"regexp"
	"slices"
	"strings"

	"countersign/agent/internal/text"
	"countersign/store"
)

// Genre finds the genre that the words ask for, by its name or a part of it such as "rap" in "Hip Hop/Rap". The longest
// name wins, and one that is turned down doesn't count.
func Genre(ws text.Words, genres []string) (found string, ok bool) {
	longest := 0
	for _, genre := range genres {
		for n, part := range append([]string{genre}, strings.FieldsFunc(strings.ReplaceAll(genre, " & ", "/"), func(r rune) bool { return r == '/' })...) {
			key := text.Split(part).Key()
			if rank := 2*len(key) - min(n, 1); rank > longest && names(ws, key) {
				found, longest = genre, rank
			}
		}
	}
	return found, found != ""
}

// names says whether up to three words in a row spell the key, perhaps with a slip or an ending, and aren't turned down.
func names(ws text.Words, key string) bool {
	for i, w := range ws {
		for n := 1; n <= 3 && i+n <= len(ws); n++ {
			typed := ws[i : i+n].Key()
			near := n == 1 && (typed == key+"y" || typed == key+"s" || !w.Everyday && len(key) > 5 && text.Misspelt(typed, key))
			if (typed == key || near) && !w.Own && !ws.Before(i, 3).Has("not no dont but except hate in_the") {
				return true
			}
		}
	}
	return false
}

// Plan finds the plan that the words ask for: by its name, or as the next one up or down. Plans come cheapest first.
// A plan that is only inferred isn't named.
func Plan(ws text.Words, plans []store.Plan, current store.PlanID) (plan store.Plan, named, ok bool) {
	var found []store.Plan
	for _, p := range plans {
		name := text.Split(p.Name).Key()
		for i, w := range ws {
			spelt := w.Text == name || w.Text == string(p.ID) || ws.After(i+1, 1).Key() != "" && w.Text+ws[i+1].Text == name ||
				!w.Everyday && text.Misspelt(w.Text, name)
			ordinary := (ws.Leads(i-1, "from cancel not off") || ws.Leads(i-1, "for") && p.Monthly == 0) && !ws.Follows(i+1, "plan") || ws.Follows(i+1, "a month months trial")
			if spelt && !ordinary && !slices.Contains(found, p) {
				found = append(found, p)
			}
		}
	}
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(p store.Plan) bool { return p.ID == current })
	}
	at := slices.IndexFunc(plans, func(p store.Plan) bool { return p.ID == current })
	leaving := ws.Has("CANCEL UNSUBSCRIBE")
	switch {
	case len(found) == 1 && (!leaving || found[0].ID != current):
		return found[0], true, true
	case len(found) > 1 || len(plans) == 0:
	case leaving:
		return plans[0], false, plans[0].Monthly == 0
	case ws.Has("cheapest"):
		return plans[0], false, true
	case ws.Has("upgrade") && at == len(plans)-2:
		return plans[at+1], false, true
	case ws.Has("downgrade") && at == 1:
		return plans[0], false, true
	}
	return plan, false, false
}

var (
	// street is how an address starts: a house number, a few words, and a kind of street.
	street = regexp.MustCompile(`(?i)\b(?:(?:flat|apt|apartment|unit|suite)\.? ?\w+,? +)?\d+[a-z]?,? +(?:[\pL\d'’.-]+ +){1,4}?` +
		`(?:st|street|rd|road|ave|avenue|ln|lane|dr|drive|blvd|boulevard|ct|court|pl|place|way|terrace|close|crescent|row|square|` +
		`highway|hwy|parkway|pkwy|circle|loop|trail|gardens)\b|\bp\.?o\.? box \d+`)
	// introduced is any words with a number and a comma in them, after "to", "is" or a colon.
	introduced = regexp.MustCompile(`(?:\b(?:to|is|be|at)|:) +((?:\p{Lu}[\pL.'’-]* +){1,3}\d+[a-z]?,|\d+[a-z]? +(?:\p{Lu}|rue |via |calle )[^,\d]{3,40},)`)
	// afterAddress is where the message goes on. A full stop after a short word is an abbreviation's.
	afterAddress = regexp.MustCompile(`(?i)[?!;]|(?:\d|\pL{5})(\.)(?:\s|$)|\.\s*$|,?\s+(?:-\s|(?:please|pls|instead|thanks|thank|thx|and|also|not|` +
		`because|as|if|can|could|i|i'm|we|it|it's|for|since|rather|but|so|before|now|order|on order)\b)`)
)

// Address finds a postal address in a message, and returns its place. If there is none, from and to are 0.
func Address(message string) (from, to int) {
	var starts [][]int
	for _, at := range street.FindAllStringIndex(message, -1) {
		// In "order 1052 to 12 Alder Road", the address starts at the last number that it can.
		if inner := street.FindStringIndex(message[at[0]+strings.IndexByte(message[at[0]:], ' ') : at[1]]); inner != nil && message[at[0]] <= '9' {
			at[0] += strings.IndexByte(message[at[0]:], ' ') + inner[0]
		}
		if !text.Split(message[at[0]:at[1]]).Has("to is my your its on for INVOICE " + timeUnits) {
			starts = append(starts, at)
		}
	}
	if at := introduced.FindStringSubmatchIndex(message); starts == nil && at != nil {
		starts = append(starts, at[2:])
	}
	if starts == nil {
		return 0, 0
	}
	start := starts[len(starts)-1]
	for _, at := range starts { // of two, the new one is the one that isn't turned down
		if before := text.Split(message[max(at[0]-24, 0):at[0]]); !before[max(len(before)-3, 0):].Has("from not of old says") {
			start = at
		}
	}
	from, to = start[0], len(message)
	if end := afterAddress.FindStringSubmatchIndex(message[start[1]:]); end != nil {
		to = start[1] + max(end[0], end[2])
	}
	return from, from + len(strings.TrimRight(message[from:to], " ,\n"))
}
