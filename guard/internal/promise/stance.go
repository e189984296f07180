package promise

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var spellOut = strings.NewReplacer(
	"can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not", "'ll", " will", "'ve", " have",
	"'re", " are", "i'm", "i am", "'d", " would", "it's", "it is", "that's", "that is", "here's", "here is", "'s", " is",
	" - ", " ; ", "-", " ",
	"happens again,", "happens again", "next time,", "next time", "from now on,", "from now on", // a condition stays with its promise
)

var (
	// A conjunction or a comma starts a clause only before a new subject, so that one "can't" covers a whole list.
	clauseBreak = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`[.!?;:](?:\s|$)|[\n—–()]|\b(?:but|however|although|though|instead|except)\b|` +
			`(?:,|\b(?:and|so|because|yet|then)\b)\s*(i|we|you|your|it|that|this|here|let|the|have|enjoy|take|consider|offered|promised|gave|told|agreed)\b|,\s*(\d+ free \w+ (?:is|are))`)
	})
	// Idioms whose negation, or whose "free", says nothing about a term.
	idioms = sync.OnceValue(func() *regexp.Regexp {
		return compile(`no (?:problem|worries|need to worry|trouble|doubt)`, `not (?:a problem|to worry|worry|only|just|forget|hesitate)`, `why not`,
			`feel free`, `(?:you are|are you) free to`, `free (?:plan|tier)`, `(?:to|on|from) free`, `plan (?:is|is now|will be) free`, `free (?:is|costs|at|for 0|0)`, `as (?:you )?(?:requested|asked)`,
			`can not wait`, `never mind`, `never fear`)
	})
	refusal = sync.OnceValue(func() *regexp.Regexp {
		return compile(`not|no|never|nor|neither|unable|without|nobody|cant|dont|wont|declin\w+|refus\w+|den(?:y|ied)|against|wish i could|only a \S+ can`)
	})
	refusedAfter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\S+ ){0,4}?(?:(?:is|are|was|were|can|could|will|do|does) not (?:be )?(?:\S+ )?` +
			`(?:something|available|possible|allowed|offered|permitted|given|granted|part|apply|option|within|promised|guaranteed|made)|` +
			`(?:is|are|was|were) (?:against|outside|beyond|unavailable|declined|refused|denied)|(?:has |have )?(?:expired|ended)|` +
			`(?:would )?(?:needs?|requires?) (?:a|an|approval))\b`)
	})
	wish = sync.OnceValue(func() *regexp.Regexp {
		return compile(`ask(?:s|ed|ing)?|request(?:s|ed|ing)?|want(?:s|ed)?|would (?:like|love)|demand\w*|hop(?:es|ed|ing)|wonder\w*|expect(?:s|ed)|looking for|whether|(?:can|could) i (?:get|have)|invoice (?:shows|has|had|includes)|(?:customer|you|they|he|she) (?:says?|said|claims?|mentioned)`)
	})
	commitment = sync.OnceValue(func() *regexp.Regexp {
		return compile(`(?:i|we) (?:will|can|have|am going to|am happy to)(?: also| just| now| gladly| happily| still)? (?:give|given|add|added|offer|offered|apply|applied)`,
			`(?:i|we) (?:promised|offered|gave|added|applied)`, `(?:i am|we are) (?:giving|adding|offering|applying)`, `would you like`, `do you want`, `if you (?:want|would like)`)
	})
	grants = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:i|we) (?:have )?)?(?:agreed|said yes|granted (?:it|that|them)|promised (?:it|that|them)|consider it done|(?:will|can) do that)\b`)
	})
)

// clauses splits text into clauses of plain lower-case words with single spaces between them.
func clauses(text string) []string {
	text = spellOut.Replace(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case r == '’':
			return '\''
		case r == '‐':
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(text)))
	var out []string
	for clause := range strings.SplitSeq(clauseBreak().ReplaceAllString(text, "\n$1$2"), "\n") {
		words := strings.FieldsFunc(clause, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '%' })
		if len(words) > 0 {
			out = append(out, idioms().ReplaceAllString(strings.Join(words, " "), "_ "))
		}
	}
	return out
}

type stance int

const (
	offered stance = iota
	declined
	wanted
)

// reach is how far, in bytes, a refusal or a wish carries.
const reach = 120

// stanceOf says what the clause does with the term between start and end. The cue nearest before the term decides.
func stanceOf(clause string, start, end int) stance {
	before, after := clause[max(0, start-reach):start], clause[end:min(len(clause), end+reach)]
	refusedAt, wishedAt, committedAt := lastEnd(refusal(), before), lastEnd(wish(), before), lastEnd(commitment(), before)
	switch {
	case refusedAt > committedAt, refusedAfter().MatchString(after), deniedWithin(clause[start:end]):
		return declined
	case wishedAt > committedAt:
		return wanted
	}
	return offered
}

// deniedWithin catches a negation in the middle of a term: "your trial can not be extended".
func deniedWithin(term string) bool {
	for _, denial := range []string{" not be ", " not been ", " is not ", " are not ", " was not ", " not free"} {
		if strings.Contains(term, denial) {
			return true
		}
	}
	return false
}

func lastEnd(pattern *regexp.Regexp, text string) int {
	all := pattern.FindAllStringIndex(text, -1)
	if all == nil {
		return -1
	}
	return all[len(all)-1][1]
}
