package holds

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/view"
)

// Keys implements screen.Screen. Each handler keeps the card that was on screen when its key was pressed. The footer
// takes hints in this order, so what is urgent comes first.
func (s *Screen) Keys() []bind.Map {
	filter := s.filter.Keys()
	if s.filter.Typing() {
		return []bind.Map{filter}
	}
	cards := bind.Map{Title: "Holds", Off: s.section == handedOff, Bindings: slices.Concat(s.decisionKeys(), s.leadKeys(), s.deskKeys())}
	modes := []bind.Map{s.keptKeys(), s.payoutKeys(), cards, s.handoffKeys()}
	add := func(mode bind.Map, urgent bool) {
		if urgent {
			modes = slices.Insert(modes, 0, mode)
		} else {
			modes = append(modes, mode)
		}
	}
	marked := s.markedCards()
	add(s.batchKeys(marked), marked != nil)
	add(s.undoKeys(), len(s.pending)+len(s.unread) > 0)
	return append(modes, s.listKeys(), filter, s.list.Keys())
}

// keptKeys let go of a row that has left the list, even if there is no other to move to.
func (s *Screen) keptKeys() bind.Map {
	return bind.Map{Off: s.kept.key() == "" || len(s.list.Items()) > 1, Bindings: []bind.Binding{{Keys: bind.Keys("j k down up"), Do: s.letGo}}}
}

// act is a key that leads to a write. It has a hint only where it is offered.
func act(key, hint string, offered bool, help, disabled string, do func() tea.Cmd) bind.Binding {
	if !offered {
		hint = ""
	}
	return bind.Binding{Keys: bind.Keys(key), Hint: hint, Help: help, Disabled: disabled, Pace: bind.Last, Do: do}
}

// unready says why there is no card to look at.
func (s *Screen) unready() string {
	selected, ok := s.list.Selected()
	return cmp.Or(bind.Unless(ok, "Nothing is selected."), bind.Unless(selected.key() == s.detail.key(), "The card is still loading."))
}

// unwritable says why nothing can be done to the card.
func (s *Screen) unwritable() string {
	role, card := s.env.Overview.Role, s.detail.card
	return cmp.Or(s.unready(), bind.Unless(role != "", "You aren't a reviewer in this store."),
		bind.Unless(!s.page.partial || s.order.natural(), "The list is still being sorted."),
		bind.Unless(role != store.RoleAuditor, "An auditor only reads."),
		bind.Unless(!s.stale(card.Action), "Your decision is still being written."),
		bind.Unless(!s.isPending(card.ID), "You have just decided it: u takes that back."))
}

// undecidable is unwritable for what only a waiting hold takes.
func (s *Screen) undecidable() string {
	card := s.detail.card
	return cmp.Or(s.unwritable(), bind.Unless(card.Status == store.Held, s.barred()))
}

func (s *Screen) barred() string {
	if err := s.detail.card.Barred; err != nil {
		return err.Error()
	}
	return ""
}

func (s *Screen) undoKeys() bind.Map {
	counting := len(s.undoable()) > 0
	undo := act("u", "undo", counting, "Take back the latest decision, within five seconds",
		bind.Unless(counting, "There is nothing to take back: a decision is written after five seconds."), s.undo)
	return bind.Map{Title: "Holds: after deciding", Bindings: []bind.Binding{
		undo,
		act("w", "", false, "Write the waiting decisions now", bind.Unless(counting, "No decision is waiting."), s.writeNow),
		act("!", "refused", len(s.unread) > 0, "Go to a card whose decision was refused", bind.Unless(len(s.unread) > 0, "No decision was refused."),
			s.showRefusal),
	}}
}

