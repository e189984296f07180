package guard_test

import (
	"strings"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestATurnThatNeverFinishesStoresNothing(t *testing.T) {
	d := newDesk(t)
	session := must(d.Play(lead, ada))
	refused(t, errOf(session.Begin("", " \n")), "empty")
	refused(t, errOf(session.Begin("", strings.Repeat("é", guard.MaxMessage+1))), "shorten it")
	equal(t, "having acted", must(session.Begin("", "Hello?")).Acted(), false)
	equal(t, "threads", len(must(session.Threads())), 0)
}

func TestTheCustomerIsToldThoughTheTurnDiedAfterProposing(t *testing.T) {
	d := newDesk(t)
	turn := d.turn(ada, "", "Refund 101, please.")
	a := must(turn.Propose(t.Context(), refund(ada, "101"))).Action
	d.restart()
	d.approve(a)
	history := d.turn(ada, turn.Thread, "Any news?").History
	equal(t, "messages", len(history), 2)
	says(t, history[1].Text, "We have refunded $45.00")
}

func TestANoticeThatArrivesDuringATurnIsKept(t *testing.T) {
	d := newDesk(t)
	turn := d.turn(ada, "", "Refund 101, please.")
	d.approve(must(turn.Propose(t.Context(), refund(ada, "101"))).Action)
	turn.Called(store.Call{Name: "get_my_requests", OK: true})
	turn.Memory = []byte(`{"invoice":101}`)
	must(turn.Finish(guard.Reply{Text: "Anything else?"}))

	d.restart()
	next := d.turn(ada, "c1", "No.")
	var roles []string
	for _, message := range next.History {
		roles = append(roles, string(message.Role))
	}
	equal(t, "the thread", strings.Join(roles, " "), "customer notice agent")
	equal(t, "the call's arguments", string(next.History[2].Calls[0].Args), "{}")
	equal(t, "the memory", string(next.Memory), `{"invoice":101}`)
}

func TestAHandoffReachesReviewersOnce(t *testing.T) {
	d := newDesk(t)
	turn := d.turn(ada, "", "Get me a person.")
	first := must(turn.HandOff("Wants a person.", "HIGH"))
	equal(t, "the repeat", must(turn.HandOff("Wants a person.", store.UrgencyHigh)).ID, first.ID)
	equal(t, "an unknown urgency", must(turn.HandOff("Also lost a receipt.", "whenever")).Urgency, store.UrgencyNormal)
	handoffs := all(d.Handoffs())
	if h := handoffs[0]; len(handoffs) != 2 || h.Name != "Ada Quill" || h.Text != "Wants a person." || h.Urgency != store.UrgencyHigh {
		t.Errorf("the handoffs are %+v", handoffs)
	}
}
