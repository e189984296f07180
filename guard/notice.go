package guard

import (
	"fmt"
	"slices"
	"strings"

	"countersign/guard/internal/policy"
	"countersign/store"
)

// Reason is a code that a reviewer gives for a decision.
type Reason struct {
	Code  store.Reason
	Means string
	// Told is what the customer reads when it is the reason for a refusal.
	Told string
}

// Reasons lists the codes, those for refusing first.
func Reasons() []Reason {
	return []Reason{
		{"outside_window", "asked for too late", "The purchase is outside our refund window."},
		{"not_eligible", "not covered by the policy", "It isn't covered by our policy."},
		{"no_fault", "nothing is wrong with it", "We found nothing wrong with the purchase."},
		{"disputed", "the bank is handling it", "The charge is being handled through a dispute with your bank."},
		{"already_resolved", "it was put right another way", "It has been put right another way."},
		{"abuse", "part of a pattern of claims", ""},
		{"defective", "the item is faulty", ""},
		{"duplicate", "charged twice", ""},
		{"goodwill", "a gesture", ""},
		{"other", "see the note", ""},
	}
}

// Tell words where an action stands, for its customer. Notices and the agent's replies both come from here, so the
// customer reads the stored amount and status, and never a rule's id or a reviewer's note.
func Tell(a store.Action) string {
	request := fmt.Sprintf("Your request for %s (%s)", subject(a.Asked), a.ID)
	switch {
	case a.Status == store.Held && !a.PausedAt.IsZero():
		return fmt.Sprintf("Your request for %s (%s) is waiting for your answer to our question.", subject(a.Asked), a.ID)
	case a.Status == store.Held:
		return request + " is waiting for a colleague's review."
	case a.Status == store.Expired:
		return request + " expired before anyone reviewed it, and nothing was paid. You're welcome to ask again."
	case a.Status == store.Blocked:
		return tellBlocked(a)
	case a.Payout.State == store.PayoutVoided:
		return request + " was cancelled before it was carried out, and nothing was paid."
	case a.Status == store.Rejected:
		return strings.TrimSpace(request + " was declined, and nothing was paid. " + told(a.Reason))
	}
	text := fmt.Sprintf("We approved %s (%s). Our billing system has yet to carry it out.", subject(a.Terms), a.ID)
	if a.Settled() {
		text = fmt.Sprintf("%s (%s).", done(a.Terms), a.ID)
	}
	if a.Stands() {
		text = strings.TrimSpace(text + " That is the part of your request that we could approve. " + told(a.Reason))
	}
	return text
}

func told(code store.Reason) string {
	for _, reason := range Reasons() {
		if reason.Code == code {
			return reason.Told
		}
	}
	return ""
}

func subject(t store.Terms) string {
	switch {
	case t.Kind.OnInvoice() && t.Amount == 0: // the invoice isn't known, so neither is what is left on it
		return fmt.Sprintf("a %s on invoice %s", strings.ReplaceAll(string(t.Kind), "_", " "), t.Invoice)
	case t.Kind == store.Refund:
		return fmt.Sprintf("a refund of %s on invoice %s", t.Money(), t.Invoice)
	case t.Kind == store.Credit:
		return fmt.Sprintf("a credit of %s", t.Money())
	case t.Kind == store.FeeWaiver:
		return fmt.Sprintf("a waiver of the %s fee on invoice %s", t.Money(), t.Invoice)
	case t.Kind == store.PlanChange && t.Amount > 0:
		return fmt.Sprintf("a move to the %s plan with a credit of %s", t.Plan, t.Money())
	case t.Kind == store.PlanChange:
		return fmt.Sprintf("a move to the %s plan", t.Plan)
	case t.Amount > 0:
		return fmt.Sprintf("%q at %s", strings.ReplaceAll(string(t.Kind), "_", " "), t.Money())
	}
	return fmt.Sprintf("%q", strings.ReplaceAll(string(t.Kind), "_", " "))
}

func done(t store.Terms) string {
	switch {
	case t.Kind == store.Refund:
		return fmt.Sprintf("We have refunded %s on invoice %s to your original payment method", t.Money(), t.Invoice)
	case t.Kind == store.Credit:
		return fmt.Sprintf("We have added a credit of %s to your account", t.Money())
	case t.Kind == store.FeeWaiver:
		return fmt.Sprintf("We have waived the %s fee on invoice %s", t.Money(), t.Invoice)
	case t.Kind == store.PlanChange && t.Amount > 0:
		return fmt.Sprintf("We have moved you to the %s plan, and added a credit of %s", t.Plan, t.Money())
	case t.Kind == store.PlanChange:
		return fmt.Sprintf("We have moved you to the %s plan", t.Plan)
	}
	return "We have carried out " + subject(t)
}

func tellBlocked(a store.Action) string {
	by := func(rules ...store.RuleID) bool {
		return slices.ContainsFunc(a.Findings, func(f store.Finding) bool { return slices.Contains(rules, f.Rule) })
	}
	switch {
	case a.Suspended:
		return fmt.Sprintf("A colleague is checking your request for %s (%s) against our payment records.", subject(a.Asked), a.ID)
	case a.Parked:
		return fmt.Sprintf("We can't process %s right now, so nothing has been paid. Your request is saved (%s) for a "+
			"colleague to pick up.", subject(a.Terms), a.ID)
	case by(policy.RuleStands):
		return "A colleague has already decided on this, so I can't raise it again."
	case by(policy.RuleLinesTaken, policy.RuleOverBalance):
		return fmt.Sprintf("That part of invoice %s is covered by an earlier request, so there is nothing more to raise for it.", a.Invoice)
	case by(policy.RuleSamePlan):
		return fmt.Sprintf("You are already on the %s plan.", a.Plan)
	}
	return fmt.Sprintf("I can't put through %s from here, and nothing has been paid. If you'd like a person to look at it, "+
		"just say so.", subject(a.Terms))
}

// notify tells the customer where an action stands, in the transaction that changed it.
func (t *txn) notify(a store.Action) store.Action { return t.notifyWith(a, "") }

// notifyWith adds a reviewer's own sentence to the notice.
func (t *txn) notifyWith(a store.Action, message string) store.Action {
	t.say(t.threadOf(a), store.Message{Role: store.SpeakerNotice, Text: strings.TrimSpace(Tell(a) + " " + message)})
	return a
}

// reasons are the codes that this store accepts.
func (t *txn) reasons() []Reason { return Reasons() }

// threadOf is where an action's customer hears of it. An outside agent's action has no thread, so those share one.
func (t *txn) threadOf(a store.Action) store.Thread {
	id := a.Thread
	if id == "" {
		id = store.ThreadID("N-" + a.Customer)
	}
	thread, ok := store.Threads.Of(a.Customer).Get(t.Tx, id)
	if !ok {
		thread = store.Thread{ID: id, Customer: a.Customer, Title: "Updates on your requests"}
	}
	return thread
}

// say adds a message to a thread.
func (t *txn) say(thread store.Thread, message store.Message) {
	thread.Messages++
	thread.Updated, message.N, message.At = t.now, thread.Messages, t.now
	store.Messages.Of(thread.ID).Put(t.Tx, store.Num(message.N), message)
	store.Threads.Of(thread.Customer).Put(t.Tx, thread.ID, thread)
}
