package redact

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// group is a stretch of digits with nothing between them.
type group struct {
	start, end int    // in the text
	at, size   int    // in the run's digits
	gap        string // what parts it from the group before
}

// run is a series of groups with only separators between them.
type run struct {
	before string // all the text before the run
	digits string // in ASCII
	groups []group
}

// runs yields each run that has digits enough for a card.
func runs(text string) iter.Seq[run] {
	return func(yield func(run) bool) {
		var groups []group
		var digits []byte
		flush := func() bool {
			more := len(digits) < shortest || yield(run{text[:groups[0].start], string(digits), groups})
			groups, digits = groups[:0], digits[:0]
			return more
		}
		for i := 0; i < len(text); {
			r, width := utf8.DecodeRuneInString(text[i:])
			if d, ok := digit(r); ok {
				if len(groups) == 0 {
					groups = append(groups, group{start: i})
				} else if end := groups[len(groups)-1].end; end != i {
					groups = append(groups, group{start: i, at: len(digits), gap: text[end:i]})
				}
				last := &groups[len(groups)-1]
				last.end, last.size = i+width, last.size+1
				digits = append(digits, d)
			} else if n := colourCode(text[i:]); n > 0 {
				width = n
			} else if !separator(r) && !flush() {
				return
			}
			i += width
		}
		flush()
	}
}

// digit reads a digit of any script, or a raised or circled one, as ASCII.
func digit(r rune) (byte, bool) {
	switch {
	case r < utf8.RuneSelf:
		return byte(r), '0' <= r && r <= '9' //nolint:gosec // it is ASCII
	case unicode.IsDigit(r):
		zero := r // Unicode lays each set of digits out from zero to nine, some sets back to back
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + byte((r-zero)%10), true //nolint:gosec // under ten
	case unicode.Is(unicode.No, r):
		if plain := norm.NFKC.String(string(r)); len(plain) == 1 {
			return digit(rune(plain[0]))
		}
	}
	return 0, false
}

func separator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune(".,/\\_|*+~:;()·•−．，／。、\u2800\u3164\ufffd", r) ||
		unicode.In(r, unicode.Pd, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Me)
}

// colourCode is the length of the terminal colour code that starts text, which a paste can leave between digits.
func colourCode(text string) int {
	rest, ok := strings.CutPrefix(text, "\x1b[")
	if !ok {
		return 0
	}
	rest = rest[:min(len(rest), shortest)] // too short to hide a card in
	if tail := strings.TrimLeft(rest, "0123456789;"); strings.HasPrefix(tail, "m") {
		return len("\x1b[m") + len(rest) - len(tail)
	}
	return 0
}
