package hooks

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/policy"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// WebhookEvent is something that happened, as a webhook is told it. It has ids, kinds and amounts, and no free text.
type WebhookEvent struct {
	// ID is the same at every attempt, and no other event of any store has it.
	ID   string
	Type store.WebhookType
	At   time.Time
	// Record is the trail record that it comes from. For an overdue hold, that is the proposal.
	Record   int64
	Customer store.CustomerID

	// An event is about an action, as it stood then, or else a handoff or a dispute.
	Action  store.ActionID
	Status  store.Status
	Terms   store.Terms
	Asked   store.Cents
	Agent   store.Name
	Rules   []store.RuleID
	DueAt   time.Time
	Handoff *store.Handoff
	Dispute *store.Dispute
}

const actionOverdue store.WebhookType = "action.overdue"

// announced has the records that webhooks hear of, each with its type and the status in which it leaves an action.
var announced = map[store.Event]struct {
	as     store.WebhookType
	status store.Status
}{
	store.EventApproved:      {"action.applied", store.Applied},
	store.EventRejected:      {"action.rejected", store.Rejected},
	store.EventVoided:        {"action.rejected", store.Rejected},
	store.EventExpired:       {"action.expired", store.Expired},
	store.EventSuspended:     {"action.blocked", store.Blocked},
	store.EventEscalated:     {"action.escalated", store.Held},
	store.EventVoted:         {"action.voted", store.Held},
	store.EventAsked:         {"action.asked", store.Held},
	store.EventAnswered:      {"action.answered", store.Held},
	store.EventAwaiting:      {"action.awaiting_return", store.Held},
	store.EventSettled:       {"payout.settled", store.Applied},
	store.EventPayoutFailed:  {"payout.failed", store.Applied},
	store.EventPayoutUnknown: {"payout.unknown", store.Applied},
	store.EventPayoutStopped: {"payout.stopped", store.Applied},
	store.EventHandedOff:     {as: "handoff.opened"},
	store.EventHandoffClosed: {as: "handoff.closed"},
	store.EventDisputeOpened: {as: "dispute.opened"},
	store.EventDisputeClosed: {as: "dispute.closed"},
}

// verdictType is the type of a record in which the gate gave a verdict on a new or reopened proposal.
func verdictType(verdict store.Status) store.WebhookType {
	return store.WebhookType("action." + verdict)
}

// Types lists the types of event.
func Types() []string {
	types := []string{string(actionOverdue), string(verdictType(store.Held))}
	for known := range maps.Values(announced) {
		types = append(types, string(known.as))
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func typesNamed(names []string) (types []store.WebhookType, err error) {
	known := Types()
	for _, name := range names {
		family, wild := strings.CutSuffix(clean.Lower(name), "*")
		before := len(types)
		for _, candidate := range known {
			if candidate == clean.Lower(name) || wild && strings.HasPrefix(candidate, family) {
				types = append(types, store.WebhookType(candidate))
			}
		}
		if len(types) == before {
			return nil, errors.New(policy.Unknown("event", clean.Text(name), known))
		}
	}
	slices.Sort(types)
	return slices.Compact(types), nil
}

// eventOf is what webhooks are told of a record, if anything.
func eventOf(tx *store.Tx, r store.Record) (WebhookEvent, bool) {
	known, ok := announced[r.Type]
	if (r.Type == store.EventProposed || r.Type == store.EventReopened) && r.Ruling != nil {
		known.as, known.status, ok = verdictType(r.Ruling.Verdict), r.Ruling.Verdict, true
	}
	if !ok {
		return WebhookEvent{}, false
	}
	e := WebhookEvent{
		ID: eventID(tx, r.N, ""), Type: known.as, At: r.At, Record: r.N, Customer: r.Customer,
		Handoff: r.Handoff, Dispute: r.Dispute,
	}
	a, ok := store.Actions.Get(tx, r.Action)
	if !ok {
		return e, true
	}
	// The action may have moved on since the record, and a retry must say what the first attempt did.
	e.Action, e.Status, e.Terms, e.Asked, e.Agent = a.ID, known.status, a.Asked, a.Asked.Amount, a.Agent
	if r.Terms != nil {
		e.Terms = *r.Terms
	} else if a.AppliedIn > 0 && r.N > a.AppliedIn {
		e.Terms = a.Terms
	}
	if r.Ruling != nil {
		e.Rules = ruleIDs(r.Ruling.Findings)
	}
	if e.Type == verdictType(store.Held) {
		e.DueAt = r.Ruling.DueAt
	}
	return e, true
}

func overdueEvent(tx *store.Tx, a store.Action) WebhookEvent {
	// A pause moves the due time, and must not make a second event of the same lateness.
	id := eventID(tx, a.ProposedIn, a.DueAt.Add(-a.Paused).Format(time.RFC3339))
	return WebhookEvent{
		ID: id, Type: actionOverdue, At: a.DueAt, Record: a.ProposedIn, Customer: a.Customer, Action: a.ID, Status: a.Status,
		Terms: a.Terms, Asked: a.Asked.Amount, Agent: a.Agent, Rules: ruleIDs(a.Findings), DueAt: a.DueAt,
	}
}

// eventID rests on the record's hash, since after a restore another record can have the same number.
func eventID(tx *store.Tx, record int64, occasion string) string {
	sum := sha256.Sum256(fmt.Append(nil, trail.Leaf(tx, record), occasion))
	return fmt.Sprintf("msg_%x", sum[:16])
}

func ruleIDs(findings []store.Finding) (rules []store.RuleID) {
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	return rules
}
