package plan

import (
	"slices"
	"strings"
	"unicode"
)

// cue is a set of words and phrases that mean the same thing, separated by commas. A trailing * matches any ending.
type cue string

const (
	firstWords  cue = "first, former, 1st"
	lastWords   cue = "second, latter, 2nd, last one, other one"
	askingWords cue = "what*, which, when, how, why, who*, where, did, do, does, is, was, were, are, have, has, can, could, " +
		"would, should, show, list, tell"
)

func words(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// says reports whether the text has any of a cue's words or phrases.
func says(text string, c cue) bool {
	padded := " " + strings.Join(words(text), " ") + " "
	return slices.ContainsFunc(strings.Split(string(c), ", "), func(phrase string) bool {
		if stem, ok := strings.CutSuffix(phrase, "*"); ok {
			return strings.Contains(padded, " "+stem)
		}
		return strings.Contains(padded, " "+phrase+" ")
	})
}

func isQuestion(text string) bool {
	all := words(text)
	return len(all) > 0 && (says(all[0], askingWords) || strings.Contains(text, "?") && len(all) > 3)
}
