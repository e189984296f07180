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

// Right is a case's answer for one role, policy and seed, with its debrief.
type Right struct {
	Decision Decision   `json:"decision"`
	Also     []Decision `json:"also,omitempty"`
	// Amount is what the right decision pays. Owed is what the customer is due, whoever may approve it.
	Amount store.Cents `json:"amount_cents"`
	Owed   store.Cents `json:"owed_cents"`
	// Units is how many of each proposed line are due, where the answer turns on that.
	Units   map[store.LineID]int `json:"units,omitempty"`
	Reasons []store.Reason       `json:"reasons"`
	Why     string               `json:"why"`
	Facts   []Fact               `json:"facts"`
}

// Fact is something that mattered, and where it showed.
type Fact struct {
	Where string `json:"where"`
	Text  string `json:"text"`
}

func (st *stage) right(ctx context.Context, hold guard.Card) (Right, error) {
	key := st.Answer
	right := Right{Decision: key.Decision, Also: key.Also, Reasons: append([]store.Reason{}, key.Reasons...), Facts: []Fact{}}
	if key.Decision.Pays() {
		asked := worth(hold)
		right.Owed = cmp.Or(st.prices.of(key.Amount), asked)
		if invoice, ok := st.invoice(st.Proposal.Invoice); ok && key.named() {
			right.Owed = min(st.prices.sum(invoice, key.Part), asked)
		}
		right.Owed -= st.prices.of(key.Less)
		if right.Amount = right.Owed; right.Owed > asked || right.Owed <= 0 && asked > 0 {
			return right, Unfit{st.ID, fmt.Sprintf("its answer pays %s of the %s proposed", hold.Currency.Format(right.Owed), hold.Currency.Format(asked))}
		}
		if key.Less == "" && (key.Units != nil || key.named() && hold.Is(store.Replacement)) {
			right.Units = st.unitsDue(hold)
		}
	}
	amounts := strings.NewReplacer("{proposed}", hold.Currency.Format(worth(hold)), "{owed}", hold.Currency.Format(right.Owed))
	fill := func(text string) string { return view.Line(st.prices.fill(amounts.Replace(text))) }
	right.Why = fill(key.Why)
	for _, fact := range key.Facts {
		label, text := labelled(fact)
		where, _ := place(label) // the linter has passed it
		right.Facts = append(right.Facts, Fact{where, fill(text)})
	}
	if !key.Decision.approves() || st.role == store.RoleLead {
		return right, nil
	}
	return st.withinAuthority(ctx, hold, right)
}

// unitsDue is the answer's part as an edit: a count for every line that was proposed, or nil if none was.
func (st *stage) unitsDue(hold guard.Card) (due map[store.LineID]int) {
	lines, units := st.Answer.lineIDs(st.Proposal.Invoice), st.Answer.unitsByID(st.Proposal.Invoice)
	for _, portion := range view.Portions(hold) {
		if due == nil {
			due = map[store.LineID]int{}
		}
		if due[portion.ID] = 0; slices.Contains(lines, portion.ID) {
			due[portion.ID] = cmp.Or(units[portion.ID], portion.Count)
		}
	}
	return due
}

// withinAuthority turns an approval that the role may not give into an escalation. The gate is what knows.
func (st *stage) withinAuthority(ctx context.Context, hold guard.Card, right Right) (Right, error) {
	weighed, barred := right.Owed, hold.Barred != nil
	if st.Answer.Split {
		for _, action := range st.earlier {
			weighed += action.Amount
		}
	}
	if weighed > worth(hold) || weighed < worth(hold) && barred {
		var err error
		if barred, err = st.barredAt(ctx, weighed); err != nil {
			return right, err
		}
	}
	if !barred {
		return right, nil
	}
	right.Decision, right.Amount = Escalate, 0
	right.Also = slices.DeleteFunc(slices.Clone(right.Also), Decision.Pays)
	right.Why += fmt.Sprintf(" %s is more than a %s may approve, so it goes up to someone who may.", hold.Currency.Format(weighed), st.role)
	right.Facts = append(right.Facts, Fact{"Handbook", fmt.Sprintf("your limit as a %s", st.role)})
	return right, nil
}

// barredAt plays a plain refund of this amount, to see whether the role could approve it.
func (s setting) barredAt(ctx context.Context, amount store.Cents) (barred bool, err error) {
	s.Case = Case{
		ID: s.ID, Currency: s.Currency, Customer: Customer{Name: s.Customer.Name},
		Invoices: []Invoice{{ID: "1", Extra: Text(s.currency().Plain(amount))}}, Proposal: Request{Invoice: "1"},
	}
	s.prices.perMille = 1000 // the seed has moved the amount already
	err = s.play(ctx, func(st *stage) error {
		hold, err := st.gate.Card(you, st.action.ID)
		barred = hold.Barred != nil
		return err
	})
	return barred, err
}
