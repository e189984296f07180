package index

import (
	"crypto/rand"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"countersign/store"
)

// HitType is the sort of thing that a term leads to.
type HitType string

// The sorts.
const (
	CustomerHit HitType = "customer"
	InvoiceHit  HitType = "invoice"
	ActionHit   HitType = "action"
)

// Hit is something that a search found.
type Hit struct {
	Type     HitType
	ID       string
	Customer store.CustomerID
	// About is the text that matched, with what it is, such as "ticket ZD-4411".
	About string
}

// field is a sort of text that can be searched for.
type field struct {
	label string
	// lastWords is how many of its last words a search may start with, besides its first.
	lastWords int
}

var (
	name      = field{"name", 3}
	email     = field{"email", 0}
	ticket    = field{"ticket", 1}
	reference = field{"reference", 0}
)

// terms has a row for each way in which a search for some text may start. Its key is the folded text, turned to begin at
// that word, and then the hit. So "Ada Quill" is under "ada quill" and "quill ada".
var terms = store.NewDerived[string]("index_terms")

// newTerms is terms that have yet to be written. An empty one is to be removed.
type newTerms map[string]string

func (n newTerms) add(hit Hit, f field, text string, keep bool) {
	if text = clipped(text); text == "" {
		return
	}
	about := ""
	if keep {
		about = f.label + " " + text
	}
	words := fold(text)
	if f == email {
		words = []string{strings.ToLower(text)}
	}
	for i := range words {
		if i == 0 || i >= len(words)-f.lastWords {
			term := strings.Join(slices.Concat(words[i:], words[:i]), " ")
			n[keyOf(term, string(hit.Type), hit.ID, string(hit.Customer))] = about
		}
	}
}

func (n newTerms) write(tx *store.Tx, keys []string) {
	for _, key := range keys {
		if n[key] == "" {
			terms.Delete(tx, key)
		} else {
			terms.Put(tx, key, n[key])
		}
	}
}

// plainLetters are those that don't come apart into a letter and an accent. An apostrophe joins a word.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i",
	"ς", "σ", "'", "", "’", "")

// fold splits text into words, without letter case or accents.
func fold(text string) []string {
	text = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Mn, unicode.Cf) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.FieldsFunc(plainLetters.Replace(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

// Search finds up to limit things that have text which starts with the query. Whole matches come first. If there are
// none, it looks for text in which each of the query's words starts a word, in any order.
func Search(tx *store.Tx, query string, limit int) []Hit {
	// farthest is how many terms are tried for each word of a query whose words are out of order.
	const farthest = 20_000
	var hits []Hit
	seen := map[string]bool{}
	scan := func(prefix string, wanted func(term string) bool) {
		tried := 0
		for key, about := range terms.Forward(tx, prefix, "") {
			if tried++; len(hits) == limit || tried > limit+farthest {
				return
			}
			term, thing, _ := strings.Cut(key, endOfPart)
			if parts := strings.Split(thing, endOfPart); len(parts) > 2 && !seen[thing] && wanted(term) {
				hits, seen[thing] = append(hits, Hit{HitType(parts[0]), parts[1], store.CustomerID(parts[2]), about}), true
			}
		}
	}
	query = clipped(strings.TrimSpace(query))
	words, anyTerm := fold(query), func(string) bool { return true }
	if len(words) == 0 {
		return nil
	}
	if !strings.Contains(query, "@") {
		scan(strings.Join(words, " "), anyTerm)
	}
	scan(strings.ToLower(query), anyTerm) // an email address keeps its signs
	if len(hits) > 0 || len(words) == 1 || strings.Contains(query, "@") {
		return hits
	}
	for _, word := range words[:min(len(words), name.lastWords)] {
		scan(word, func(term string) bool {
			return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(" "+term, " "+word) })
		})
	}
	return hits
}

func erased(tx *store.Tx, customer store.CustomerID) bool {
	_, ok := store.Erasures.Get(tx, customer)
	return ok
}

// Forget removes every term that leads to a customer. It reads all the keys, so that none can be missed.
func Forget(tx *store.Tx, customer store.CustomerID) {
	var theirs []string
	suffix := endOfPart + keyOf(string(customer))
	for key := range terms.Keys(tx) {
		if strings.HasSuffix(key, suffix) {
			theirs = append(theirs, key)
		}
	}
	for _, key := range theirs {
		terms.Delete(tx, key)
	}
	c := cursorOf(tx)
	c.Nonce = rand.Text() // a step that has read their name must not write it
	c.save(tx)
}
