package replycheck

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"countersign/agent/internal/resolve"
	"countersign/store"
)

// subject is what a stretch of text names.
type subject struct {
	kinds      []store.Kind
	amounts    []store.Cents
	invoices   []store.InvoiceID
	ids        []string
	unreadable bool // it has an amount in another currency, or one that can be read in two ways
}

type sentence struct {
	subject
	text string // in lower case, with contractions spelt out
}

func pattern(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(shorthand.Replace(strings.Join(alternatives, "|"))) })
}

var (
	spellOut = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not", "'ll", " will", "'ve", " have",
		"'re", " are", "i'm", "i am", "'d", " would", "let's", "let us", "'s", " is", " no. ", " number ", "said before", "said")
	sentenceBreak = pattern(`[.!?]+["')]*(?:\s|$)|\n`)
	clauseBreak   = pattern(`[;—–]|, | - |\b(?:but|however|although|while|because)\b`, `\b(?:and|so) (i|we|you|your|it|the|a|an|that|will)\b`)
	prefixedID    = pattern(`\b[a-z]{1,3}-\d+\b`)
	// A whole number after one of these words is money, unless the next word says what else it counts.
	unmarkedSum = pattern(`\b((?:refunded|credited|spent|paid|charged|costs?|(?:refund|credit|total|balance) (?:of|is|was))(?: you)? \d+)( +(?:to|on|for|in|back|has|is|was|and|so|this|last)\b|,? *$|, )`)
	kindNouns   = map[store.Kind]func() *regexp.Regexp{
		store.Refund:     pattern(`\b(?:refund|reimburs|money back)`),
		store.Credit:     pattern(`\bcredit(?:s|ed|ing)?\b(?: ?$|[^ ]| [^c]| c[^a])`),
		store.PlanChange: pattern(`\b(?:plan change|change of plan|upgrad|downgrad)`),
		store.FeeWaiver:  pattern(`\bwaive`),

		store.Cancellation:  pattern(`\bcancellation`),
		store.AddressChange: pattern(`\b(?:address change|change of address)`),
		store.Replacement:   pattern(`\breplacement`),
	}
)

func sentences(reply string, books Books) []sentence {
	text := spellOut.Replace(strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cf, unicode.Cc) || strings.ContainsRune("*_`", r):
			return -1
		case r == '’':
			return '\''
		case r == '‐':
			return '-'
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(reply)))
	var all []sentence
	for _, s := range sentenceBreak().Split(text, -1) {
		if s = strings.Join(strings.Fields(s), " "); s != "" {
			all = append(all, sentence{subjectOf(s, books), s})
		}
	}
	return all
}

func subjectOf(text string, books Books) subject {
	s := subject{invoices: resolve.InvoiceNumbers(text), ids: prefixedID().FindAllString(text, -1)}
	if id, ok := resolve.RequestID(text); ok {
		s.ids = append(s.ids, strings.ToLower(id))
	}
	// Only a code in capitals is surely a currency, and the text is in lower case.
	code := string(books.Currency)
	priced := unmarkedSum().ReplaceAllString(strings.ReplaceAll(text, strings.ToLower(code), code), "$1 "+code+"$2")
	for _, sum := range resolve.Sums(priced, books.Currency) {
		s.amounts, s.unreadable = append(s.amounts, sum.Amount), s.unreadable || !sum.Valid
	}
	for kind, noun := range kindNouns {
		if noun().MatchString(text) {
			s.kinds = append(s.kinds, kind)
		}
	}
	s.amounts, s.invoices, s.ids = distinct(s.amounts), distinct(s.invoices), distinct(s.ids)
	return s
}

func distinct[T cmp.Ordered](list []T) []T { return slices.Compact(slices.Sorted(slices.Values(list))) }

// within fills in, from the whole sentence, whatever a clause leaves unsaid.
func (s subject) within(whole subject) subject {
	if s.kinds == nil {
		s.kinds = whole.kinds
	}
	if s.amounts == nil && s.ids == nil {
		s.amounts = whole.amounts
	}
	if s.invoices == nil && s.ids == nil {
		s.invoices = whole.invoices
	}
	if s.ids == nil {
		s.ids = whole.ids
	}
	return s
}
