package replycheck

import (
	"slices"
	"strings"
	"unicode"
)

// english are words that nearly every English sentence has one of, and that other languages' sentences seldom do.
var english = strings.Fields(`about after and any are been but can could did does from get good have hello
	help here how if it its like more much not now one our please right shall should some sorry sure thank thanks that the
	their them then there these they this those today try were what when which with would yes you your ll ve
	invoice refund credit request`)

// ambiguous are common in English and in a neighbouring language too, so it takes several of them to tell.
var ambiguous = strings.Fields("a all at be by for has i in is let me my no of on or order to total was we will")

// Readable says whether a text is English, which is the one language whose claims Check can read. A phrase of a word
// or two, and a line of a list, say too little to tell, and pass.
func Readable(text string) bool {
	for _, sentence := range sentenceBreak().Split(strings.ToLower(text), -1) {
		var words, sure, maybe int
		for word := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return !unicode.IsLetter(r) }) {
			switch words++; {
			case strings.ContainsFunc(word, func(r rune) bool { return !unicode.Is(unicode.Latin, r) }):
				words += 2 // some scripts put no spaces between words
			case slices.Contains(ambiguous, word):
				maybe++
			case slices.Contains(english, word):
				sure++
			}
		}
		listed := strings.HasPrefix(strings.TrimSpace(sentence), "- ")
		if words > 2 && !listed && sure == 0 && maybe < max(2, words/3) {
			return false
		}
	}
	return true
}
