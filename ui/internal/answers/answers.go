// Package answers is the owner's side of the help page: what customers asked that it doesn't answer, and teaching it.
package answers

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
)

// Question is something that went unanswered, with every time that it or its like was asked, the newest first.
type Question struct {
	// Text is its commonest wording, and Wordings has each of them once, the commonest first.
	Text     string
	Wordings []string
	Misses   []guard.Miss
}

// Customers counts those who asked.
func (q Question) Customers() int {
	seen := map[store.CustomerID]bool{}
	for _, miss := range q.Misses {
		seen[miss.Customer] = true
	}
	return len(seen)
}

// Page reads the help page in force.
func Page(gate *guard.Gate) (helppage.Page, error) {
	kept, err := gate.Page(helppage.Name)
	if err != nil {
		return helppage.Page{}, err
	}
	return helppage.Parse(kept.Text)
}

// Missed lists what went unanswered, the commonest first. It leaves out what the page has since been given.
func Missed(ctx context.Context, gate *guard.Gate) ([]Question, error) {
	kept, err := gate.Page(helppage.Name)
	if err != nil {
		return nil, err
	}
	page, err := helppage.Parse(kept.Text)
	if err != nil {
		return nil, err
	}
	misses, err := gate.Missed(ctx)
	known := newIndex()
	for i, topic := range page.Topics {
		for _, asking := range append([]string{topic.Heading}, topic.Phrases...) {
			known.add(i, asking)
		}
	}
	// What was missed under this very page is still worth showing, however like a topic it is.
	misses = slices.DeleteFunc(misses, func(miss guard.Miss) bool {
		_, likeness := known.nearest(miss.Text)
		return !miss.At.After(kept.At) && likeness >= same
	})
	return group(misses), err
}

// Ranked is the page's topics, those that share most words with a question first.
func Ranked(page helppage.Page, question string) []helppage.Topic {
	asked, scores := keywords(question), map[string]float64{}
	for _, topic := range page.Topics {
		for _, text := range append([]string{topic.Heading, topic.Answer}, topic.Phrases...) {
			scores[topic.Heading] = max(scores[topic.Heading], cosine(asked, keywords(text)))
		}
	}
	topics := slices.Clone(page.Topics)
	slices.SortStableFunc(topics, func(a, b helppage.Topic) int {
		return cmp.Compare(scores[b.Heading], scores[a.Heading])
	})
	return topics
}

// Lesson is a question, reworded, and where on the page it goes. With an Answer, the topic is a new one.
type Lesson struct {
	Question        Question
	Asking          string
	Heading, Answer string
}

// Teach puts a lesson on the page, and takes its question off the list.
func Teach(gate *guard.Gate, by store.Name, l Lesson) error {
	kept, err := gate.Page(helppage.Name)
	if err != nil {
		return err
	}
	var text string
	if l.Answer == "" {
		text, err = helppage.Teach(kept.Text, l.Heading, l.Asking)
	} else {
		text, err = helppage.Add(kept.Text, l.Heading, l.Asking, l.Answer)
	}
	if err != nil {
		return err
	}
	if err := gate.ApplyPage(by, helppage.Name, text); err != nil {
		return err
	}
	return gate.Dismiss(by, l.Question.Misses)
}

// identifying matches an email address, and a word with three digits or more, such as an order's or a phone's number.
var identifying = regexp.MustCompile(`@\S+\.|\d.*\d.*\d`)

// Details returns the words of a text that could say who asked. The page outlives an erasure, so they must stay off it.
func (q Question) Details(text string) (found []string) {
	names := map[string]bool{}
	for _, miss := range q.Misses {
		for _, name := range words(miss.Name) {
			names[name] = len(name) > 2 && !filler[name]
		}
	}
	for field := range strings.FieldsSeq(text) {
		if identifying.MatchString(field) || slices.ContainsFunc(words(field), func(word string) bool { return names[word] }) {
			found = append(found, field)
		}
	}
	return found
}

// Draft is the question without its [Question.Details], for a lead to reword.
func (q Question) Draft() string {
	details := q.Details(q.Text)
	kept := slices.DeleteFunc(strings.Fields(q.Text), func(field string) bool { return slices.Contains(details, field) })
	return strings.TrimFunc(strings.Join(kept, " "), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}
