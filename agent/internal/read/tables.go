package read

import (
	"slices"
	"strings"
	"sync"

	"countersign/guard/helppage"
)

// Tables learns a table for each help page that it meets, and keeps the last few. It is safe for concurrent use.
type Tables struct {
	intents   func() []Row
	described func() []example[[]feature]
	base      func() *Table

	mu    sync.Mutex
	pages []*page
}

type page struct {
	text   string
	topics []Row
	table  func() *Table
}

// NewTables returns the tables for a set of intents. Nothing is learnt until it is needed.
func NewTables(intents func() []Row) *Tables {
	ts := &Tables{intents: sync.OnceValue(func() []Row { return withParts(intents()) })}
	ts.described = sync.OnceValue(func() []example[[]feature] { return describe(ts.intents(), 0) })
	ts.base = sync.OnceValue(func() *Table {
		t := &Table{Rows: ts.intents()}
		t.intents, t.words = t, learnWords(len(t.Rows), ts.described())
		return t
	})
	return ts
}

// withParts makes a row of each "## subject" among a row's phrases. An owner's topic on that subject then gains them.
func withParts(intents []Row) (rows []Row) {
	var parts []Row
	for _, row := range intents {
		for i := len(row.Phrases) - 1; i > 0; i-- {
			if subject, ok := strings.CutPrefix(row.Phrases[i], "## "); ok {
				parts = append(parts, Row{Name: row.Name + ": " + subject, Role: General, Part: row.Name, Phrases: row.Phrases[i+1:]})
				row.Phrases = row.Phrases[:i]
			}
		}
		rows = append(rows, row)
	}
	return append(rows, parts...)
}

// For is the table of the intents and the page's topics.
func (ts *Tables) For(helpPage string) *Table { return ts.page(helpPage).table() }

// Topics are the page's rows.
func (ts *Tables) Topics(helpPage string) []Row { return ts.page(helpPage).topics }

func (ts *Tables) page(text string) *page {
	const kept = 4 // a process may serve a real store and both demo shops
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if i := slices.IndexFunc(ts.pages, func(p *page) bool { return p.text == text }); i >= 0 {
		return ts.pages[i]
	}
	p := &page{text: text, topics: topicsOf(text)}
	p.table = sync.OnceValue(func() *Table { return ts.learn(p.topics) })
	ts.pages = append([]*page{p}, ts.pages[:min(len(ts.pages), kept-1)]...)
	return p
}

func (ts *Tables) learn(topics []Row) *Table {
	if topics == nil {
		return ts.base()
	}
	go ts.base() // side by side, since finding twins needs both
	t := &Table{Rows: slices.Concat(ts.intents(), topics)}
	label(t.Rows)
	added := describe(topics, len(ts.intents()))
	t.words = learnWords(len(t.Rows), slices.Concat(ts.described(), added))
	t.intents = ts.base()
	t.findTwins()
	return t
}

// topicsOf makes a row of each topic. A page is checked before it is applied, so one that can't be parsed has none.
func topicsOf(helpPage string) (rows []Row) {
	const mostHints = 4
	parsed, _ := helppage.Parse(helpPage)
	for _, topic := range parsed.Topics {
		row := Row{Name: topic.Heading, Role: Topic, About: topic.Heading, Phrases: topic.Phrases, Answer: topic.Answer}
		row.Hints = []string{topic.Heading}
		if len(row.Phrases) == 0 {
			row.Phrases = row.Hints
		} else if len(row.Phrases) > 1 {
			row.About += " (" + row.Phrases[1] + ")"
		}
		for sentence := range strings.SplitSeq(strings.ReplaceAll(topic.Answer, "\n\n", ". "), ". ") {
			if len(row.Hints) <= mostHints && strings.Count(sentence, " ") > 3 {
				row.Hints = append(row.Hints, clip(sentence, 2*lineLimit))
			}
		}
		rows = append(rows, row)
	}
	return rows
}
