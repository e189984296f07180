package training

import (
	"cmp"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/card"
	"countersign/ui/internal/tui/dialog"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// shortDrill is the number of cases that fits a break.
const shortDrill = 8

// Keys implements screen.Screen.
func (s *Screen) Keys() []bind.Map {
	movement := s.trainees.Keys()
	movement.Off = s.phase != choosing
	modes := []bind.Map{
		{Title: "Training", Off: s.phase != choosing, Bindings: s.choosingKeys()}, movement,
		{Title: "A training card", Off: s.phase != deciding, Bindings: append(s.decisionKeys(), s.lookingKeys()...)},
		{Title: "A debrief", Off: s.phase != debriefing, Bindings: append([]bind.Binding{
			{Keys: bind.Keys("enter n space"), Hint: "next", Help: "Go on to the next card", Pace: bind.Last, Do: s.deal},
			{Keys: bind.Keys("c"), Hint: "card", Help: "See the card again, with what mattered marked", Do: bind.Run(s.showCard)},
			{Keys: bind.Keys("w"), Help: "Read the whole debrief", Do: bind.Run(func() { s.page("Debrief", s.debriefText) })},
		}, s.lookingKeys()...)},
		{Title: "The end of a drill", Off: s.phase != finished, Bindings: []bind.Binding{
			{Keys: bind.Keys("enter esc"), Hint: "done", Help: "Go back to the results", Do: s.leave},
			{Keys: bind.Keys("w"), Hint: "every card", Help: "List every card, and any case that was left out",
				Do: bind.Run(func() { s.page("This drill", s.recap) })},
		}},
	}
	for _, mode := range modes {
		for i := range mode.Bindings {
			mode.Bindings[i].Disabled = cmp.Or(bind.Unless(!s.busy, "The gate is still at work."), mode.Bindings[i].Disabled)
		}
	}
	return modes
}

func (s *Screen) choosingKeys() []bind.Binding {
	p := &s.practice
	nextRole := map[store.Role]store.Role{
		store.RoleTrainee: store.RoleReviewer, store.RoleReviewer: store.RoleLead, store.RoleLead: store.RoleTrainee,
	}
	return []bind.Binding{
		{Keys: bind.Keys("enter"), Hint: "start", Help: "Start a drill", Pace: bind.Last, Do: s.start, Disabled: cmp.Or(
			bind.Unless(s.room.err == nil, "The training folder has a mistake: `console drill check` finds those in your cases."),
			bind.Unless(s.room.home != "", "The cases are still loading."), bind.Unless(len(s.planned()) > 0, "No case is for this role."))},
		{Keys: bind.Keys("m"), Hint: "shop", Help: "Practise on the music shop's cases, or the parcel shop's", Do: s.otherShop,
			Disabled: bind.Unless(p.Cases == "", "This drill has only the cases in your file.")},
		{Keys: bind.Keys("r"), Hint: "role", Help: "Practise as a trainee, a reviewer or a lead", Do: bind.Run(func() { p.Role = nextRole[p.Role] })},
		{Keys: bind.Keys("s"), Hint: "policy", Help: "Use the shop's policy, or the default one", Do: bind.Run(func() { p.ShopPolicy = !p.ShopPolicy }),
			Disabled: bind.Unless(!p.StandIn || p.Policy != "", "The shop has no store yet, and so no policy of its own.")},
		{Keys: bind.Keys("n"), Hint: "length", Help: "Take a short drill, or every case", Do: bind.Run(func() {
			p.Count = map[bool]int{true: cmp.Or(s.env.App.Practice.Count, shortDrill)}[p.Count == 0]
		})},
		{Keys: bind.Keys("d"), Hint: "progress", Help: "Show the selected trainee's runs", Do: bind.Run(s.showProgress),
			Disabled: bind.Unless(len(s.room.trainees) > 0, "Nobody has practised yet.")},
		{Keys: bind.Keys("c"), Hint: "calibration", Help: "Show the cases on which trainees differ", Do: bind.Run(s.showSplits),
			Disabled: bind.Unless(len(s.room.splits) > 0, "No two trainees in one role have answered a case differently.")},
	}
}

func (s *Screen) decisionKeys() []bind.Binding {
	hold := s.card.Hold
	key := func(key, hint, help string, d drill.Decision, open func(card.Desk)) bind.Binding {
		binding := bind.Binding{Keys: bind.Keys(key), Hint: hint, Help: help, Pace: bind.Last, Do: bind.Run(func() { open(s.dialogs()) })}
		switch {
		case slices.Contains(s.card.Choices(), d):
		case hold.Status == store.Blocked:
			binding.Hint, binding.Disabled = "", "The gate has blocked this card: lift the block with o or g, or let it stand with r."
		case s.card.Role == store.RoleLead:
			binding.Hint, binding.Disabled = "", "This card isn't blocked, so there is nothing to lift."
		default:
			binding.Hint, binding.Disabled = "", "Only a lead can do that."
		}
		return binding
	}
	edit := key("e", "edit", "Approve part of it: some items or units, or a lower amount", drill.Approve, card.Desk.Edit)
	edit.Disabled = cmp.Or(edit.Disabled, bind.Unless(s.card.Editable(), "It can only be approved or rejected as it is."))
	reject := key("r", "reject", "Reject it, or let its block stand", drill.Reject, card.Desk.Reject)
	if hold.Status == store.Blocked {
		reject = key("r", "let it stand", reject.Help, drill.Reject, s.askWhy("Why let the block stand?", drill.Reject))
	}
	return []bind.Binding{
		key("a", "approve", "Approve it as proposed, now or when the goods come back", drill.Approve, card.Desk.Approve), edit,
		key("o", "override", "As a lead, lift a block with an override token, and approve", drill.Override,
			s.askWhy("Why override the block?", drill.Override)),
		key("g", "grant exception", "As a lead, lift a block with an exception ticket, and approve", drill.Exception,
			s.askWhy("Why grant an exception?", drill.Exception)),
		reject,
		key("x", "escalate", "Leave it for someone else to approve", drill.Escalate, card.Desk.Escalate),
		key("i", "ask", "Ask the customer for information", drill.Ask, card.Desk.Ask),
		key("H", "halt", "As a lead, close the shift so that no money moves", drill.Halt, s.confirmHalt),
		{Keys: bind.Keys("enter"), Help: "Show the whole card", Do: bind.Run(s.showCard)},
	}
}

// lookingKeys show what is a key away from a card. The card's border names them.
func (s *Screen) lookingKeys() []bind.Binding {
	rows := func(title string, rows []view.Row) func() tea.Cmd {
		return bind.Run(func() { s.env.Open(dialog.Rows(s.env, title, rows)) })
	}
	chat := view.Transcript(s.card.Hold.Session)
	return []bind.Binding{
		{Keys: bind.Keys("p"), Help: "Show the customer's payments and invoices", Do: bind.Run(func() { s.page("Payments of "+s.card.Hold.Name, s.payments) })},
		{Keys: bind.Keys("t"), Help: "Read the conversation behind it", Do: rows("Chat with "+s.card.Hold.Name, chat),
			Disabled: bind.Unless(len(chat) > 0, "No conversation came with it.")},
		{Keys: bind.Keys("b"), Help: "Read the handbook: your limit, the house rules and the policy", Do: rows("Handbook", s.card.Handbook)},
		{Keys: bind.Keys("f"), Hint: "finish", Help: "End the drill here, and see its totals", Pace: bind.Last, Do: s.finish},
	}
}

func (s *Screen) page(title string, text func(width int) look.Block) {
	s.env.Open(&dialog.Pager{Env: s.env, Title: title, Text: text})
}

// dialogs are the desk's own, with the decision going to be marked.
func (s *Screen) dialogs() card.Desk {
	return card.Desk{
		Env: s.env, Card: s.card.Hold, Face: s.card.Whole(), Context: card.ContextOf(s.card.Hold, s.card.Now), NeedsReason: true,
		Decide: func(d guard.Decision) tea.Cmd { return s.answer(drill.AnswerOf(d)) },
	}
}

// askWhy takes the reason for a decision about a block, which at the desk is several steps.
func (s *Screen) askWhy(title string, d drill.Decision) func(card.Desk) {
	menu := guard.Reject
	if d.Pays() {
		menu = guard.Approve
	}
	return func(desk card.Desk) {
		desk.AskReason(title, desk.Card.Wording.Reasons(menu), func(reason guard.Reason) tea.Cmd {
			return s.answer(drill.Answer{Decision: d, Reason: reason.Code})
		})
	}
}

func (s *Screen) confirmHalt(card.Desk) {
	s.env.Open(&dialog.Confirm{
		Env: s.env, Title: "Halt all payments?", Verb: string(drill.Halt),
		Rows: []view.Row{{Label: "Then", Text: "the shift is closed, in the practice store only, and this card waits"}},
		Yes:  func() tea.Cmd { return s.answer(drill.Answer{Decision: drill.Halt}) },
	})
}
