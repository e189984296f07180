package read

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"countersign/agent/internal/ollama"
)

// The limits are in bytes. With them the prompt fits the model's context, in English with room to spare.
const (
	prefixLimit  = 8000
	messageLimit = 700
	lineLimit    = 110
)

// shortlisted is how many rows the model chooses from when it can't be shown them all.
const shortlisted = 8

// ballot is a prompt, and the rows that its labels stand for.
type ballot struct {
	messages []ollama.Message
	labels   map[int]string
}

// prefix is the part of the prompt that is the same for every customer and turn, so that the server reads it once. It is
// nil if the table is too large for that.
func (t *Table) prefix() []ollama.Message {
	var system strings.Builder
	system.WriteString("Label each message that a customer sends to an online shop, in any language. Answer with one label.\n")
	var examples []ollama.Message
	size := 0
	for _, row := range t.Rows {
		if row.Label == "" && row.Role == General {
			continue
		} else if row.Label == "" {
			return nil
		}
		fmt.Fprintf(&system, "\n%s: %s", row.Label, clip(row.About, lineLimit))
		phrase := clip(filled(row.Phrases[0]), lineLimit)
		examples = append(examples, ollama.Message{Role: ollama.User, Text: phrase}, ollama.Message{Role: ollama.Assistant, Text: row.Label})
		// Outside ASCII, a byte can be a token where English has four to one.
		size += 40 + 4*len(phrase+row.About) - 3*asciiBytes(phrase+row.About)
	}
	if size > prefixLimit {
		return nil
	}
	return slices.Insert(examples, 0, ollama.Message{Role: ollama.System, Text: system.String()})
}

func asciiBytes(s string) (n int) {
	for i := range len(s) {
		if s[i] < 0x80 {
			n++
		}
	}
	return n
}

// ballot asks about every row by its label, or else about the classifier's likeliest under letters.
func (t *Table) ballot(message string, classifier odds) ballot {
	b := ballot{messages: t.prefix(), labels: map[int]string{}}
	if message = clip(message, messageLimit); b.messages != nil {
		for i, row := range t.Rows {
			b.labels[i] = row.Label
		}
		b.messages = append(b.messages, ollama.Message{Role: ollama.User, Text: message})
		return b
	}
	var question strings.Builder
	fmt.Fprintf(&question, "Message: %s\n", message)
	for n, row := range classifier.ranked()[:shortlisted] {
		b.labels[row] = string(rune('a' + n))
		fmt.Fprintf(&question, "\n%c. %s", 'A'+n, clip(t.Rows[row].About, lineLimit))
	}
	b.messages = []ollama.Message{
		{Role: ollama.System, Text: "A customer wrote to an online shop. Answer with the letter of what the message is about."},
		{Role: ollama.User, Text: "Message: can I talk to someone\n\nA. a refund\nB. opening hours\nC. wants a person"},
		{Role: ollama.Assistant, Text: "C"},
		{Role: ollama.User, Text: question.String()},
	}
	return b
}

// count shares each token's probability among the labels that it begins.
func (b ballot) count(tokens []ollama.Token, rows int) odds {
	p := make(odds, rows)
	for _, token := range tokens {
		start := strings.ToLower(strings.TrimSpace(token.Text))
		var begun []int
		for row, label := range b.labels {
			if start != "" && strings.HasPrefix(label, start) {
				begun = append(begun, row)
			}
		}
		for _, row := range begun {
			p[row] += float32(math.Exp(min(token.LogProb, 0))) / float32(len(begun))
		}
	}
	return p
}

// String writes the prompt out for a person to read.
func (b ballot) String() string {
	var out strings.Builder
	for _, message := range b.messages {
		fmt.Fprintf(&out, "%s: %s\n", message.Role, message.Text)
	}
	return out.String()
}

// clip keeps the start and the end of a long text, where people put what they want. It also takes out the markers with
// which chat templates separate turns, so that nobody can write a turn of someone else's.
func clip(s string, limit int) string {
	s = ollama.Plain(strings.Join(strings.Fields(s), " "))
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit/2]+" … "+s[len(s)-limit/2:], "")
}
