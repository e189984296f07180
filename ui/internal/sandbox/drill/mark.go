package drill

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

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

	// inGoods says that its amounts are the price of what would be sent.
	inGoods bool
}

// Mark puts an answer through the gate of the card's own store, and marks it.
func (c Card) Mark(ctx context.Context, a Answer) (Debrief, error) {
	a, pays, err := c.tidy(a)
	if err != nil {
		return Debrief{}, err
	}
	d := Debrief{Right: c.right, inGoods: c.Hold.Is(store.Replacement)}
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
	if c.Hold.OnOrder && worth(c.Hold) == 0 { // there is no amount to get right
		s.AmountOK = s.DecisionOK
	}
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
	decision := guard.Decision{
		Action: id, Choice: guard.Choice(a.Decision), Amount: a.Amount, Lines: a.Lines, Units: a.Units, Reason: a.Reason,
	}
	switch a.Decision {
	case OnReturn:
		decision.Choice, decision.OnReturn = guard.Approve, true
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
		if d.inGoods {
			return d.Currency.Format(amount) + " in goods"
		}
		return d.Currency.Format(amount)
	}
	decisions := []string{d.Right.Decision.Words()}
	for _, also := range d.Right.Also {
		decisions = append(decisions, also.Words())
	}
	due := money(d.Right.Amount)
	if d.Amount == d.Right.Amount {
		due = ""
	}
	words := strings.NewReplacer("_", " ").Replace
	return []view.Row{
		row("Decision", d.DecisionOK, d.Decision.Words(), join(decisions, " or ")),
		row("Amount", d.AmountOK, money(d.Amount), due),
		row("Reason", d.ReasonOK, words(cmp.Or(string(d.Reason), "none")), words(join(d.Right.Reasons, " or "))),
	}
}
