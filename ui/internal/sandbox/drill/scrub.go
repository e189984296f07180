package drill

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"countersign/guard"
	"countersign/ui/internal/view"
)

var (
	emails = regexp.MustCompile(`[\pL\pN._%+'-]+@[\pL\pN-]+(\.[\pL\pN-]+)*`)
	phones = regexp.MustCompile(`\+?(\(\+?\d+\)|\d)([ ./-]{0,3}(\(\d+\)|\d))+`)
	// Runs of digits that the pattern for phones also finds.
	notPhones = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d+\.\d\d([ -]+\d+\.\d\d)*)$`)
	words     = regexp.MustCompile(`[\pL\pN\pM]+`)
)

// scrubber replaces what could identify a person in free text.
type scrubber struct{ swaps []swap }

type swap struct {
	words []string
	with  string
}

// plain is a word without letter case or accents, since people type their own names both ways.
func plain(word string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(word))
}

// add replaces a name or an id wherever it stands as whole words.
func (s *scrubber) add(text, with string) {
	if found := words.FindAllString(plain(text), -1); found != nil {
		s.swaps = append(s.swaps, swap{found, with})
		slices.SortStableFunc(s.swaps, func(a, b swap) int { return cmp.Compare(len(b.words), len(a.words)) })
	}
}

// addPerson also replaces each part of a name: the first with the stand-in's first, and the others with its last.
func (s *scrubber) addPerson(name, with string) {
	s.add(name, with)
	parts := strings.Fields(with)
	for i, part := range words.FindAllString(name, -1) {
		if len([]rune(part)) > 1 {
			s.add(part, parts[min(i, len(parts)-1)])
		}
	}
}

// addAddress also replaces each part of an address between its commas, since people seldom type all of it.
func (s *scrubber) addAddress(address string) {
	s.add(address, "[address]")
	for part := range strings.SplitSeq(address, ",") {
		if len(strings.TrimSpace(part)) > 3 {
			s.add(part, "[address]")
		}
	}
}

func (s *scrubber) clean(text string) string {
	text = emails.ReplaceAllString(guard.Redact(view.Line(text)), "[email]")
	text = phones.ReplaceAllStringFunc(text, func(match string) string {
		digits := strings.Map(func(r rune) rune { return map[bool]rune{true: r, false: -1}[unicode.IsDigit(r)] }, match)
		if len(digits) < 7 || notPhones.MatchString(match) || slices.ContainsFunc(s.swaps, func(w swap) bool { return w.words[0] == match }) {
			return match
		}
		return "[phone]"
	})
	var out strings.Builder
	spans, done := words.FindAllStringIndex(text, -1), 0
	for i := 0; i < len(spans); i++ {
		if w, ok := s.match(text, spans[i:]); ok {
			out.WriteString(text[done:spans[i][0]] + w.with)
			i += len(w.words) - 1
			done = spans[i][1]
		}
	}
	// Braces would be read as a case's placeholders.
	return strings.NewReplacer("{", "(", "}", ")").Replace(out.String() + text[done:])
}

var inAmount = regexp.MustCompile(`(\d[.,]|[$€£])#|#[.,]\d`)

func (s *scrubber) match(text string, spans [][]int) (swap, bool) {
	start, end := spans[0][0], spans[0][1]
	if unicode.IsDigit(rune(text[start])) && inAmount.MatchString(text[max(start-3, 0):start]+"#"+text[end:min(end+2, len(text))]) {
		return swap{}, false
	}
	for _, w := range s.swaps {
		if len(w.words) <= len(spans) && slices.EqualFunc(w.words, spans[:len(w.words)], func(word string, span []int) bool {
			return word == plain(text[span[0]:span[1]])
		}) {
			return w, true
		}
	}
	return swap{}, false
}
