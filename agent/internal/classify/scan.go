package classify

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// scan yields the start and end of each word, number, quoted title and mark in text.
func scan(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for at := 0; at < len(text); {
			r, size := utf8.DecodeRuneInString(text[at:])
			var length int
			switch rest := text[at:]; {
			case unicode.IsLetter(r):
				length = max(wordLength(rest), addressLength(rest))
			case numeric(rest):
				length = numberLength(rest)
			case r == '"' || r == '“':
				length = titleLength(rest, size, len(strings.TrimSpace(text)))
			case strings.ContainsRune("_.!?;,:&+\n—–。", r), at > 0 && strings.HasPrefix(text[at-1:], " - "):
				length = size
			}
			if length > 0 && !yield(at, at+length) {
				return
			}
			at += max(length, size)
		}
	}
}

// abbreviations end with a full stop that ends no sentence.
var abbreviations = []string{"mr", "mrs", "ms", "dr", "vol", "feat", "pt"}

func wordLength(text string) int {
	for i, r := range text {
		if unicode.IsLetter(r) || unicode.IsMark(r) {
			continue
		}
		next, _ := utf8.DecodeRuneInString(text[min(i+utf8.RuneLen(r), len(text)):])
		switch {
		case (r == '\'' || r == '’') && unicode.IsLetter(next), r == '3' && strings.EqualFold(text[:i], "mp"):
		case r == '.' && slices.Contains(abbreviations, strings.ToLower(text[:i])):
			return i + 1
		default:
			return i
		}
	}
	return len(text)
}

// addressLength is the length of the email address that text opens, or 0.
func addressLength(text string) int {
	const longest = 64
	first, _, _ := strings.Cut(text[:min(len(text), longest)], " ")
	if !strings.Contains(first, "@") {
		return 0
	}
	return len(strings.TrimRight(first, ".,;!?)"))
}

// numberLength takes in a currency sign, decimals, and a short ending as in "2nd" or "2x".
func numberLength(text string) int {
	rest := strings.TrimLeft(text, currencies)
	for {
		rest = strings.TrimLeftFunc(rest, unicode.IsDigit)
		if len(rest) < 2 || rest[0] != '.' && rest[0] != ',' || rest[1] < '0' || rest[1] > '9' {
			break
		}
		rest = rest[1:]
	}
	if after := strings.TrimLeftFunc(rest, unicode.IsLetter); len(rest)-len(after) <= 2 {
		rest = strings.TrimLeft(after, currencies)
	}
	return len(text) - len(rest)
}

// titleLength is the length of the quotation that text opens, or 0 if that is too long for a title or is the whole
// message.
func titleLength(text string, opening, message int) int {
	const longest = 60
	inner := strings.IndexAny(text[opening:], `"”`)
	if inner < 0 || inner > longest {
		return 0
	}
	_, closing := utf8.DecodeRuneInString(text[opening+inner:])
	if length := opening + inner + closing; length < message {
		return length
	}
	return 0
}
