package holds

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"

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
	cards := bind.Map{Title: "Holds", Off: s.shelf == handedOff}
	for _, group := range [][]bind.Binding{s.batchKeys(), s.decisionKeys(), s.leadKeys(), s.deskKeys()} {
		cards.Bindings = append(cards.Bindings, group...)
	}
	return []bind.Map{
		s.undoKeys(), cards, s.handoffKeys(), s.listKeys(), filter, s.list.Keys(),
		newEdit(s, s.detail.card).Keys()[0].Listed(), newReject(s).Keys()[0].Listed(), newForm(s, form{}, "").Keys()[0].Listed(),
	}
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

func (s *Screen) batchKeys() []bind.Binding {
	marked := s.markedCards()
	some, none := marked != nil, bind.Unless(marked != nil, "Nothing is marked: space marks a routine card, and * all of them.")
	return []bind.Binding{
		act("A", "approve marked", some, "Approve the marked cards together", none, bind.Run(func() { s.askToApproveAll(marked) })),
		act("R", "reject marked", some, "Reject the marked cards together", none, bind.Run(func() { s.open(newReject(s, marked...)) })),
		act("*", "unmark", some, "Mark every routine card in the list, or unmark all",
			bind.Unless(s.shelves[s.shelf].queue, "Cards are marked in the Waiting list."), s.markAll),
	}
}

func (s *Screen) decisionKeys() []bind.Binding {
	card, closed := s.detail.card, s.undecidable()
	held := card.Status == store.Held
	return []bind.Binding{
		act("a", "approve", held, "Approve it as proposed", cmp.Or(closed, s.barred()), bind.Run(func() { s.askToApprove(card) })),
		act("e", "edit", held, "Approve part of it: some lines, or a lower amount",
			cmp.Or(closed, bind.Unless(card.Amount > 0, "It has no amount to lower.")), bind.Run(func() { s.open(newEdit(s, card)) })),
		act("r", "reject", held, "Reject it, with a reason", closed, bind.Run(func() { s.open(newReject(s, card.Action)) })),
		act("x", "escalate", held, "Leave it for someone else to approve, with a note", closed, bind.Run(func() { s.askToEscalate(card) })),
	}
}

func (s *Screen) deskKeys() []bind.Binding {
	card, closed := s.detail.card, s.undecidable()
	held, queue, claim := card.Status == store.Held, s.shelves[s.shelf].queue, "claim"
	if card.ClaimedBy != "" {
		claim = "release"
	}
	theirs := bind.Unless(!s.claimedByOther(card.Action) || s.env.Overview.Role == store.RoleLead,
		string(card.ClaimedBy)+" has claimed it: only they or a lead can release it.")
	unmarkable := cmp.Or(s.unwritable(), bind.Unless(queue, "Cards are marked in the Waiting list."))
	if !s.isMarked(card.Action) {
		unmarkable = cmp.Or(unmarkable, s.unmarkable(card))
	}
	return []bind.Binding{
		act("s", "skip", held && queue, "Skip it: send it to the back of your queue",
			cmp.Or(s.unready(), bind.Unless(queue, "Only a queue has a back to send it to.")), s.skip),
		act("i", "ask", held && !view.Paused(card.Action), "Ask the customer for information, which pauses the clock",
			cmp.Or(closed, bind.Unless(!view.Paused(card.Action), "The customer has yet to answer the last question.")),
			bind.Run(func() { s.askTheCustomer(card) })),
		act("c", claim, held, "Claim it, so that others see it is taken, or release it", cmp.Or(closed, theirs),
			func() tea.Cmd { return s.claimOrRelease(card) }),
		act("space", "mark", held && queue && s.unmarkable(card) == "", "Mark or unmark a routine card, to decide several together", unmarkable,
			func() tea.Cmd { return s.toggleMark(card) }),
		act("n", "note", card.ID != "", "Add a private note", s.unwritable(), bind.Run(func() { s.askForNote(card) })),
	}
}

func (s *Screen) leadKeys() []bind.Binding {
	card, role, closed := s.detail.card, s.env.Overview.Role, s.unwritable()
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
			bind.Run(func() { s.askToReopen(card) })),
		act("O", "override", isBlocked && isLead, "Grant this customer an override", grants,
			bind.Run(func() { s.askToGrant(card, store.GrantOverride) })),
		act("E", "exception", isBlocked && isLead, "Grant this customer an exception", grants,
			bind.Run(func() { s.askToGrant(card, store.GrantException) })),
		act("T", "training case", decided, "Turn a decided hold into a training case",
			cmp.Or(s.unready(), bind.Unless(decided, "A training case needs a hold that a person has approved or rejected.")),
			func() tea.Cmd { return s.addToTraining(card) }),
		act("D", "dispute", decided, "Record a dispute on its invoice", cmp.Or(senior, known), bind.Run(func() { s.askToDispute(card) })),
	}
}

func (s *Screen) handoffKeys() bind.Map {
	h, closed := s.detail.handoff, s.unwritable()
	return bind.Map{Title: "Handoffs", Off: s.shelf != handedOff, Bindings: []bind.Binding{
		act("a", "answer", h.ID != "", "Answer the customer", closed, bind.Run(func() { s.askForReply(h) })),
		act("c", "close", h.ID != "", "Close the handoff", closed, bind.Run(func() { s.askToClose(h) })),
	}}
}

func (s *Screen) listKeys() bind.Map {
	shown, unready := s.detail, s.unready()
	return bind.Map{Title: "Holds: lists and cards", Bindings: []bind.Binding{
		{Keys: bind.Keys("t"), Hint: "transcript", Help: "Read the conversation behind it", Disabled: unready,
			Do: bind.Run(func() { s.showTranscript(shown) })},
		{Keys: bind.Keys("l right"), Hint: "lists", Help: "Show the next list: waiting, needs me, handoffs, payouts, blocked, overridden, all",
			Do: func() tea.Cmd { return s.step(1) }},
		{Keys: bind.Keys("h left"), Help: "Show the list before", Do: func() tea.Cmd { return s.step(-1) }},
		{Keys: bind.Keys("S"), Hint: "sort", Help: "Sort by due time, amount, age, customer, kind or rule", Pace: bind.Last, Do: bind.Run(s.pickOrder)},
		{Keys: bind.Keys("enter"), Help: "Show the whole card", Disabled: unready, Do: bind.Run(func() { s.showWhole(shown) })},
	}}
}
