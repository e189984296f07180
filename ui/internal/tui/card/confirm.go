package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// draft is a decision that is being put together.
type draft struct {
	Desk
	decision guard.Decision
	// terms are what it would approve.
	terms store.Terms
}

// Approve asks to approve the card as it stands, or if it awaits a return, to mark that received.
func (d Desk) Approve() { d.approve(guard.Decision{}, d.Card.Terms) }

func (d Desk) approve(edit guard.Decision, terms store.Terms) {
	if edit.Choice = guard.Approve; d.Card.AwaitingReturn {
		edit.Choice = guard.Receive
	}
	d.Env.Open(confirmation{&draft{Desk: d, decision: edit, terms: terms}})
}

// Reject asks for a reason to refuse the card.
func (d Desk) Reject() {
	d.Env.Open((&draft{Desk: d, decision: guard.Decision{Choice: guard.Reject}, terms: d.Card.Terms}).rejection())
}

// Edit asks which items, or what lower amount, to approve.
func (d Desk) Edit() {
	var portions []view.Portion
	if !d.Card.Is(store.Cancellation) { // that is of the whole order, or none of it
		portions = view.Portions(d.Card)
	}
	d.Pick(Picking{
		Title: fmt.Sprintf("Edit %s, for %s", d.Card.ID, d.Card.Name), Portions: portions, All: true,
		Most: d.Card.Money(), MostIs: "proposed", Nothing: "Pick at least one item, or reject it instead.",
		Done: func(picked Picked) {
			edit, terms := guard.Decision{}, d.Card.Terms
			terms.Amount = picked.Pays
			switch {
			case picked.Whole:
				terms = d.Card.Terms
			case picked.Amount != "":
				edit.Amount = picked.Amount
			default:
				edit.Lines, edit.Units = editOf(portions, picked)
				terms.Lines, terms.Units = picked.Lines, picked.Units
			}
			d.approve(edit, terms)
		},
	})
}

// editOf names lines if only whole ones were left out, and otherwise the units of every line.
func editOf(asked []view.Portion, picked Picked) ([]store.LineID, map[store.LineID]int) {
	units := map[store.LineID]int{}
	for _, id := range picked.Lines {
		units[id] = max(picked.Units[id], 1)
	}
	if !slices.ContainsFunc(asked, func(p view.Portion) bool { return units[p.ID] > 0 && units[p.ID] < p.Count }) {
		return picked.Lines, nil
	}
	for _, p := range asked {
		if _, kept := units[p.ID]; !kept {
			units[p.ID] = 0
		}
	}
	return nil, units
}

// after is the action as the decision would leave it.
func (d *draft) after() store.Action {
	a := d.Card.Action
	a.Terms, a.Reason, a.AwaitingReturn = d.terms, d.decision.Reason, false
	switch {
	case d.decision.Choice == guard.Reject:
		a.Status = store.Rejected
	case d.decision.Choice == guard.Approve && (d.decision.OnReturn || a.OnReturn):
		a.AwaitingReturn = true
	case d.Card.External:
		a.Status, a.Payout.State = store.Applied, store.PayoutOwed
	default:
		a.Status = store.Applied
	}
	return a
}

func (d *draft) edited() bool {
	return d.decision.Amount != "" || d.decision.Lines != nil || d.decision.Units != nil
}

// onlyAVote says that it would be the first of two approvals.
func (d *draft) onlyAVote() bool {
	return d.Card.NeedsSecond && d.decision.Choice != guard.Reject && !d.edited()
}

// returnable says whether there are goods that could come back.
func (d *draft) returnable() bool {
	c := d.Card
	if d.decision.Choice != guard.Approve || c.Bill == nil || c.Kind != store.Refund && !c.Is(store.Replacement) {
		return false
	}
	goods := slices.ContainsFunc(c.Bill.Lines, func(l store.Line) bool { return l.Kind == store.LineItem && l.Track == "" })
	return goods && c.Bill.Fulfilment != store.Unfulfilled
}

