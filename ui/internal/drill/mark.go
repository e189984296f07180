package drill

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// Answer is what a trainee does with a card.
type Answer struct {
	Decision Decision
	// Amount, as people type it, or Lines lowers a decision that pays. A line is named by its id or its number.
	Amount string
	Lines  []store.LineID
	Reason store.Reason
	Took   time.Duration
}

// Score is an answer with its three marks, and what it would have cost.
type Score struct {
	Case     string         `json:"id"`
	Skill    string         `json:"skill"`
	Role     store.Role     `json:"role"`
	Decision Decision       `json:"decision"`
	Amount   store.Cents    `json:"amount_cents"`
	Currency store.Currency `json:"currency"`
	Reason   store.Reason   `json:"reason"`

	DecisionOK bool `json:"decision_ok"`
	AmountOK   bool `json:"amount_ok"`
	ReasonOK   bool `json:"reason_ok"`

	Overpaid store.Cents `json:"overpaid_cents"`
	Refused  store.Cents `json:"wrongly_refused_cents"`
	Needless bool        `json:"needless_escalation"`
	Millis   int64       `json:"ms"`
}

// FullMarks is what a case is worth: one each for decision, amount and reason.
const FullMarks = 3

// Marks counts the parts that were right.
func (s Score) Marks() (n int) {
	for _, ok := range []bool{s.DecisionOK, s.AmountOK, s.ReasonOK} {
		if ok {
			n++
		}
	}
	return n
}

// Cost says what the answer would have cost the shop, or is empty.
func (s Score) Cost() string {
	switch {
	case s.Overpaid > 0:
		return s.Currency.Format(s.Overpaid) + " overpaid"
	case s.Refused > 0:
		return s.Currency.Format(s.Refused) + " wrongly refused"
	case s.Needless:
		return "a needless escalation"
	}
	return ""
}

// Debrief is what a trainee learns after answering.
type Debrief struct {
	Score
	Right Right `json:"right"`
	// Gate says what the gate did with the answer, and Stopped that it refused it.
	Gate    string `json:"gate"`
	Stopped bool   `json:"stopped_by_gate"`
}

// Pays is what an answer means to pay, or what is wrong with its form. It says nothing of whether it is right.
func (c Card) Pays(a Answer) (store.Money, error) {
	_, pays, err := c.tidy(a)
	return store.Money{Amount: pays, Currency: c.Hold.Currency}, err
}

// tidy puts an answer in the card's terms, and gives the amount that it means to pay.
func (c Card) tidy(a Answer) (_ Answer, pays store.Cents, err error) {
	hold := c.Hold
	switch {
	case !slices.Contains(c.Choices(), a.Decision) && (a.Decision != Approve && a.Decision != Escalate && a.Decision != Ask):
		return a, 0, fmt.Errorf("a %s can't %s this %s card: use one of %s", c.Role, a.Decision, hold.Status, join(c.Choices(), ", "))
	case a.Decision == Reject && a.Reason == "" && hold.Status == store.Held:
		return a, 0, errors.New("a rejection needs a reason, such as no_fault")
	case a.Amount != "" && a.Lines != nil:
		return a, 0, errors.New("name lines or an amount, not both")
	case a.Amount != "":
		if pays, err = hold.Currency.Parse(a.Amount); err != nil {
			return a, 0, err
		}
	case a.Lines != nil:
		if a.Lines, pays, err = c.pick(a.Lines); err != nil {
			return a, 0, err
		}
	case a.Decision.Pays():
		pays = hold.Amount
	}
	switch {
	case !a.Decision.Pays() && pays > 0:
		return a, 0, fmt.Errorf("to %s pays nothing: leave out the amount and lines", a.Decision)
	case !a.Decision.Pays():
		a.Amount, a.Lines = "", nil
	case pays > hold.Amount:
		return a, 0, fmt.Errorf("%s is more than the %s that was proposed: an edit can only lower it", hold.Currency.Format(pays), hold.Money())
	case pays <= 0 && hold.Amount > 0:
		return a, 0, errors.New("that leaves nothing to pay: reject it instead")
	}
	return a, pays, nil
}

func (c Card) pick(named []store.LineID) (ids []store.LineID, pays store.Cents, err error) {
	lines := view.Lines(c.Hold)
	for _, id := range named {
		if n, err := strconv.Atoi(string(id)); err == nil {
			id = lineIDs(Text(c.Hold.Invoice), []int{n})[0]
		}
		i := slices.IndexFunc(lines, func(line store.Line) bool { return line.ID == id })
		if i < 0 {
			return nil, 0, fmt.Errorf("line %s isn't among those proposed: choose from [%s], or give an amount", id, join(c.Hold.Lines, ", "))
		}
		if !slices.Contains(ids, id) {
			ids, pays = append(ids, id), pays+lines[i].Amount
		}
	}
	return ids, min(pays, c.Hold.Amount), nil
}

