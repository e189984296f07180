package ollama

import (
	"regexp"
	"strings"
)

// squareMarker matches Mistral's [INST] and [/TOOL_RESULTS], and their like.
var squareMarker = regexp.MustCompile(`\[(/?[A-Za-z_]+)\]`)

// Plain breaks up the markers with which chat templates separate turns, so that outside text can't write a turn of
// someone else's.
func Plain(text string) string {
	return squareMarker.ReplaceAllString(strings.ReplaceAll(text, "<", "("), "($1)")
}
