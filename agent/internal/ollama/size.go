package ollama

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// framing is the tokens that a template puts round a message or a call, and toolFraming those round the tools.
	framing     = 12
	toolFraming = 80
	// sixths is the unit that weigh counts in.
	sixths = 6
)

// weigh is a rune's cost in sixths of a token. Small models spell numbers a digit at a time, and unfamiliar scripts a
// byte at a time.
func weigh(r rune) int {
	switch {
	case r >= utf8.RuneSelf:
		return sixths * utf8.RuneLen(r)
	case r == ' ':
		return 1
	case unicode.IsLower(r):
		return 2
	case unicode.IsDigit(r), unicode.IsControl(r):
		return sixths
	}
	return 3
}

// Estimate is a text's size in tokens, erring high for ordinary text. Only the server can count them.
func Estimate(text string) int {
	n := sixths - 1
	for _, r := range text {
		n += weigh(r)
	}
	return n / sixths
}

// Split cuts text where [Estimate] reaches tokens, between words if it can.
func Split(text string, tokens int) (head, rest string) {
	n := 0
	for i, r := range text {
		if n += weigh(r); n > tokens*sixths {
			if space := strings.LastIndexAny(text[:i], " \n"); space > i/2 {
				i = space
			}
			return text[:i], text[i:]
		}
	}
	return text, ""
}

// Size estimates the tokens in the request's prompt.
func (r Request) Size() int {
	n := 0
	if r.Tools != nil {
		n = toolFraming + Estimate(wireTools(r.Tools).String())
	}
	for _, m := range r.Messages {
		n += framing + Estimate(m.Text)
		for _, call := range m.Calls {
			n += framing + Estimate(call.Name+string(call.Args))
		}
	}
	return n
}

// String is the request's tools and messages, for a person to read.
func (r Request) String() string {
	var text strings.Builder
	for _, tool := range wireTools(r.Tools) {
		fmt.Fprintf(&text, "tools: %s\n", tool.Function.String())
	}
	for _, m := range r.Messages {
		fmt.Fprintf(&text, "%s: %s\n", m.Role, m.Text)
		for _, call := range m.Calls {
			fmt.Fprintf(&text, "call: %s %s\n", call.Name, call.Args)
		}
	}
	return text.String()
}
