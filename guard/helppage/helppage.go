// Package helppage reads and edits a shop's help page, which is Markdown:
//
//	## Loyalty points
//	> do I get anything for ordering a lot?
//	You earn a point for every dollar.
//
// Each second-level heading is a topic. Quoted lines under it are other ways of asking, and the rest is its answer.
package helppage

import (
	"fmt"
	"strings"
)

// Name is the help page's among the documents that the gate keeps.
const Name = "answers"

// The limits of a page. Lengths are in characters.
const (
	MaxBytes   = 1 << 20
	maxTopics  = 500
	maxPhrases = 10_000
	maxHeading = 200
	maxPhrase  = 1000
	maxAnswer  = 8000
)

// Page is a help page that has no mistakes.
type Page struct {
	Topics []Topic
	// Warnings point out what its owner may not have meant.
	Warnings []string
}

// Topic is one thing that the page answers.
type Topic struct {
	Heading string
	Phrases []string
	// Answer is what the customer gets, word for word.
	Answer string
	// Line is the heading's, counted from 1.
	Line int

	// next is the index of the line before which a new phrase goes.
	next int
}

// Topic finds a topic by its heading, in any letter case.
func (p Page) Topic(heading string) (Topic, bool) {
	for _, topic := range p.Topics {
		if fold(topic.Heading) == fold(heading) {
			return topic, true
		}
	}
	return Topic{}, false
}

// Mistake is a reason to refuse a page.
type Mistake struct {
	Line int
	Text string
}

func (m Mistake) Error() string { return fmt.Sprintf("line %d: %s", m.Line, m.Text) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// fold makes texts equal if they differ only in letter case, spacing or their last punctuation.
func fold(text string) string { return strings.TrimRight(strings.ToLower(oneLine(text)), "?!.: ") }
