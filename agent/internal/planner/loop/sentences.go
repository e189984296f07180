package loop

import (
	"regexp"
	"strings"
	"unicode"
)

// sentenceEnd matches from the end of a sentence to the next letter or digit; its group is where the next one starts.
var sentenceEnd = regexp.MustCompile(`(?:[.!?]["'”’)]*(\s)|[。！？]()|(\n))[^\pL\pN]*[\pL\pN]`)

// sentences gathers a stream of text, and passes on each sentence with the space that leads it.
type sentences struct {
	write   func(sentence string) error
	pending string
	begun   bool
	err     error
}

func (s *sentences) add(piece string) {
	if !s.begun {
		if piece = strings.TrimLeftFunc(piece, unicode.IsSpace); piece == "" {
			return
		}
		s.begun, piece = true, " "+piece // it may follow what was said before a call
	}
	s.pending += piece
	for s.err == nil {
		end := firstEnd(s.pending)
		if end == 0 || markup(s.pending[:end]) { // what may be a call waits for the end of the reply
			return
		}
		s.err, s.pending = s.write(s.pending[:end]), s.pending[end:]
	}
}

// firstEnd is where the first sentence ends, or 0 if that isn't known yet. A sentence ends only once a letter follows:
// digits after a stop or a line break may be more of a card number, which must be masked whole.
func firstEnd(text string) int {
	for _, match := range sentenceEnd.FindAllStringSubmatchIndex(text, -1) {
		end := max(match[2], match[4], match[6])
		gap := text[end:match[1]]
		if strings.TrimSpace(text[:end]) != "" && !strings.ContainsFunc(gap, continuesNumber) {
			return end
		}
	}
	return 0
}

// continuesNumber is true of digits, and of what can stand unseen between them: a terminal code or a blank letter.
func continuesNumber(r rune) bool {
	return unicode.IsNumber(r) || r == '\x1b' || unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}
