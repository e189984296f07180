package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Problem is a mistake at a place in a policy file.
type Problem struct {
	Line, Column int
	Message      string
}

// Problems is the error of a policy that is refused.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = fmt.Sprintf("line %d, column %d: %s", problem.Line, problem.Column, problem.Message)
	}
	return strings.Join(lines, "\n")
}

// Nearest returns the known word that word is probably a slip for, or "".
func Nearest(word string, known []string) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	for _, candidate := range known {
		if d := slips(strings.ToLower(word), candidate); d < bestDistance && d < len(word) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// slips is the edit distance, except that two letters swapped are one slip: knid is nearer to kind than to id.
func slips(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b)))) {
		return 1
	}
	return distance
}

// Unknown says that word is not one of the known ones, and what was probably meant.
func Unknown(what, word string, known []string) string {
	if near := Nearest(word, known); near != "" {
		return fmt.Sprintf("unknown %s %q: did you mean %q?", what, word, near)
	}
	return fmt.Sprintf("unknown %s %q: use one of %s", what, word, strings.Join(known, ", "))
}
