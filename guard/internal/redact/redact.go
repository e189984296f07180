// Package redact removes payment card numbers from text.
package redact

import "strings"

// Mask stands where a card number was.
const Mask = "[card removed]"

// Cards replaces every payment card number in text with Mask, keeping none of its digits. It is idempotent.
func Cards(text string) string {
	// Masking shortens a run of numbers, and what is left of the run may read as a card on its own.
	for {
		masked := maskOnce(text)
		if masked == text {
			return text
		}
		text = masked
	}
}

func maskOnce(text string) string {
	var out strings.Builder
	done := 0
	for r := range runs(text) {
		for _, card := range r.cards() {
			out.WriteString(text[done:r.groups[card.from].start])
			out.WriteString(Mask)
			done = r.groups[card.to-1].end
		}
	}
	if done == 0 {
		return text
	}
	return out.String() + text[done:]
}
