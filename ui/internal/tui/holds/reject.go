package holds

import (
	"fmt"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/widget"
	"countersign/ui/internal/view"
)

// reject is the dialog that takes a reason, and perhaps a note.
type reject struct {
	owner   *Screen
	card    guard.Card
	reasons widget.List[guard.Reason]
	note    *widget.Input
	noting  bool
}

func newReject(owner *Screen, card guard.Card) *reject {
	r := &reject{owner: owner, card: card, note: widget.NewInput("optional; the customer never sees it")}
	r.reasons = widget.List[guard.Reason]{
		Columns: []widget.Column{{Width: 18}, {}},
		Key:     func(reason guard.Reason) string { return string(reason.Code) },
		Row: func(reason guard.Reason) []widget.Cell {
			return []widget.Cell{{Text: words(reason.Code)}, {Text: reason.Means, Tone: view.Faint}}
		},
	}
	r.reasons.Set(guard.Reasons())
	return r
}

// Keys implements screen.Dialog.
func (r *reject) Keys() []bind.Map {
	keys := bind.Map{Title: "Rejecting a hold", Bindings: []bind.Binding{
		{Keys: bind.Keys("tab"), Hint: "note", Help: "Switch between the reason and a private note", Do: bind.Run(func() { r.noting = !r.noting })},
		{Keys: bind.Keys("enter"), Hint: "continue", Help: "Go on to confirm", Pace: bind.Last, Do: bind.Run(r.confirm)},
		{Keys: bind.Keys("esc"), Hint: "cancel", Help: "Leave it as it is", Do: bind.Run(r.owner.env.Close)},
	}}
	if r.noting {
		keys.Bindings[0].Hint, keys.Type = "reason", r.note.Type
		return []bind.Map{keys}
	}
	return []bind.Map{keys, r.reasons.Keys()}
}

func (r *reject) confirm() {
	reason, _ := r.reasons.Selected()
	rejected := r.card.Action
	rejected.Status, rejected.Reason = store.Rejected, reason.Code
	rows := []view.Row{{Label: "Reason", Tone: view.Blocked, Text: words(reason.Code)}, {Label: "Told", Text: "“" + guard.Tell(rejected) + "”"}}
	if note := r.note.Value(); note != "" {
		rows = append(rows, view.Row{Label: "Note", Tone: view.Faint, Text: note})
	}
	decision := guard.Decision{Choice: guard.Reject, Reason: reason.Code, Note: r.note.Value()}
	r.owner.ask(r.card, question{decision, fmt.Sprintf("Reject %s?", r.card.ID), rows})
}

// View implements screen.Dialog.
func (r *reject) View(size look.Size) look.Block {
	styles, room := r.owner.env.Styles, dialog.Room(size)
	room.Height -= 2
	note := styles.Strong.Render("Note  ") + r.note.View(styles, room.Width-6, r.noting)
	title := fmt.Sprintf("Why reject %s, %s?", r.card.ID, view.Terms(r.card.Terms))
	return dialog.Box(styles, title, append(r.reasons.View(styles, room), "", note), size)
}
