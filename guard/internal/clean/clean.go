// Package clean prepares outside text and ids for the store.
package clean

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"countersign/guard/internal/redact"
)

// MaxID is the most bytes in an id.
const MaxID = 200

// Text masks every card number.
func Text[T ~string](text T) T {
	return T(redact.Cards(strings.ToValidUTF8(string(text), "\ufffd")))
}

// Reference is Text for an id that a shop's platform or biller gave out. Those count up, and Shopify's have reached 14
// digits, where one in ten passes for a card number. Cards that short are long out of use, so such an id is kept.
func Reference(text string) string {
	const longestSerial = 14
	if len(text) <= longestSerial && strings.Trim(text, "0123456789") == "" {
		return text
	}
	return Text(text)
}

// ID prepares a word that goes on the trail, where it can never be masked or erased. An empty one passes.
func ID[T ~string](what string, id T) (T, error) {
	text := strings.TrimSpace(string(id))
	switch {
	case len(text) > MaxID:
		return "", fmt.Errorf("the %s is longer than %d characters: shorten it", what, MaxID)
	case !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }):
		return "", fmt.Errorf("the %s has a control or invisible character: remove it", what)
	case Text(text) != text:
		return "", fmt.Errorf("the %s looks like a card number, which is never stored: use another", what)
	}
	return T(text), nil
}

// Name is ID for a word that must not be empty.
func Name[T ~string](what string, name T) (T, error) {
	if strings.TrimSpace(string(name)) == "" {
		return "", fmt.Errorf("the %s is empty: give one", what)
	}
	return ID(what, name)
}

// Clip shortens text that has been masked. The other order could cut a card number too short to be recognised.
func Clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}

// Lower is a word as it is compared.
func Lower[T ~string](word T) T { return T(strings.ToLower(strings.TrimSpace(string(word)))) }

var typedID = regexp.MustCompile(`^#?([A-Z]*)-?(\d+)$`)

// Numbered puts an id that the gate gave out in its stored form: 12, h12 and H-12 are all H-12.
func Numbered[T ~string](prefix string, id T) T {
	parts := typedID.FindStringSubmatch(strings.ToUpper(strings.TrimSpace(string(id))))
	if parts == nil || parts[1] != "" && parts[1] != prefix {
		return id
	}
	return T(prefix + "-" + parts[2])
}
