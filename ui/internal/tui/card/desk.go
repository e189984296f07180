package card

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
	"countersign/ui/internal/view"
)

// Desk opens dialogs about one card, as it was shown. Each takes the place of the list, so that the card stays in view.
type Desk struct {
	Env     *screen.Env
	Card    guard.Card
	Face    view.Card
	Context Context
	// Subject stands in for the card's id and terms in a title, as for a batch.
	Subject string
	// NeedsReason asks for a reason with every decision, as a drill does.
	NeedsReason bool
	// Decide gets the decision, without its action and version, once the dialogs have closed.
	Decide func(guard.Decision) tea.Cmd
}

// Fills implements screen.Filler.
func (Desk) Fills() {}

// room is the space for a dialog's body: the list's, and at most what leaves a few lines of the card.
func room(size look.Size) (usual, most look.Size) {
	const leastForCard = 4
	usual, _ = Layout(size)
	most, _ = size.Rows(max(usual.Height, size.Height*3/5, min(9, size.Height-leastForCard)))
	return usual.Inner(), most.Inner()
}

// dock draws a dialog above the card.
func (d Desk) dock(title string, body look.Block, size look.Size) look.Block {
	styles := d.Env.Styles
	usual, most := room(size)
	top, below := size.Rows(min(max(len(body), usual.Height), most.Height) + 2)
	pane := look.Pane{Title: styles.Strong.Render(view.Line(title)), Focused: true, Body: body}
	if a := d.Card; a.Status == store.Held && a.ClaimedBy != "" && a.ClaimedBy.Folded() != d.Env.App.Reviewer.Folded() {
		pane.Aside = styles.Blocked.Render(view.Line(string(a.ClaimedBy) + " is working on this card"))
	}
	return append(styles.Pane(pane, top), View(styles, d.Face, d.Context, "", below)...)
}

// withLast puts a line at the bottom of a dialog's body, where it can't be pushed off.
func withLast(body look.Block, last look.Block, size look.Size) look.Block {
	usual, most := room(size)
	if keep := max(most.Height-len(last), 0); len(body) > keep {
		if body = body[:keep]; keep > 0 {
			body[keep-1] = look.Cut(body[keep-1]+" …", most.Width)
		}
	}
	if len(body) > 0 && len(body)+len(last) < usual.Height {
		body = append(body, "")
	}
	return append(body, last...)
}

func (d Desk) subject() string {
	if d.Subject != "" {
		return d.Subject
	}
	return fmt.Sprintf("%s: %s", d.Card.ID, view.Terms(d.Card.Terms))
}

func (d Desk) finish(decision guard.Decision) tea.Cmd {
	d.Env.CloseAll()
	return d.Decide(decision)
}

// Escalate asks for a note to leave with the card.
func (d Desk) Escalate() {
	if d.NeedsReason {
		d.AskReason("Escalate it: what do you make of the claim?", d.Card.Wording.Reasons(""), func(reason guard.Reason) tea.Cmd {
			return d.Decide(guard.Decision{Choice: guard.Escalate, Reason: reason.Code})
		})
		return
	}
	d.Write(Form{
		Title: fmt.Sprintf("Escalate %s?", d.Card.ID), Label: "Note", Verb: "escalate", Placeholder: OptionalNote,
		Rows: []view.Row{{Label: "Then", Text: "it stays in the queue, flagged, and someone other than you must approve it"}},
		Send: func(note string) tea.Cmd { return d.Decide(guard.Decision{Choice: guard.Escalate, Note: note}) },
	})
}

// Ask takes a question for the customer.
func (d Desk) Ask() {
	d.Write(Form{
		Title: "Ask the customer about " + string(d.Card.ID), Label: "Question", Verb: "send", Required: true,
		Placeholder: "what do you need to know?", Replies: d.Card.Wording.Replies(),
		Rows: []view.Row{{Label: "Then", Text: "the customer reads this, and the clock stops until they answer"}},
		Send: func(text string) tea.Cmd { return d.Decide(guard.Decision{Choice: guard.Ask, Question: text}) },
	})
}

// Keys lists the dialogs' keys, switched off, for Help.
func Keys(env *screen.Env) (modes []bind.Map) {
	d := Desk{Env: env}
	draft := &draft{Desk: d}
	for _, dialog := range []screen.Dialog{confirmation{draft}, draft.rejection(), d.picker(Picking{}), d.form(Form{})} {
		modes = append(modes, dialog.Keys()[0].Listed())
	}
	return modes
}
