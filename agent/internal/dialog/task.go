package dialog

import (
	"countersign/agent/internal/read"
	"countersign/agent/internal/resolve"
	"countersign/agent/internal/text"
	"countersign/store"
)

// task is one request, with the slots that have been filled so far.
type task struct {
	Intent string `json:"intent"`
	// Said is the request in the customer's words.
	Said       string  `json:"said,omitempty"`
	Confidence float64 `json:"confidence"`
	// Unsure says that it must be confirmed before anything is raised. Guess says so of its picks alone.
	Unsure bool `json:"unsure,omitempty"`
	Guess  bool `json:"guess,omitempty"`
	// Others are what else the request may have meant, to offer if the customer says that it didn't mean this.
	// Refused is then the intent that they turned down.
	Others  []option `json:"others,omitempty"`
	Refused string   `json:"refused,omitempty"`
	// Faulty says that the customer told of something wrong with the purchase.
	Faulty bool `json:"faulty,omitempty"`

	// Picks are what it is about. With Either, they are the candidates.
	Picks  []resolve.Pick `json:"picks,omitempty"`
	Either bool           `json:"either,omitempty"`
	// Whole says that all of the order is meant, whichever that is.
	Whole  bool         `json:"whole,omitempty"`
	Amount store.Cents  `json:"amount_cents,omitempty"`
	Plan   store.PlanID `json:"plan,omitempty"`
	// Text is an address, what is wanted as a replacement, or what a person is wanted for.
	Text string `json:"text,omitempty"`

	// The rest is about this turn's message. words is nil for a task that is only being resumed.
	words    text.Words
	match    resolve.Match
	followUp bool
}

// slot is something that an intent needs to know.
type slot struct {
	// take fills it from the task's words, and reports whether they gave anything. Asked says that they answer its question.
	// It is nil if the slot only checks what others have filled.
	take func(d *dialog, t *task, asked bool) bool
	// ready reports whether the task can go on. If it can't, the customer has been asked, or told why not.
	ready func(d *dialog, t *task) bool
	// about are the questions whose answers it takes.
	about []store.About
}

func (d *dialog) task(name, said string, words text.Words) *task {
	t := &task{Intent: name, Said: said, Confidence: 1}
	d.hear(t, words)
	return t
}

// hear gives a task the words that it is to be filled from.
func (d *dialog) hear(t *task, words text.Words) {
	thread := resolve.Thread{Listed: d.before.Listed, Year: d.before.Year}
	if d.before.Fresh || d.next.Fresh {
		thread.Focus = d.next.Focus
	}
	t.words, t.match = words, d.records.Purchase(words, thread)
	for _, period := range t.match.Periods {
		d.next.Year = period.Start.Year()
	}
}

// start fills a new task's slots from its words, and takes it as far as it can go.
func (d *dialog) start(t *task) {
	for _, s := range d.intent(t.Intent).slots {
		if s.take != nil {
			s.take(d, t, false)
		}
	}
	d.advance(t)
}

// become turns a task into one for another intent, keeping what is known.
func (d *dialog) become(t *task, name string) {
	t.Intent = name
	d.advance(t)
}

// advance asks for the first slot that isn't filled, then for any confirmation, and then acts.
func (d *dialog) advance(t *task) {
	in := d.intent(t.Intent)
	if in == nil || d.err != nil {
		return
	}
	if in.Role != read.Aside && in.Role != read.Retraction {
		d.next.Topic = in.Name
	}
	if in.as != unreported {
		d.note(in.reported())
	}
	if len(t.Picks) > 1 && !t.Either && in.Writes { // a card is about one order
		for _, pick := range t.Picks {
			one := *t
			one.Picks, one.Guess = []resolve.Pick{pick}, t.Guess || len(t.Picks) > 3
			d.advance(&one)
		}
		return
	}
	for _, s := range in.slots {
		if !s.ready(d, t) {
			return
		}
	}
	if in.proposal != nil && (t.Unsure || t.Guess) {
		d.confirm(t)
		return
	}
	in.do(d, t)
}

// unreported marks an intent that a turn doesn't report, since it says that nothing was understood.
const unreported store.Intent = "-"