func (d *draft) askMessage() {
	d.Write(Form{
		Title: "Add to the notice", Label: "Message", Verb: "keep", Placeholder: "the customer reads this after the notice",
		Text: d.decision.Message, Replies: d.Card.Wording.Replies(), Harmless: true,
		Send: func(text string) tea.Cmd { d.decision.Message = text; return nil },
	})
}

func (d *draft) askNote() {
	d.Write(Form{
		Title: "A private note", Label: "Note", Verb: "keep", Placeholder: OptionalNote, Text: d.decision.Note, Harmless: true,
		Send: func(text string) tea.Cmd { d.decision.Note = text; return nil },
	})
}

func (d *draft) wordKeys() []bind.Binding {
	return []bind.Binding{
		{Keys: bind.Keys("m"), Hint: "message", Help: "Add your own sentence, or a saved reply, to the notice",
			Disabled: bind.Unless(!d.onlyAVote(), "The notice goes with the second approval: leave a note for that person."),
			Pace:     bind.Last, Do: bind.Run(d.askMessage)},
		{Keys: bind.Keys("tab"), Hint: "note", Help: "Add a private note", Pace: bind.Last, Do: bind.Run(d.askNote)},
	}
}

// askReason offers reasons to pay. After an edit, tab turns to those to refuse, which the customer is told for the rest.
func (d *draft) askReason(then func() tea.Cmd) {
	picked := func(reason guard.Reason) tea.Cmd {
		d.Env.Close()
		d.decision.Reason = reason.Code
		return then()
	}
	pay := d.menu("Why approve it?", d.Card.Wording.Reasons(guard.Approve), bind.Last, picked)
	if d.edited() {
		refuse := d.menu("Why refuse the rest?", d.Card.Wording.Reasons(guard.Reject), bind.Last, picked)
		turnTo := func(other *menu, hint string) []bind.Binding {
			return []bind.Binding{{Keys: bind.Keys("tab"), Hint: hint, Do: bind.Run(func() { d.Env.Close(); d.Env.Open(other) })}}
		}
		pay.extra, refuse.extra = turnTo(refuse, "reasons to refuse the rest"), turnTo(pay, "reasons to pay")
	}
	d.Env.Open(pay)
}

// rejection is the menu in which a reason's key rejects at once, and enter shows the notice first.
func (d *draft) rejection() *menu {
	m := d.menu("Why reject "+d.subject()+"?", d.Card.Wording.Reasons(guard.Reject), bind.Alone, func(reason guard.Reason) tea.Cmd {
		d.decision.Reason = reason.Code
		return d.finish(d.decision)
	})
	m.mode, m.extra, m.notes = "Rejecting", d.wordKeys(), d.notes
	m.enter = bind.Binding{
		Keys: bind.Keys("enter"), Hint: "see what they are told", Help: "See what the customer would be told, and confirm", Pace: bind.Last,
		Do: bind.Run(func() {
			d.decision.Reason = m.selected().Code
			d.Env.Open(confirmation{d})
		}),
	}
	return m
}

func (d *draft) notes() (rows []view.Row) {
	if d.decision.Message != "" {
		rows = append(rows, view.Row{Label: "Message", Text: d.decision.Message})
	}
	if d.decision.Note != "" {
		rows = append(rows, view.Row{Label: "Note", Tone: view.Faint, Text: d.decision.Note})
	}
	return rows
}

// confirmation shows what a decision would tell the customer. Only y agrees: enter means no.
type confirmation struct{ *draft }

