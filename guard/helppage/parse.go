package helppage

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// mostNotes is how many mistakes or warnings are worth listing at once.
const mostNotes = 20

// Parse reads a page. Its error has each [Mistake] on a line. An empty text is a page with no topics.
func Parse(text string) (Page, error) {
	if len(text) > MaxBytes {
		return Page{}, fmt.Errorf("the page is over the limit of %d MiB: check that it is the right file", MaxBytes>>20)
	}
	lines, err := scan(text)
	if err != nil {
		return Page{}, err
	}
	p := parser{headings: map[string]int{}, phrases: map[string]string{}}
	for i, l := range lines {
		p.read(i+1, l)
	}
	p.endTopic()
	if first := slices.IndexFunc(lines, func(l line) bool { return l.text != "" || l.role == title }); first >= 0 && p.Topics == nil {
		return Page{}, Mistake{first + 1, `the page has no topics: start each with two hashes, as in "## Delivery times"`}
	}
	if p.mistakes != nil {
		slices.SortStableFunc(p.mistakes, func(a, b Mistake) int { return a.Line - b.Line })
		var errs []error
		for _, mistake := range p.mistakes {
			errs = append(errs, mistake)
		}
		return Page{}, errors.Join(errs...)
	}
	return p.Page, nil
}

type parser struct {
	Page
	mistakes []Mistake
	// topic is the one being read, with its answer's lines so far.
	topic  *Topic
	answer []string
	// headings and phrases are by their folded text: the line of each heading, and the topic of each phrase.
	headings    map[string]int
	phrases     map[string]string
	phraseCount int
	warnedStray bool
}

func (p *parser) fail(n int, format string, args ...any) {
	if len(p.mistakes) < mostNotes {
		p.mistakes = append(p.mistakes, Mistake{n, fmt.Sprintf(format, args...)})
	}
}

func (p *parser) warn(n int, format string, args ...any) {
	if len(p.Warnings) < mostNotes {
		p.Warnings = append(p.Warnings, Mistake{n, fmt.Sprintf(format, args...)}.Error())
	}
}

func (p *parser) read(n int, l line) {
	switch {
	case l.role == title:
		p.endTopic()
		p.warnedStray = false
	case l.role == heading:
		p.endTopic()
		p.startTopic(n, l.text)
	case l.role == hidden:
		if p.topic != nil && p.topic.next == n-1 && p.topic.Phrases == nil {
			p.topic.next = n // past an underline
		}
	case l.role == phrase && l.text != "":
		p.addPhrase(n, l.text)
	case l.role == prose && p.topic != nil:
		if strings.HasPrefix(l.text, "###") && strings.HasSuffix(l.text, "?") {
			p.warn(n, "this question is part of the answer to %q: start it with ## to make it a topic", p.topic.Heading)
		}
		p.answer = append(p.answer, l.text)
	case l.text != "" && p.Topics != nil && !p.warnedStray:
		p.warn(n, "this is under no topic, so no customer gets it: put a ## heading above it")
		p.warnedStray = true
	}
}

func (p *parser) startTopic(n int, text string) {
	switch first, taken := p.headings[fold(text)]; {
	case text == "":
		p.fail(n, "this topic has no heading: write one after the ##")
	case utf8.RuneCountInString(text) > maxHeading:
		p.fail(n, "this heading is over the limit of %d characters: put the answer on the lines under it", maxHeading)
	case taken:
		p.fail(n, "%q is already a topic, on line %d: join the two, or rename one", text, first)
	case len(p.Topics) == maxTopics:
		p.fail(n, "the page is over the limit of %d topics: join some, or drop those that nobody asks about", maxTopics)
	default:
		p.headings[fold(text)] = n
	}
	p.topic = &Topic{Heading: text, Line: n, next: n}
}

func (p *parser) addPhrase(n int, text string) {
	p.phraseCount++
	switch other, taken := p.phrases[fold(text)]; {
	case p.topic == nil:
		p.fail(n, "this way of asking is under no topic: put a ## heading above it, or take out the >")
		return
	case utf8.RuneCountInString(text) > maxPhrase:
		p.fail(n, "this way of asking is over the limit of %d characters: if it is part of the answer, take out the >", maxPhrase)
	case p.phraseCount == maxPhrases+1:
		p.fail(n, "the page is over the limit of %d ways of asking: ten for each topic are plenty", maxPhrases)
	case taken && other != p.topic.Heading:
		p.warn(n, "%q is also under %q, so the agent may have to ask which is meant", text, other)
	}
	p.phrases[fold(text)] = p.topic.Heading
	p.topic.Phrases, p.topic.next = append(p.topic.Phrases, text), n
}

func (p *parser) endTopic() {
	if p.topic == nil {
		return
	}
	topic := *p.topic
	topic.Answer = joinAnswer(p.answer)
	switch {
	case topic.Answer == "" && topic.Heading != "":
		p.fail(topic.Line, "%q has no answer: write one under it, on a line that doesn't start with >", topic.Heading)
	case utf8.RuneCountInString(topic.Answer) > maxAnswer:
		p.fail(topic.Line, "the answer to %q is over the limit of %d characters: split it into topics", topic.Heading, maxAnswer)
	}
	p.Topics, p.topic, p.answer = append(p.Topics, topic), nil, nil
}

// joinAnswer leaves out the blank lines and rules at each end, and all but one of the blank lines in a row.
func joinAnswer(lines []string) string {
	lines = slices.CompactFunc(lines, func(a, b string) bool { return a == "" && b == "" })
	padding := func(text string) bool { return text == "" || rule.MatchString(strings.TrimSpace(text)) }
	for len(lines) > 0 && padding(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && padding(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