func (s *Screen) batchKeys(marked []guard.Listed) bind.Map {
	card, queue := s.detail.card, s.sections[s.section].queue
	some, none := marked != nil, bind.Unless(marked != nil, "Nothing is marked: space marks a routine card, and * all of them.")
	elsewhere := bind.Unless(queue, "Cards are marked in the Waiting list.")
	unmarkable := cmp.Or(s.unwritable(), elsewhere)
	if !s.isMarked(card.Action) {
		unmarkable = cmp.Or(unmarkable, s.unmarkable(card))
	}
	return bind.Map{Title: "Holds: several at once", Off: s.section == handedOff, Bindings: []bind.Binding{
		act("space", "mark", queue && s.unmarkable(card) == "", "Mark or unmark a routine card, to decide several together", unmarkable,
			func() tea.Cmd { return s.toggleMark(card) }),
		act("A", "approve marked", some, "Approve the marked cards together", none, bind.Run(func() { s.askToApproveAll(marked) })),
		act("R", "reject marked", some, "Reject the marked cards together", none, bind.Run(func() { s.askToRejectAll(marked) })),
		act("*", "unmark", some, "Mark every routine card in the list, or unmark all", elsewhere, s.markAll),
	}}
}

func (s *Screen) decisionKeys() []bind.Binding {
	desk, closed := s.desk(), s.undecidable()
	card, approve := desk.Card, "approve"
	held := card.Status == store.Held
	if card.AwaitingReturn {
		approve = "received"
	}
	lowerable := card.Amount > 0 || card.Is(store.Replacement) && (len(card.Lines) > 1 || len(card.Units) > 0)
	return []bind.Binding{
		act("a", approve, held, "Approve it as proposed, or mark its return as received", cmp.Or(closed, s.barred()), bind.Run(desk.Approve)),
		act("e", "edit", held && lowerable, "Approve part of it: some items or units, or a lower amount",
			cmp.Or(closed, bind.Unless(lowerable, "It has nothing to lower.")), bind.Run(desk.Edit)),
		act("r", "reject", held, "Reject it, with a reason", closed, bind.Run(desk.Reject)),
		s.visitKey(), s.transcriptKey(),
		act("x", "escalate", held, "Leave it for someone else to approve, with a note", closed, bind.Run(desk.Escalate)),
	}
}

func (s *Screen) transcriptKey() bind.Binding {
	shown := s.detail
	key := act("t", "conversation", shown.transcript != nil, "Read the conversation behind it", s.unready(),
		bind.Run(func() { s.showTranscript(shown) }))
	key.Pace = bind.Any
	return key
}

func (s *Screen) visitKey() bind.Binding {
	shown := s.detail
	return act("v", "customer", shown.key() != "", "Open the customer's page, from which you can raise a request", s.unready(),
		func() tea.Cmd { return s.visit(shown) })
}

func (s *Screen) deskKeys() []bind.Binding {
	desk, card, closed := s.desk(), s.detail.card, s.undecidable()
	held, queue, claim := card.Status == store.Held, s.sections[s.section].queue, "claim"
	if card.ClaimedBy != "" {
		claim = "release"
	}
	theirs := bind.Unless(!s.claimedByOther(card.Action) || s.env.Overview.Role == store.RoleLead,
		string(card.ClaimedBy)+" has claimed it: only they or a lead can release it.")
	return []bind.Binding{
		act("s", "skip", held && queue, "Skip it: send it to the back of your queue",
			cmp.Or(s.unready(), bind.Unless(queue, "Only a queue has a back to send it to.")), s.skip),
		act("i", "ask", held && !view.Paused(card.Action), "Ask the customer for information, which pauses the clock",
			cmp.Or(closed, bind.Unless(!view.Paused(card.Action), "The customer has yet to answer the last question.")),
			bind.Run(desk.Ask)),
		act("c", claim, held, "Claim it, so that others see it is taken, or release it", cmp.Or(closed, theirs),
			func() tea.Cmd { return s.claimOrRelease(card) }),
		act("n", "note", card.ID != "", "Add a private note", s.unwritable(), bind.Run(func() { s.askForNote(desk) })),
	}
}

