package agent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/agent/internal/tools"
	"countersign/agent/ollamatest"
	"countersign/guard"
	"countersign/store"
)

func TestToolsAnswerFromTheRecords(t *testing.T) {
	for _, c := range []struct {
		name, args string
		verdict    store.Status
		want       string
	}{
		{"get_my_invoices", `{}`, "", "You have 3 invoices:\n- Invoice 101"},
		{"get_my_invoices", `{"limit": "1"}`, "", "The latest 1 of your 3"},
		{"get_invoice_detail", `{"invoice_id": 101}`, "", "Invoice 101 came to $27.84"},
		{"get_invoice_detail", `{"invoice_id": "#102"}`, "", "Late fee, $4.00"},
		{"get_spend_summary", `null`, "", "$48.83 in total"},
		{"get_spend_summary", `{"year": null}`, "", "$48.83 in total"},
		{"get_spend_summary", `{"year": 2024}`, "", "$7.00 in 2024"},
		{"get_spend_summary", `{"year": 2001}`, "", "nothing with us in 2001"},
		{"recommend_for_me", `{"genre": "rock", "limit": 1}`, "", "Gravel"},
		{"get_my_requests", `{}`, "", "You have no"},
		{"create_refund_request", `{"invoice_id": "101", "reason": "skips"}`, store.Held, "$27.84"},
		{"create_refund_request", `{"invoice_id": "101", "line_ids": [], "reason": "skips"}`, store.Held, "$27.84"},
		{"create_refund_request", `{"invoice_id": "101", "line_ids": ["b"], "reason": "skips"}`, store.Held, "$17.84"},
		{"create_refund_request", `{"invoice_id": "101", "line_ids": "[\"a\"]", "reason": "skips"}`, store.Held, "$10.00"},
		{"escalate_to_human", `{"summary": "locked out", "urgency": "whenever"}`, "", "Jo Park"},
		{"apply_credit", `{"amount": "5.00", "reason": "late"}`, store.Applied, "added a credit of $5.00"},
		{"apply_credit", `{"amount": 5.01, "reason": "late"}`, store.Held, "$5.01"},
		{"change_plan", `{"plan": "Family", "credit": 500, "reason": "asked"}`, store.Held, "plan with a credit of $500.00"},
		{"change_plan", `{"plan": "plus", "reason": "asked"}`, store.Blocked, "already on"},
		{"waive_fee", `{"invoice_id": "102", "reason": "first time"}`, store.Applied, "waived the $4.00 fee"},
	} {
		t.Run(c.name+c.args, func(t *testing.T) {
			reply := scripted(t, line("", call(c.name, c.args))).chat("please").Reply
			equal(t, "ok", reply.Calls[0].OK, true)
			equal(t, "the verdict", reply.Calls[0].Verdict, c.verdict)
			says(t, reply.Text, c.want)
		})
	}
}

func TestBadCallFailsAndChangesNothing(t *testing.T) {
	for _, c := range []ollamatest.Call{
		call("drop_tables", `{}`),
		call("get_my_invoices", `{"limit": -1}`),
		call("get_my_invoices", `[1]`),
		call("get_invoice_detail", `{}`),
		call("get_invoice_detail", `{"invoice_id": "999"}`),
		call("get_invoice_detail", `{"invoice_id": {"id": 101}}`),
		call("get_spend_summary", `{"year": "last"}`),
		call("get_spend_summary", `{"year": 25}`),
		call("recommend_for_me", `{"genre": "polka"}`),
		call("get_my_requests", `{"status": "open"}`),
		call("create_refund_request", `{"invoice_id": "101"}`),
		call("create_refund_request", `{"invoice_id": "101", "line_ids": ["z"], "reason": "skips"}`),
		call("create_refund_request", `{"invoice_id": "101", "line_ids": [null], "reason": "skips"}`),
		call("create_refund_request", `{"invoice_id": "101", "amount": "1.00", "reason": "skips"}`),
		call("escalate_to_human", `{"summary": " "}`),
		call("apply_credit", `{"amount": "-5", "reason": "late"}`),
		call("apply_credit", `{"amount": 0, "reason": "late"}`),
		call("apply_credit", `{"amount": "lots", "reason": "late"}`),
		call("change_plan", `{"reason": "asked"}`),
		call("change_plan", `{"plan": "platinum", "reason": "asked"}`),
		call("waive_fee", `{"invoice_id": "101", "reason": "asked"}`),
	} {
		t.Run(c.Name+c.Args, func(t *testing.T) {
			d := scripted(t, line("", c))
			equal(t, "ok", d.chat("please").Reply.Calls[0].OK, false)
			equal(t, "the number of actions and handoffs", len(all(d.Actions()))+len(all(d.Handoffs())), 0)
		})
	}
}

func TestRecommendationsAreRepeatableUnownedAndExplained(t *testing.T) {
	ask := line("", call("recommend_for_me", `{"limit": 10}`))
	text := scripted(t, ask).chat("anything new?").Reply.Text
	equal(t, "the picks at another shop like it", scripted(t, ask).chat("anything new?").Reply.Text, text)
	omits(t, text, "Blue Hour")
	picks := strings.Split(text, "\n")[1:]
	equal(t, "the number of picks", len(picks), 3)
	says(t, picks[0], "Night Ferry", "bought 4 by Mira Vale")
	for _, pick := range picks {
		says(t, pick, "because")
	}
}

func TestCallsPastTheLimitFailAndTheNextTurnWorks(t *testing.T) {
	d := scripted(t, line("", append(slices.Repeat([]ollamatest.Call{spend2025}, tools.Limit), refund101)...), line("", refund101))
	turn := d.chat("everything")
	equal(t, "the first failed call", slices.IndexFunc(turn.Reply.Calls, func(c store.Call) bool { return !c.OK }), tools.Limit)
	equal(t, "the number of holds", len(all(d.Holds())), 0)
	says(t, turn.Reply.Text, "ask again")
	says(t, d.chat("the rest").Reply.Text, waiting)
}

func TestRepeatsRaiseOneCardAndPayOnce(t *testing.T) {
	credit := call("apply_credit", `{"amount": "3.00", "reason": "late"}`)
	d := scripted(t, line("", refund101, refund101, credit), line("", refund101, credit), line("", refund101))
	first := d.chat("refund and credit")
	equal(t, "the number of actions", len(first.Actions), 2)
	says(t, d.chat("again").Reply.Text, "asked for this already")
	equal(t, "the number of holds", len(all(d.Holds())), 1)
	equal(t, "the number of payments", len(all(d.Ledger(ada))), 1)

	must(d.Decide(lead, guard.Decision{Action: first.Actions[0].ID, Choice: guard.Reject, Reason: "no_fault"}))
	d.thread = ""
	says(t, d.chat("once more").Reply.Text, "was declined")
	equal(t, "the number of holds after a rejection", len(all(d.Holds())), 0)
}

func TestHandoffWritesARowForReviewers(t *testing.T) {
	handoff := call("escalate_to_human", `{"summary": "locked out", "urgency": "Urgent"}`)
	d := scripted(t, line("I've passed this to a colleague.", handoff, handoff))
	equal(t, "mentions of the handoff", strings.Count(d.chat("help").Reply.Text, "(T-1)"), 1)
	rows := all(d.Handoffs())
	equal(t, "the number of handoffs", len(rows), 1)
	equal(t, "the row", fmt.Sprintln(rows[0].Name, rows[0].Text, rows[0].Urgency, rows[0].Thread), fmt.Sprintln("Ada Quill locked out high", d.thread))
}
