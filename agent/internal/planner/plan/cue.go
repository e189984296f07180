package plan

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// cue is a set of words and phrases that mean the same thing, separated by commas. A trailing * matches any ending.
type cue string

const (
	firstWords  cue = "first, former, 1st"
	lastWords   cue = "second, latter, 2nd, last one, other one"
	wholeWords  cue = "whole, entire, everything, all of it, all of invoice, all of order, in full"
	askingWords cue = "what*, which, when, how, why, who*, where, did, do, does, is, was, were, are, have, has, can, could, " +
		"would, should, show, list, tell"
)

var contractions = strings.NewReplacer("'m", "m", "’m", "m", "n't", " not", "n’t", " not")

func words(text string) []string {
	text = contractions.Replace(strings.ToLower(text))
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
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

// opensWith reports whether a sentence or clause of the text starts with one of a cue's words or phrases.
func opensWith(text string, c cue) bool {
	for _, clause := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(".,;!?", r) }) {
		start := strings.Join(words(clause), " ") + " "
		if slices.ContainsFunc(strings.Split(string(c), ", "), func(phrase string) bool { return strings.HasPrefix(start, phrase+" ") }) {
			return true
		}
	}
	return false
}

var quotation = regexp.MustCompile(`["“][^"”]*["”]`)

// withoutTitles drops what is quoted, whose words are no cue to anything.
func withoutTitles(text string) string { return quotation.ReplaceAllString(text, " ") }

func keep[T any](list []T, fits func(T) bool) (kept []T) {
	for _, item := range list {
		if fits(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
