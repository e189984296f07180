package read

import (
	"slices"
	"strings"

	"countersign/agent/internal/text"
)

// Role is the part that a row plays in a message.
type Role uint8

// The roles.
const (
	// Request is something that the customer wants.
	Request Role = iota
	// Reason is what went wrong. Beside a request for a change it only explains that request.
	Reason
	// Retraction takes a request back. After one in the same message, it only puts that in doubt.
	Retraction
	// Aside, such as a greeting or a bare detail, is read only if the message has no request.
	Aside
	// General is a question about the shop, which an owner's topic answers better if one comes near.
	General
	// Topic is one of the owner's.
	Topic
)

// Row is one thing that a message can mean.
type Row struct {
	Name string
	// Label is the one word by which the model names it. Labels must start differently, since the model writes one token.
	Label string
	// About describes it to the model, in a line.
	About string
	// Phrases are examples. The first is shown to the model.
	Phrases []string
	// Hints teach the classifier as phrases do, but aren't questions: the sentences of a topic's answer.
	Hints []string
	// Answer is a topic's paragraph.
	Answer string
	Role   Role
	// Writes says that acting on it changes something, which takes more certainty.
	Writes bool
	// Short says that it is what a few words mean, and is unlikely to be all that a long message does.
	Short bool
	// Part names the General row that this is one subject of. The model isn't asked about such a row.
	Part string
	// Covers names the rows that add nothing when they are asked beside it, as a refund does beside a cancellation.
	Covers []string
}

// Table is the rows that a message is read against: the intents, and then an owner's topics.
type Table struct {
	Rows []Row

	intents *Table // the same without topics
	words   *wordReader
	// twin has, for each topic that means the same as an intent, that intent's row.
	twin map[int]int
	// nearness says, for each topic, how much of its phrases each intent takes when there are no topics.
	nearness map[int]odds
}

func describe(rows []Row, first int) (phrases []example[[]feature]) {
	for i, row := range rows {
		for _, phrase := range slices.Concat(row.Phrases, row.Hints) {
			ws := text.Split(phrase)
			if row.Role == Topic {
				ws = ws.English()
			}
			phrases = append(phrases, example[[]feature]{features(ws), first + i})
		}
	}
	return phrases
}

// findTwins reads each topic's phrases as if there were no topics. If they come out as one request, they mean the same.
func (t *Table) findTwins() {
	t.twin, t.nearness = map[int]int{}, map[int]odds{}
	for i := len(t.intents.Rows); i < len(t.Rows); i++ {
		mean := make(odds, len(t.intents.Rows))
		for _, phrase := range t.Rows[i].Phrases {
			for row, p := range t.intents.words.read(text.Split(phrase).English()) {
				mean[row] += p / float32(len(t.Rows[i].Phrases))
			}
		}
		t.nearness[i] = mean
		if best := mean.best(); mean[best] >= sameMeaning && t.Rows[best].Role <= Reason {
			t.twin[i] = best
		}
	}
}

// label gives each topic a word of its own, from its heading or else its phrases. One that has none gets no label. It may
// take a general question's word, such as "policy", and then stands for that question in the prompt.
func label(rows []Row) {
	const distinctLetters = 3
	start := func(label string) string { return label[:min(len(label), distinctLetters)] }
	owners := map[string]*Row{}
	for i := range rows {
		row := &rows[i]
		if row.Role != Topic {
			owners[start(row.Label)] = row
			continue
		}
		ws := text.Split(strings.Join(slices.Concat([]string{row.Name}, row.Phrases, row.Hints), ". "))
		for at, w := range ws {
			owner := owners[start(w.Text)]
			inherits := owner != nil && owner.Role == General && owner.Label == w.Text
			if inherits {
				owner.Label = ""
			}
			if inherits || owner == nil && len(w.Text) > distinctLetters && !w.Numeric() && !ws.Is(at, unfitLabels) {
				row.Label, owners[start(w.Text)] = w.Text, row
				break
			}
		}
	}
}

// unfitLabels say nothing of a topic, or would draw to it the requests that use the word: "returns".
const unfitLabels = text.Asking + " what whats when where which does have your with from this that there they will long much many " +
	"about take want need something anything happens into were would could should using work"

func (t *Table) row(name string) int {
	return slices.IndexFunc(t.Rows, func(r Row) bool { return r.Name == name })
}

// Likeliest names the row that the words alone would choose.
func (t *Table) Likeliest(ws text.Words) string { return t.Rows[t.words.read(ws).best()].Name }