func (s *Screen) leadKeys() []bind.Binding {
	card, role, closed := s.detail.card, s.env.Overview.Role, s.unwritable()
	desk, inDoubt := s.desk(), card.Bill != nil && card.Bill.Doubt != ""
	isBlocked, isLead := card.Status == store.Blocked, role == store.RoleLead
	reopenable := card.ID != "" && card.Status != store.Held && card.ReopenedAs == "" && (card.Status != store.Applied || card.Edited())
	decided := card.DecidedBy != "" && card.Status != store.Held
	senior := cmp.Or(closed, bind.Unless(role != store.RoleTrainee, "Only a reviewer or a lead can do that."))
	known := bind.Unless(card.Account != nil, "This customer isn't in the store.")
	grants := cmp.Or(closed, bind.Unless(isLead, "Only a lead can do that."), known)
	return []bind.Binding{
		act("o", "reopen", reopenable, "Put a rejected, edited, expired or blocked action back in the queue",
			cmp.Or(senior, bind.Unless(reopenable, "Only a rejected, edited, expired or blocked action can be reopened, and only once."),
				bind.Unless(isLead || !isBlocked, "Only a lead can reopen what the gate blocked.")),
			bind.Run(func() { s.askToReopen(desk) })),
		act("L", "what is left", inDoubt && isLead, "Say which of two figures is left on an order that is in doubt",
			cmp.Or(grants, bind.Unless(inDoubt, "There is no doubt about what is left.")), bind.Run(func() { s.askWhatIsLeft(desk) })),
		act("O", "override", isBlocked && isLead, "Grant this customer an override", grants,
			bind.Run(func() { s.askToGrant(desk, store.GrantOverride) })),
		act("E", "exception", isBlocked && isLead, "Grant this customer an exception", grants,
			bind.Run(func() { s.askToGrant(desk, store.GrantException) })),
		act("T", "training case", decided, "Turn a decided hold into a training case",
			cmp.Or(s.unready(), bind.Unless(decided, "A training case needs a hold that a person has approved or rejected.")),
			func() tea.Cmd { return s.addToTraining(card) }),
		act("D", "dispute", decided, "Record a dispute on its invoice", cmp.Or(senior, known), bind.Run(func() { s.askToDispute(desk) })),
	}
}

func (s *Screen) handoffKeys() bind.Map {
	h, desk, closed := s.detail.handoff, s.desk(), s.unwritable()
	raise := s.visitKey()
	raise.Keys, raise.Help = bind.Keys("v r"), "Open the customer's orders, to raise a refund, replacement or cancellation"
	if raise.Hint != "" {
		raise.Hint = "orders, refund"
	}
	return bind.Map{Title: "Handoffs", Off: s.section != handedOff, Bindings: []bind.Binding{
		act("a", "answer", h.ID != "", "Answer the customer", closed, bind.Run(func() { s.askForReply(desk, h) })),
		raise, s.transcriptKey(),
		act("c", "close", h.ID != "", "Close the handoff", closed, bind.Run(func() { s.askToClose(h) })),
	}}
}

func (s *Screen) listKeys() bind.Map {
	face, unready := s.face(), s.unready()
	return bind.Map{Title: "Holds: lists and cards", Bindings: []bind.Binding{
		{Keys: bind.Keys("l right"), Hint: "lists", Help: "Show the next list: waiting, needs me, returns, handoffs, payouts, blocked, overridden, all",
			Do: func() tea.Cmd { return s.turn(1) }},
		{Keys: bind.Keys("h left"), Help: "Show the list before", Do: func() tea.Cmd { return s.turn(-1) }},
		{Keys: bind.Keys("S"), Hint: "sort", Help: "Sort by due time, amount, age, customer, kind or rule", Pace: bind.Last, Do: bind.Run(s.pickOrder)},
		{Keys: bind.Keys("enter"), Help: "Show the whole card, with its rule ids and the agent's grounds", Disabled: unready,
			Do: bind.Run(func() { s.showWhole(face) })},
	}}
}
