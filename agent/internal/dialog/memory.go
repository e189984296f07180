package dialog

import (
	"cmp"
	"encoding/json"

	"countersign/agent/internal/resolve"
	"countersign/store"
)

// memory is where a conversation stands. It is kept with the thread, so a question survives a restart.
type memory struct {
	// Topic is the intent last served.
	Topic string `json:"topic,omitempty"`
	// Focus is the purchase last spoken of. Fresh says that the last turn was about it, so "it" is safe to act on.
	Focus resolve.Pick `json:"focus,omitzero"`
	Fresh bool         `json:"fresh,omitempty"`
	// Listed is what the last reply listed.
	Listed []resolve.Pick `json:"offered,omitempty"`
	// Pending is the question that the last reply ended with. Waiting are other requests that need one.
	Pending *question `json:"pending,omitempty"`
	Waiting []task    `json:"waiting,omitempty"`
	// Year is the one last spoken of, and Figure what was last worked out from the orders.
	Year   int    `json:"year,omitempty"`
	Figure figure `json:"figure,omitzero"`
	// Genre and Shown are those of the last recommendation, and Plan is the plan last asked about.
	Genre string       `json:"genre,omitempty"`
	Shown int          `json:"shown,omitempty"`
	Plan  store.PlanID `json:"plan,omitempty"`
	// Raised says that the last turn put a request to the gate, or spoke of one. HandedOff is the same for a handoff.
	Raised    bool            `json:"raised,omitempty"`
	HandedOff store.HandoffID `json:"handed_off,omitempty"`
}

// expected names the rows that the thread makes likelier, or the state of the order that the message names.
func (d *dialog) expected() (names []string) {
	m, picks := d.before, d.records.Purchase(d.words, resolve.Thread{}).Picks
	if len(picks) == 1 && d.order(picks[0].Invoice).Fulfilment == store.Unfulfilled {
		names = append(names, "cancellation", "address_change", "order_status")
	}
	if m.Topic != "" || m.Pending != nil {
		names = append(names, "follow_up")
	}
	if m.Raised || m.HandedOff != "" {
		names = append(names, "refund_status")
	} else if m.Topic != "" {
		names = append(names, m.Topic)
	}
	if m.Pending != nil {
		for _, o := range m.Pending.Options {
			names = append(names, o.Row)
		}
	}
	return names
}

// The first release's names for what is still in the table.
var formerNames = map[string]string{
	"invoices": "orders", "invoice_detail": "orders", "refund_request": "refund", "credit_request": "credit",
	"unrecognised_charge": "unknown_charge", "item_problem": "problem", "concession": "discount", "account_matter": "account_change",
}

// formerQuestion is a question as the first release kept it.
type formerQuestion struct {
	About, Need, Because, Said string
	Picks, Offered             []resolve.Pick
	Plan                       store.PlanID
	Amount                     store.Cents `json:"amount_cents"`
	Options                    []string
}

func recall(note []byte) memory {
	var m struct {
		memory
		Former *formerQuestion `json:"question"`
	}
	_ = json.Unmarshal(note, &m) // a new thread has no note
	if m.Topic = renamed(m.Topic); m.Former != nil {
		m.Pending = m.Former.upgrade()
	}
	return m.memory
}

func renamed(name string) string { return cmp.Or(formerNames[name], name) }

func (f formerQuestion) upgrade() *question {
	t := task{Intent: renamed(f.About), Said: f.Said, Picks: f.Picks, Plan: f.Plan, Amount: f.Amount, Confidence: 1}
	switch t.Faulty = f.Because == "item_problem"; t.Intent {
	case "problem":
		t.Intent, t.Faulty, t.Unsure = "refund", true, true
	case "complaint":
		t.Intent = "handoff"
	}
	q := &question{About: store.AboutText, Task: t}
	switch f.Need {
	case "consent":
		q.About, q.Task.Text = store.AboutConfirm, f.Said
	case "purchase":
		q.About = store.AboutOrder
		for _, pick := range f.Offered {
			q.Options = append(q.Options, option{Pick: pick})
		}
	case "choice":
		q.About = store.AboutIntent
		for _, name := range f.Options {
			q.Options = append(q.Options, option{Row: renamed(name)})
		}
	}
	return q
}