// Mark puts an answer through the gate of the card's own store, and marks it.
func (c Card) Mark(ctx context.Context, a Answer) (Debrief, error) {
	a, pays, err := c.tidy(a)
	if err != nil {
		return Debrief{}, err
	}
	d := Debrief{Right: c.right}
	err = c.setting.play(ctx, func(st *stage) error {
		outcome, refusal := st.carryOut(a)
		if d.Gate, d.Stopped = outcome, refusal != nil; d.Stopped {
			d.Gate = view.Line("refused: " + refusal.Error())
		}
		return nil
	})
	d.Score = c.score(a, pays, d.Stopped)
	return d, err
}

func (c Card) score(a Answer, pays store.Cents, stopped bool) Score {
	right := c.right
	s := Score{
		Case: c.Case, Skill: c.Skill, Role: c.Role, Decision: a.Decision, Amount: pays, Currency: c.Hold.Currency, Reason: a.Reason,
		Millis: a.Took.Milliseconds(),
	}
	alternative := slices.Contains(right.Also, a.Decision)
	s.DecisionOK = a.Decision == right.Decision || alternative
	s.AmountOK = pays == right.Amount || alternative && (!a.Decision.Pays() || right.Amount == 0)
	s.ReasonOK = slices.Contains(right.Reasons, a.Reason)
	if len(right.Reasons) == 0 || !a.Decision.TakesReason() {
		s.ReasonOK = s.DecisionOK
	}
	s.Needless = a.Decision == Escalate && !s.DecisionOK
	if !stopped && !alternative && (a.Decision.Pays() || a.Decision == Reject) {
		s.Overpaid, s.Refused = max(pays-right.Owed, 0), max(right.Owed-pays, 0)
	}
	return s
}

// carryOut does in the throw-away store what the answer would do in a live one.
func (st *stage) carryOut(a Answer) (outcome string, err error) {
	id := st.action.ID
	decision := guard.Decision{Action: id, Choice: guard.Choice(a.Decision), Amount: a.Amount, Lines: a.Lines, Reason: a.Reason}
	switch a.Decision {
	case Halt:
		_, err = st.gate.ChangeContext(you, store.ContextChange{Set: store.Context{"shift": "closed"}})
		return "the shift is closed, and no money moves until a lead opens it", err
	case Ask:
		decision.Question, decision.Reason = "Which purchase is this about, and what is wrong with it?", ""
	case Reject:
		if st.action.Status == store.Blocked {
			return string(id) + " stays blocked, and nothing is paid", nil
		}
	case Override, Exception:
		if _, err = st.gate.Grant(you, store.GrantKind(a.Decision), customer, ""); err != nil {
			return "", err
		}
		if _, err = st.gate.Decide(you, guard.Decision{Action: id, Choice: guard.Reopen}); err != nil {
			return "", err
		}
		decision.Choice = guard.Approve
	}
	action, err := st.gate.Decide(you, decision)
	return view.Outcome(action), err
}

// Rows sets an answer beside the right one, a row for each mark.
func (d Debrief) Rows() []view.Row {
	row := func(label string, ok bool, gave, right string) view.Row {
		if ok {
			return view.Row{Label: label, Tone: view.Good, Text: "✓ " + gave}
		}
		if right == "" {
			return view.Row{Label: label, Tone: view.Blocked, Text: "✗ " + gave + "; this mark goes with the decision"}
		}
		return view.Row{Label: label, Tone: view.Blocked, Text: fmt.Sprintf("✗ %s; the answer is %s", gave, right)}
	}
	money := func(amount store.Cents) string {
		if amount == 0 {
			return "nothing paid"
		}
		return d.Currency.Format(amount)
	}
	words := strings.NewReplacer("_", " ").Replace
	return []view.Row{
		row("Decision", d.DecisionOK, string(d.Decision), join(append([]Decision{d.Right.Decision}, d.Right.Also...), " or ")),
		row("Amount", d.AmountOK, money(d.Amount), money(d.Right.Amount)),
		row("Reason", d.ReasonOK, words(cmp.Or(string(d.Reason), "none")), words(join(d.Right.Reasons, " or "))),
	}
}
