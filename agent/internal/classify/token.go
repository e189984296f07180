package classify

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// token is a word, a number or a mark, with its place in the message.
type token struct {
	word       string // lower case, without accents
	start, end int    // bytes
	name       bool   // capitalised within a sentence, so probably a title or a person
	respelt    bool
}

const (
	stop       = "."  // stands for any mark that ends a sentence
	comma      = ","  // stands for any mark that ends a clause
	blank      = "_"  // stands for a title, a name or any other unfamiliar word
	possessive = "'s" // after a noun
)

var tokenPattern = regexp.MustCompile(
	`"[^"\n]{1,60}"|“[^”\n]{1,60}”|[$€£]?\d+(?:[.,]\d+)*(?:[$€£]|\pL{1,2}\b)?|[\pL\pM]+(?:['’]\pL+|\d\b)?|[_.!?;,:&\n—–。]| - `)

// shorthand spells out contractions, written without their apostrophe, and chat abbreviations.
var shorthand = map[string]string{
	"dont": "do not", "doesnt": "does not", "didnt": "did not", "cant": "can not", "cannot": "can not",
	"wont": "will not", "isnt": "is not", "arent": "are not", "wasnt": "was not", "werent": "were not",
	"havent": "have not", "hasnt": "has not", "hadnt": "had not", "couldnt": "could not", "wouldnt": "would not",
	"shouldnt": "should not", "im": "i am", "ive": "i have", "youre": "you are", "youve": "you have",
	"whats": "what is", "wheres": "where is", "whos": "who is", "hows": "how is", "thats": "that is",
	"theres": "there is", "heres": "here is", "its": "it is", "lets": "let us", "wanna": "want to",
	"gonna": "going to", "gotta": "have to", "gimme": "give me", "lemme": "let me", "u": "you", "ur": "your",
	"r": "are", "pls": "please", "plz": "please", "wat": "what", "wut": "what", "abt": "about", "acct": "account",
	"sub": "subscription", "inv": "invoice", "yr": "year", "cuz": "because", "cos": "because", "&": "and",
}

var clitics = map[string]string{"d": "would", "ll": "will", "ve": "have", "re": "are", "s": possessive}

func tokenise(text string) []token {
	var tokens []token
	for _, at := range tokenPattern.FindAllStringIndex(text, -1) {
		raw := text[at[0]:at[1]]
		if quoted(raw) && len(raw) >= len(strings.TrimSpace(text)) {
			return tokenise(strings.NewReplacer(`"`, " ", "“", "   ", "”", "   ").Replace(text)) // same offsets
		}
		name := len(tokens) > 0 && tokens[len(tokens)-1].word != stop && titleCase(raw)
		for word := range strings.SplitSeq(spellOut(raw), " ") {
			tokens = append(tokens, token{word: word, start: at[0], end: at[1], name: name})
		}
	}
	return tokens
}

// spellOut gives the plain words, separated by spaces, that a piece of text stands for.
func spellOut(raw string) string {
	switch raw {
	case ".", "!", "?", ";", "\n", "。":
		return stop
	case ",", ":", "—", "–", " - ":
		return comma
	}
	if quoted(raw) { // the words of a title ask for nothing
		return blank
	}
	word, ending, _ := strings.Cut(fold(raw), "'")
	if long, ok := shorthand[word+ending]; ok {
		return long
	}
	if word == "id" && raw[0] == 'I' && titleCase(raw) {
		return "i would"
	}
	if long, ok := clitics[ending]; ok {
		return word + " " + long
	}
	return word + ending
}

func fold(word string) string {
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
	runes := []rune(raw)
	return len(runes) > 1 && unicode.IsUpper(runes[0]) && unicode.IsLower(runes[1])
}

// stem strips regular endings, so that "charge", "charges", "charged" and "charging" meet.
func stem(word string) string {
	const shortest = 3
	if strings.HasSuffix(word, "ss") || strings.HasSuffix(word, "us") {
		return word
	}
	if base, ok := strings.CutSuffix(word, "ies"); ok && len(base) >= shortest {
		return base + "y"
	}
	for _, ending := range [...]string{"s", "ing", "ed"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= shortest {
			word = base
			if n := len(word); ending != "s" && n > shortest && word[n-1] == word[n-2] && word[n-1] != 'l' && word[n-1] != 's' {
				word = word[:n-1]
			}
			break
		}
	}
	if len(word) > shortest+2 {
		word = strings.TrimSuffix(word, "e")
	}
	return word
}