// Keys implements screen.Dialog.
func (c confirmation) Keys() []bind.Map {
	approving := c.decision.Choice != guard.Reject
	reason := bind.Binding{Keys: bind.Keys("r"), Hint: "reason", Help: "Give a reason for approving", Pace: bind.Last,
		Do: bind.Run(func() { c.askReason(func() tea.Cmd { return nil }) })}
	if !approving {
		reason.Do = bind.Run(c.Env.Close)
	}
	onReturn := bind.Binding{Keys: bind.Keys("o"), Hint: "on return", Help: "Approve it now, and carry it out when the goods come back",
		Pace: bind.Last, Do: bind.Run(func() { c.decision.OnReturn = !c.decision.OnReturn })}
	if !c.returnable() {
		onReturn.Hint, onReturn.Disabled = "", "Nothing in this request could be sent back."
	} else if c.decision.OnReturn {
		onReturn.Hint = "not on return"
	}
	yes := bind.Binding{Keys: bind.Keys("y Y"), Hint: c.verb(), Help: "Go ahead", Pace: bind.Alone, Do: c.yes}
	no := bind.Binding{Keys: bind.Keys("n N enter esc q"), Hint: "no", Help: "Go back, and change nothing", Do: bind.Run(c.Env.Close)}
	return []bind.Map{{Title: "Confirming a decision", Bindings: append([]bind.Binding{yes, no, onReturn, reason}, c.wordKeys()...)}}
}

func (c confirmation) yes() tea.Cmd {
	if c.NeedsReason && c.decision.Reason == "" {
		c.askReason(func() tea.Cmd { return c.finish(c.decision) })
		return nil
	}
	return c.finish(c.decision)
}

func (c confirmation) verb() string {
	if c.decision.Choice == guard.Receive {
		return "it is back"
	}
	return string(c.decision.Choice)
}

func (c confirmation) title() string {
	terms := view.Terms(c.terms)
	switch {
	case c.decision.Choice == guard.Reject:
		return "Reject " + c.subject() + "?"
	case c.decision.Choice == guard.Receive:
		return fmt.Sprintf("The return for %s is back: %s?", c.Card.ID, terms)
	case c.edited() && c.terms.Amount > 0:
		terms += " of the " + c.Card.Money().String() + " proposed"
	case c.edited():
		terms += ", in part"
	}
	if c.decision.OnReturn {
		terms += ", on return"
	}
	return fmt.Sprintf("Approve %s: %s?", c.Card.ID, terms)
}

// extras are what has been added to the decision, and if there is room for it, what could be.
func (c confirmation) extras(roomy bool) (rows []view.Row) {
	if roomy {
		rows = append(rows, view.Row{})
	}
	add := func(label, value, offer string) {
		if value != "" {
			rows = append(rows, view.Row{Label: label, Text: value})
		} else if roomy {
			rows = append(rows, view.Row{Label: label, Tone: view.Faint, Text: offer})
		}
	}
	if c.returnable() && !c.decision.OnReturn {
		add("When", "", "now; o waits until the goods come back")
	}
	reason := c.decision.Reason
	if c.decision.Choice == guard.Receive {
		reason = cmp.Or(reason, c.Card.Reason)
	}
	add("Reason", view.Words(reason), "none; r gives one")
	if c.decision.Message == "" {
		add("Message", "", "none; m adds your own sentence to the notice")
	}
	add("Note", c.decision.Note, "none; tab adds one that only reviewers read")
	return rows
}

// View implements screen.Dialog.
func (c confirmation) View(size look.Size) look.Block {
	styles, width := c.Env.Styles, size.Inner().Width
	told := view.Row{Label: "Notice", Text: "“" + strings.TrimSpace(c.Card.Tell(c.after())+" "+c.decision.Message) + "”"}
	if c.Subject != "" {
		told.Text += ", and the others likewise"
	} else if c.onlyAVote() {
		told = view.Row{Label: "Votes", Tone: view.Held, Text: "nothing is paid until a second person approves it too"}
	}
	rows := []view.Row{told}
	if c.edited() {
		rows = append(rows, view.Row{Label: "The rest", Text: "is refused, and can't be asked for again unless it is reopened"})
	}
	usual, _ := room(size)
	rows = append(rows, c.extras(usual.Height > 2*len(rows)+7)...)
	return c.dock(c.title(), withLast(styles.Rows(rows, width), look.Block{dialog.Answers(styles, c.verb())}, size), size)
}
