package shopfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// suspect is a column that isn't read, and that may bear on what an order has left.
type suspect struct {
	at int
	// looksLike is what its header suggests. If it is empty, only a cell that looks like money counts.
	looksLike string
}

// maxSuspects is what one byte can number.
const maxSuspects = 255

var (
	// A header has lost its spaces by now, so a short word is looked for only at either end: "billingstreet" has no GST.
	likenesses = []struct {
		what   string
		header *regexp.Regexp
	}{
		{"a status", regexp.MustCompile(`status|^(order|payment)state|cancel|void|returned|disputed|chargeback|^(is)?paid$`)},
		{"a quantity", regexp.MustCompile(`quantit|qty|units$|^units|pieces|^pcs|^(item|unit)?count$|numberofitems`)},
		{"money", regexp.MustCompile(`amount|^amt|amt$|total|price|cost|fees?$|^fee|charge|tax|^vat|vat$|^gst|gst$|discount|rebate|refund|` +
			`freight|postage|shipping$|handling|paid|balance|credit$|sales$|revenue|^tips?$|gratuity|dut(y|ies)|deposit|` +
			`^net|^gross|value$|cents$`)},
	}
	// harmless headers name a label, a time or a measure, whatever else is in them.
	harmless = regexp.MustCompile(`([^ao]id|name|code|date|time|utc|(ed|paid|due)at|method|reason|type|notes?|number|address\d?|` +
		`email|phone|url|currency)$|^id$|^date|marital|weight|height|width|length|latitude|longitude|^(lat|lng|lon)$|rating|score|version`)
	moneyLike = regexp.MustCompile(`^-?(\p{Sc} ?\d[\d., ]*|\d[\d., ]*\p{Sc}|\d{1,9}([., ]\d{3})*[.,]\d\d)$`)
)

// suspects are the columns that nobody has said anything about.
func (l *layout) suspects() (found []suspect) {
	for at, name := range l.names {
		known := l.reads(at) || l.chosen[at] || l.unused != nil && l.unused.MatchString(name)
		if known || l.lists == products || name == "" {
			continue
		}
		s := suspect{at: at}
		for _, like := range likenesses {
			if s.looksLike == "" && like.header.MatchString(name) {
				s.looksLike = like.what
			}
		}
		if !harmless.MatchString(name) || name == "numberofitems" {
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b suspect) int { return min(len(b.looksLike), 1) - min(len(a.looksLike), 1) })
	return found[:min(len(found), maxSuspects)]
}

// unreadIn is the unread cell for a record.
func (t *table) unreadIn(record []string) string {
	var found []byte
	for i, s := range t.suspects {
		if s.at >= len(record) {
			continue
		}
		cell := strings.TrimSpace(record[s.at])
		if !isNothing(cell) && (s.looksLike != "" || moneyLike.MatchString(cell)) {
			found = append(found, byte(i))
		}
	}
	return string(found)
}

// concern is something to warn of, once for the whole file.
type concern struct {
	// column is the one that it is about, if the cards of its orders are to be flagged.
	column, text string
}

func (t *table) unreadConcerns(row *cells) (concerns []concern) {
	for _, i := range []byte(row[unread]) {
		s := t.suspects[i]
		like := s.looksLike
		if like == "" {
			like = "money"
		}
		concerns = append(concerns, columnConcern(t.titles[s.at], "looks like "+like+", and was not read"))
	}
	return concerns
}

func columnConcern(title, problem string) concern {
	return concern{title, "the column \"" + title + "\" " + problem}
}

// tally counts the orders or rows that a concern is about.
type tally struct {
	concern
	count, firstLine int
}

func (t *table) warn(c concern, line int) {
	at := slices.IndexFunc(t.tallies, func(other tally) bool { return other.concern == c })
	if at < 0 {
		at, t.tallies = len(t.tallies), append(t.tallies, tally{concern: c, firstLine: line})
	}
	t.tallies[at].count++
}

func (t *table) warnings() (warnings []string) {
	noun := "row"
	if t.lists == orders {
		noun = "order"
	}
	for _, c := range t.tallies {
		text := fmt.Sprintf("%s (1 %s, on line %d)", c.text, noun, c.firstLine)
		if c.count > 1 {
			text = fmt.Sprintf("%s (%d %ss, the first on line %d)", c.text, c.count, noun, c.firstLine)
		}
		flags := fmt.Sprintf("--map %s or --ignore %s", shellWord(c.column+"=FIELD"), shellWord(c.column))
		if c.column != "" && t.lists == orders {
			text += ": their cards are flagged until you import it with " + flags
		} else if c.column != "" {
			text += ": say " + flags
		}
		warnings = append(warnings, text)
	}
	return warnings
}

var oneWord = regexp.MustCompile(`^[\w=.-]+$`)

// shellWord quotes a column's name so that the advice can be pasted.
func shellWord(text string) string {
	if oneWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
