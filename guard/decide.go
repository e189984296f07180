package guard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/guard/internal/clean"
	"countersign/guard/internal/trail"
	"countersign/store"
)

// Choice is what a reviewer does with an action. The zero value is none, and is refused.
type Choice string

// The choices. An edit is an approval with lower terms.
const (
	Approve  Choice = "approve"
	Reject   Choice = "reject"
	Escalate Choice = "escalate"
	Reopen   Choice = "reopen"
	// Ask puts the Question to the customer, and pauses the hold's clock until they answer.
	Ask Choice = "ask"
	// Claim shows others that the card is taken, until it lapses or is released. It stops nobody from deciding.
	Claim   Choice = "claim"
	Release Choice = "release"
	// Annotate only adds the Note, whatever the action's status.
	Annotate Choice = "note"
	// Receive says that the goods have come back, and carries out what was approved on their return. It can be edited.
	Receive Choice = "receive"
)

// Decision is a reviewer's choice about one action.
type Decision struct {
	Action store.ActionID
	// Version is the one that the reviewer saw. If it is set and the action has changed, the decision is refused.
	Version int
	// Epoch is that of the [Overview] that they saw it under. If it is set and the store has since been rebuilt or restored,
	// the id may be another action's, and the decision is refused.
	Epoch  string
	Choice Choice
	// Amount, as people type it, or Lines lowers an approval.
	Amount string
	Lines  []store.LineID
	// Units lowers how many units of a line are taken. Zero leaves the line out.
	Units map[store.LineID]int
	// OnReturn approves it now, and leaves it held until the choice Receive.
	OnReturn bool
	// Message is the reviewer's own sentence, which the customer reads after the notice.
	Message string
	// Reason is one of [Reasons]. A rejection needs one.
	Reason store.Reason
	// Note is for other reviewers. The customer never sees it.
	Note string
	// Question is what the customer reads, for Ask.
	Question string
}

// epoch changes when the store is rebuilt, or restored to an earlier state. The first policy's seal is salted, so no two
// stores share it.
func epoch(tx *store.Tx) string {
	setup, _ := store.Settings.Get(tx, store.SetupKey)
	return fmt.Sprint(trail.Leaf(tx, trail.Founding), setup.LossIn)
}

// Decide carries out a reviewer's decision in one transaction, with no model, and returns the action as it then is. An
// approval that needs a second approver leaves it held.
//
// A refusal is [ErrInvalid], [ErrNotFound], [ErrNotAllowed], [ErrConflict], [ErrRebuilt] or [ErrRechecked].
func (g *Gate) Decide(by store.Name, d Decision) (a store.Action, err error) {
	if d, err = d.checked(); err != nil {
		return a, marked{err, ErrInvalid}
	}
	var refusal error
	err = g.writeAs(by, staff("decide it"), func(t *txn) error {
		t.prefetch(3, func(t *txn) { _, _ = t.card(by, d.Action) })
		if a, err = t.decide(d); errors.Is(err, ErrRechecked) {
			refusal, err = err, nil // the recheck is a result, and is committed
		}
		return err
	})
	if err != nil {
		return store.Action{}, err
	}
	return a, refusal
}

func (t *txn) decide(d Decision) (store.Action, error) {
	if d.Epoch != "" && d.Epoch != epoch(t.Tx) {
		return store.Action{}, ErrRebuilt
	}
	if err := t.checkReason(d); err != nil {
		return store.Action{}, marked{err, ErrInvalid}
	}
	a, err := t.action(d.Action)
	switch {
	case err != nil:
		return a, err
	case d.Choice != Reopen && d.Choice != Annotate && a.Status != store.Held:
		return a, marked{alreadyDecided(a), ErrConflict}
	case d.Version != 0 && d.Version != a.Version:
		return a, errorf(ErrConflict, "%s has changed since you saw it (version %d, now %d): look at its card again",
			a.ID, d.Version, a.Version)
	}
	record := store.Record{Reason: d.Reason, Text: trail.SealNote(t.Tx, a.Customer, d.Note)}
	switch d.Choice {
	case Approve, Receive:
		return t.approve(a, d, record)
	case Reject:
		return t.notifyWith(t.advance(a, store.EventRejected, record), d.Message), nil
	case Escalate:
		return t.advance(a, store.EventEscalated, record), nil
	case Reopen:
		return t.reopen(a, record)
	case Ask:
		return t.ask(a, d.Question, record)
	case Annotate:
		return t.advance(a, store.EventNoted, record), nil
	}
	return t.claim(a, d.Choice, record)
}

func (d Decision) checked() (_ Decision, err error) {
	d.Reason = store.Reason(strings.NewReplacer("-", "_", " ", "_").Replace(clean.Lower(string(d.Reason))))
	approves, edits := d.Choice == Approve || d.Choice == Receive, d.Lines != nil || d.Units != nil
	switch {
	case !slices.Contains([]Choice{Approve, Reject, Escalate, Reopen, Ask, Claim, Release, Annotate, Receive}, d.Choice):
		return d, errors.New("the decision has no choice: approve, reject, escalate or reopen")
	case !approves && (d.Amount != "" || edits):
		return d, errors.New("only an approval can be edited: leave out the amount and lines")
	case d.OnReturn && d.Choice != Approve:
		return d, errors.New("only an approval can wait for a return")
	case !approves && d.Choice != Reject && strings.TrimSpace(d.Message) != "":
		return d, errors.New("a message goes with the notice of an approval or a rejection: ask the customer instead")
	case (d.Choice == Ask) != (strings.TrimSpace(d.Question) != ""):
		return d, errors.New("asking the customer takes a question, and no other choice does")
	case d.Choice == Annotate && strings.TrimSpace(d.Note) == "":
		return d, errors.New("the note is empty: write something")
	case d.Amount != "" && edits:
		return d, errors.New("an edit names lines or an amount, not both")
	}
	if d.Message, err = checkText("message", d.Message); err != nil {
		return d, err
	}
	if d.Note, err = checkText("note", d.Note); err != nil {
		return d, err
	}
	d.Question, err = checkText("question", d.Question)
	return d, err
}

func alreadyDecided(a store.Action) error {
	at := a.DecidedAt.Format(time.DateTime) + " UTC"
	switch {
	case a.Status == store.Expired:
		return fmt.Errorf("%s expired unpaid at %s: reopen it first", a.ID, at)
	case a.Suspended:
		return fmt.Errorf("%s was open in a backup that was restored, and may since have been paid: "+
			"look in your billing system, then have a lead reopen it", a.ID)
	case a.Status == store.Blocked:
		return fmt.Errorf("%s was blocked by the gate and is not in the queue: a lead can reopen it once the block is lifted", a.ID)
	case a.DecidedBy == "":
		return fmt.Errorf("%s was already applied by the gate at %s: there is nothing to decide", a.ID, at)
	case a.Status == store.Applied:
		return fmt.Errorf("%s was already approved by %s at %s, for %s: there is nothing to decide", a.ID, a.DecidedBy, at, a.Money())
	}
	return fmt.Errorf("%s was already rejected by %s at %s: reopen it first", a.ID, a.DecidedBy, at)
}
