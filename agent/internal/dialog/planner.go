// Package dialog is the default way of taking a turn: read the message, fill each request's slots from the customer's own
// records, call a tool, and word the reply from what it returns. A slot that the message doesn't fill beyond doubt is
// asked for, and the question is kept with the thread as data.
//
// Each intent is one value in one file, listed in [intents].
package dialog

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"countersign/agent/internal/planner"
	"countersign/agent/internal/read"
	"countersign/guard/helppage"
	"countersign/store"
)

// Planner takes turns with one reader. It is safe for concurrent use.
type Planner struct {
	reader *read.Reader
	page   atomic.Pointer[string] // the help page last seen, which is the one to warm for
}

// New returns a planner that reads messages with reader.
func New(reader *read.Reader) *Planner {
	p := &Planner{reader: reader}
	p.Teach("")
	return p
}

// Teach says which help page [Planner.Warm] is to prepare for. A turn always uses the one in its store.
func (p *Planner) Teach(helpPage string) { p.page.Store(&helpPage) }

// Warm readies the readers.
func (p *Planner) Warm(ctx context.Context) error {
	return p.reader.Warm(ctx, tables.For(*p.page.Load()))
}

// Plan takes the turn.
func (p *Planner) Plan(ctx context.Context, turn *planner.Turn) error {
	d, err := begin(ctx, turn)
	if err != nil {
		return err
	}
	turn.Reading.ReadBy = []store.ReaderName{store.ByWords}
	if !d.answeredExactly() {
		if err := p.readAndFollow(d); err != nil {
			return err
		}
	}
	d.finish()
	if d.err != nil {
		return d.err
	}
	note, err := json.Marshal(d.next)
	turn.Remember(note)
	return err
}

func (p *Planner) readAndFollow(d *dialog) error {
	page, err := d.turn.Records.Page(helppage.Name)
	if err != nil {
		return err
	}
	p.Teach(page.Text)
	result, err := p.reader.Read(d.ctx, tables.For(page.Text), read.Message{
		Text: d.message, Words: d.words, Expected: d.expected(), StandIns: d.standIns(),
	})
	if err != nil {
		return err
	}
	d.turn.Trace, d.requests = result.Trace, result.Requests
	d.turn.Reading.ReadBy, d.turn.Reading.Warming = result.ReadBy, result.Warming
	var views []store.View
	for i, r := range result.Requests {
		d.trace("%q", r.Text)
		for _, view := range r.Views {
			view.Request = i
			views = append(views, view)
			d.trace("  %s: %s %.2f", view.Reader, strings.TrimSpace(string(view.Intent)+" "+view.Answer), view.P)
		}
		d.trace("  together: %s", describe(r))
	}
	d.turn.Trace.Views = store.Pack(views)
	for _, r := range d.answeredInWords(slices.Clone(result.Requests)) {
		d.follow(r)
	}
	if result.Unread {
		d.say("I can take %d requests at a time, so please ask again for the rest.", read.MostRequests)
	}
	return nil
}

func describe(r read.Reading) string {
	var parts []string
	for _, guess := range r.Guesses {
		parts = append(parts, fmt.Sprintf("%s %.2f", guess.Name, guess.P))
	}
	if r.Hedged && r.Guesses[0].Writes {
		parts = append(parts, "negated, supposed or someone else's")
	}
	return strings.Join(parts, ", ")
}
