package holds

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// reasonKeys pick the reasons, in order.
const reasonKeys = "1234567890"

// reject is the dialog that takes a reason, and perhaps a note, for one card or for several.
type reject struct {
	owner   *Screen
	cards   []store.Action
	reasons widget.List[guard.Reason]
	note    *widget.Input
	noting  bool
}

func newReject(owner *Screen, cards ...store.Action) *reject {
	r := &reject{owner: owner, cards: cards, note: widget.NewInput(optionalNote)}
	r.reasons = widget.List[guard.Reason]{
		Columns: []widget.Column{{Width: 1}, {Width: 18}, {}},
		Key:     func(reason guard.Reason) string { return string(reason.Code) },
		Row: func(reason guard.Reason) []widget.Cell {
			key := keyFor(slices.Index(r.reasons.Items(), reason))
			return []widget.Cell{{Text: key, Tone: view.Held}, {Text: words(reason.Code)}, {Text: reason.Means, Tone: view.Faint}}
		},
	}
	r.reasons.Set(guard.Reasons())
	return r
}

func keyFor(reason int) string {
	return reasonKeys[min(reason, len(reasonKeys)):min(reason+1, len(reasonKeys))]
}

// Keys implements screen.Dialog.
func (r *reject) Keys() []bind.Map {
	keys := bind.Map{Title: "Rejecting a hold", Bindings: []bind.Binding{
		{Keys: bind.Keys("tab"), Hint: "note", Help: "Switch between the reason and a private note", Do: bind.Run(func() { r.noting = !r.noting })},
		{Keys: bind.Keys("enter"), Hint: "see what they are told", Help: "See what the customer would be told, and confirm", Pace: bind.Last,
			Do: bind.Run(r.confirm)},
		{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(r.owner.env.Close)},
	}}
	if r.noting {
		keys.Bindings[0].Hint, keys.Type = "reason", r.note.Type
		return []bind.Map{keys}
	}
	for i, reason := range r.reasons.Items() {
		if key := keyFor(i); key != "" {
			keys.Bindings = append(keys.Bindings, bind.Binding{
				Keys: []string{key}, Help: "Reject it: " + words(reason.Code), Pace: bind.Alone,
				Do: func() tea.Cmd { r.owner.env.Close(); return r.decide(reason) },
			})
		}
	}
	return []bind.Map{keys, r.reasons.Keys()}
}

func (r *reject) decide(reason guard.Reason) tea.Cmd {
	return r.owner.decide(guard.Decision{Choice: guard.Reject, Reason: reason.Code, Note: r.note.Value()}, r.cards...)
}

func (r *reject) subject() string {
	if len(r.cards) > 1 {
		return tally(r.cards)
	}
	return fmt.Sprintf("%s, %s", r.cards[0].ID, view.Terms(r.cards[0].Terms))
}

func (r *reject) confirm() {
	reason, _ := r.reasons.Selected()
	rejected := r.cards[0]
	rows := r.owner.warnings(rejected)
	rejected.Status, rejected.Reason = store.Rejected, reason.Code
	told := view.Row{Label: "Told", Text: "“" + guard.Tell(rejected) + "”"}
	if len(r.cards) > 1 {
		told.Text += ", and the others likewise"
	}
	rows = append(rows, view.Row{Label: "Reason", Tone: view.Blocked, Text: words(reason.Code)}, told)
	if note := r.note.Value(); note != "" {
		rows = append(rows, view.Row{Label: "Note", Tone: view.Faint, Text: note})
	}
	r.owner.open(&dialog.Confirm{
		Env: r.owner.env, Title: "Reject " + r.subject() + "?", Rows: rows, Verb: "reject", Yes: func() tea.Cmd { return r.decide(reason) },
	})
}

// View implements screen.Dialog.
func (r *reject) View(size look.Size) look.Block {
	styles, room := r.owner.env.Styles, dialog.Room(size)
	body := styles.Rows(r.owner.warnings(r.cards[0]), room.Width)
	body = append(body, styles.Faint.Render("A reason's number rejects it."))
	room.Height -= len(body) + 2
	note := styles.Strong.Render("Note  ") + r.note.View(styles, room.Width-6, r.noting)
	body = append(append(body, r.reasons.View(styles, room)...), "", note)
	return dialog.Box(styles, "Why reject "+r.subject()+"?", body, size)
}
