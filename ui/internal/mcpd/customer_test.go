package mcpd

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestACustomersClientReachesOnlyThatCustomer(t *testing.T) {
	s := open(t)
	own := s.customer("1")
	for name, tool := range own.tools {
		if properties, _ := tool.InputSchema.(map[string]any)["properties"].(map[string]any); properties["customer"] != nil || name == propose {
			t.Errorf("%s can name a customer", name)
		}
	}
	if said := own.call("get_my_invoices", `{}`, "1001").text; strings.Contains(said, "1002") {
		t.Errorf("another's order is in %s", said)
	}
	missing := own.fails("get_invoice_detail", `{"invoice_id": "9999"}`)
	own.fails("get_invoice_detail", `{"invoice_id": "1002"}`, missing)
	own.fails("create_refund_request", `{"invoice_id": "1002", "reason": "torn"}`, missing)
	own.fails("get_my_invoices", `{"customer": "2"}`, "no argument")

	s.customer("2").call("create_refund_request", `{"invoice_id": "1002", "reason": "torn"}`, `"id":"H-1"`)
	s.decide(guard.Decision{Action: "H-1", Choice: guard.Ask, Question: "Where?"})
	own.fails("answer_question", `{"id": "H-1", "text": "here"}`, own.fails("answer_question", `{"id": "H-9", "text": "here"}`))
	if said := own.call("get_my_requests", `{}`).text; strings.Contains(said, "H-1") {
		t.Errorf("another's request is in %s", said)
	}
}

func TestEveryWriteIsHeldOnceAndItsOutcomeIsTold(t *testing.T) {
	s := open(t)
	const small = `{"amount": "2.00", "reason": "late reply"}` // which the policy would apply in chat
	said := s.customer("1").call("apply_credit", small, `"id":"H-1"`, `"status":"held"`).text
	own := s.customer("1")
	own.call("apply_credit", small, `"id":"H-1"`)
	s.holds(1)
	if card := must(s.Gate.Card(lead, "H-1")); card.Session.Said() != "" || card.Session.Reason != "late reply" || card.TypedBy != "" {
		t.Errorf("the card should have the client's reason, and no words of the customer's: %+v", card.Session)
	}

	s.decide(guard.Decision{Action: "H-1", Choice: guard.Ask, Question: "How late?", Note: "seems shifty"})
	for range 2 {
		said += own.call("get_my_invoices", `{}`, `"questions":[{"id":"H-1","question":"How late?"}]`).text
	}
	said += own.call("answer_question", `{"id": "H-1", "text": "A week."}`).text
	s.decide(guard.Decision{Action: "H-1", Choice: guard.Approve, Amount: "1.50"})
	said += own.call("get_my_invoices", `{}`, `"notices"`, "$1.50").text
	if again := own.call("get_my_invoices", `{}`).text; strings.Contains(again, "notices") || strings.Contains(again, "questions") {
		t.Errorf("it is told again: %s", again)
	}
	for _, private := range []string{"rules", "findings", "shifty", `"lee"`} {
		if strings.Contains(said, private) {
			t.Errorf("%s is in %s", private, said)
		}
	}
	if verdict := must(s.Gate.Verify(t.Context(), guard.Verification{})); verdict.Fault != "" {
		t.Error(verdict.Fault)
	}
}

func TestTheSameCreditCanBeAskedForOnALaterDay(t *testing.T) {
	s := open(t)
	own := s.customer("1")
	own.call("apply_credit", `{"amount": "2.00", "reason": "late"}`, `"id":"H-1"`)
	s.decide(guard.Decision{Action: "H-1", Choice: guard.Approve})
	own.call("apply_credit", `{"amount": "2.00", "reason": "late"}`, `"id":"H-1"`)
	s.pass(48 * time.Hour)
	own.call("apply_credit", `{"amount": "2.00", "reason": "late"}`, `"id":"H-2"`, `"status":"held"`)
}

func TestACustomersClientCannotFloodTheDesk(t *testing.T) {
	s := open(t)
	own := s.connect("1", "", store.Rights{Orders: true, MaxHolds: 1, MaxReads: 5})
	own.call("apply_credit", `{"amount": "2.00", "reason": "late"}`, `"held"`)
	own.fails("apply_credit", `{"amount": "3.00", "reason": "late"}`, "waiting")
	for i := range 3 {
		own.call("escalate_to_human", fmt.Sprintf(`{"summary": "help %d"}`, i), `"handoff":"T-1"`)
	}
	own.fails("get_my_invoices", `{}`, "5 reads")
	s.holds(1)
}

func TestACustomersClientAsksForUnitsAndChangesAnOrder(t *testing.T) {
	s := open(t)
	own := s.customer("1")
	for range 2 {
		own.call("create_refund_request", `{"invoice_id": 1001, "line_ids": [1], "units": {"1": 1}, "reason": "chipped"}`,
			`"id":"H-1"`, `"amount_cents":1500`)
		own.call("request_replacement", `{"invoice_id": 1001, "line_ids": [2], "reason": "dented"}`, `"id":"H-2"`, `"status":"held"`)
		own.call("change_address", `{"invoice_id": 1001, "address": "2 Elm Row, Leith", "reason": "moved"}`, `"id":"H-3"`, `"status":"held"`)
	}
	s.holds(3)
	missing := own.fails("get_order_status", `{"invoice_id": 9999}`)
	own.fails("get_order_status", `{"invoice_id": 1002}`, missing)
	own.fails("cancel_order", `{"invoice_id": 1002, "reason": "late"}`, missing)
}
