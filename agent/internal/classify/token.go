package classify

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// token is a word, a number or a mark, with its place in the message.
type token struct {
	word       string // lower case, without accents
	start, end int    // bytes
	name       bool   // capitalised within a sentence, so probably a title or a person
	respelt    bool   // corrected from what was typed
}

const (
	stop       = "."  // stands for any mark that ends a sentence
	comma      = ","  // stands for any mark that ends a clause
	blank      = "_"  // stands for a title, a name or any other unfamiliar word
	possessive = "'s" // after a noun
)

// shorthand spells out contractions, written without their apostrophe, and chat abbreviations.
var shorthand = map[string]string{
	"dont": "do not", "doesnt": "does not", "didnt": "did not", "cant": "can not", "cannot": "can not",
	"wont": "will not", "isnt": "is not", "arent": "are not", "wasnt": "was not", "werent": "were not",
	"havent": "have not", "hasnt": "has not", "hadnt": "had not", "couldnt": "could not", "wouldnt": "would not",
	"shouldnt": "should not", "im": "i am", "ive": "i have", "youre": "you are", "youve": "you have",
	"whats": "what is", "wheres": "where is", "whos": "who is", "hows": "how is", "thats": "that is",
	"theres": "there is", "heres": "here is", "its": "it is", "lets": "let us", "wanna": "want to",
	"gonna": "going to", "gotta": "have to", "gimme": "give me", "lemme": "let me", "u": "you", "ya": "you", "ur": "your",
	"r": "are", "pls": "please", "plz": "please", "wat": "what", "wut": "what", "abt": "about", "acct": "account",
	"sub": "subscription", "inv": "invoice", "yr": "year", "cuz": "because", "cos": "because", "coz": "because",
	"wen": "when", "hw": "how", "wht": "what", "hav": "have", "thru": "through", "yall": "you", "smth": "something", "pw": "password", "pwd": "password", "&": "and", "+": "and",
}

var clitics = map[string]string{"d": "would", "ll": "will", "ve": "have", "re": "are", "s": possessive}

func tokenise(text string) []token {
	tokens := make([]token, 0, len(text)/4+2)
	for start, end := range scan(text) {
		raw := text[start:end]
		name := len(tokens) > 0 && tokens[len(tokens)-1].word != stop && titleCase(raw)
		for word := range strings.SplitSeq(spellOut(raw), " ") {
			tokens = append(tokens, token{word: word, start: start, end: end, name: name})
		}
	}
	return tokens
}

// spellOut gives the plain words, separated by spaces, that a piece of text stands for.
func spellOut(raw string) string {
	switch raw {
	case ".", "!", "?", ";", "\n", "。":
		return stop
	case ",", ":", "—", "–", "-":
		return comma
	}
	if quoted(raw) || strings.HasSuffix(raw, ".") || strings.Contains(raw, "@") { // a title, "Mr." or an address asks for nothing
		return blank
	}
	word, ending, _ := strings.Cut(fold(raw), "'")
	if long, ok := shorthand[word+ending]; ok {
		return long
	}
	if word == "id" && raw[0] == 'I' && titleCase(raw) {
		return "i would"
	}
	if ending == "s" && (strings.HasSuffix(word, "thing") || strings.HasSuffix(word, "body") || word == "when") {
		return word + " is"
	}
	if long, ok := clitics[ending]; ok {
		return word + " " + long
	}
	return word + ending
}

func fold(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return strings.ToLower(word)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '’':
			return '\''
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

func quoted(raw string) bool { return strings.HasPrefix(raw, `"`) || strings.HasPrefix(raw, "“") }

func titleCase(raw string) bool {
	first, size := utf8.DecodeRuneInString(raw)
	second, _ := utf8.DecodeRuneInString(raw[size:])
	return unicode.IsUpper(first) && unicode.IsLower(second)
}

// stem strips regular endings, so that "charge", "charges", "charged" and "charging" meet.
func stem(word string) string {
	const shortest = 3
	if strings.HasSuffix(word, "us") {
		return word
	}
	if base, ok := strings.CutSuffix(word, "ies"); ok && len(base) >= shortest {
		return base + "y"
	}
	for _, ending := range [...]string{"s", "ing", "ed"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= shortest {
			word = base
			break
		}
	}
	if n := len(word); n > shortest && word[n-1] == word[n-2] { // "cancelled", "skipping"
		word = word[:n-1]
	}
	if len(word) > shortest+2 {
		word = strings.TrimSuffix(word, "e")
	}
	return word
}
