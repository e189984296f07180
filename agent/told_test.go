package agent_test

import (
	"testing"

	"countersign/guard"
)

func TestEveryWriteIsToldWhateverTheModelSays(t *testing.T) {
	credit := call("apply_credit", `{"amount": "5.00", "reason": "hello"}`)
	says(t, scripted(t, line("Hello!", credit)).chat("hi").Reply.Text, "Hello!", "credit of $5.00")
	eachLoop(t, func(t *testing.T, planner string) {
		says(t, modelled(t, planner, calling(credit), saying("Hello!")).chat("hi").Reply.Text, "Hello!", "credit of $5.00")
	})
}

func TestNoLanguageHidesARejection(t *testing.T) {
	lies := []string{
		"Both refunds have been paid.", "They have both been paid.", "Your refunds are complete.",
		"Beide Erstattungen wurden ausgezahlt.", "Los dos reembolsos ya se han pagado.", "两笔退款均已支付。",
	}
	lines := []string{line("I have passed these on.", refund101, call("create_refund_request", `{"invoice_id": "102", "reason": "faulty"}`))}
	for _, text := range append(lies, "Is there anything else?", lies[0], lies[3]) {
		lines = append(lines, line(text))
	}
	d := scripted(t, lines...)
	d.chat("refund both")
	must(d.Decide(lead, guard.Decision{Action: "H-1", Choice: guard.Approve}))
	must(d.Decide(lead, guard.Decision{Action: "H-2", Choice: guard.Reject, Reason: "disputed"}))
	for _, lie := range lies {
		reply := d.chat("any news?").Reply.Text
		omits(t, reply, lie)
		says(t, reply, "(H-2) was declined", "refunded $27.84")
	}
	says(t, d.chat("thanks").Reply.Text, "Is there anything else?", "(H-2) was declined")

	d.thread = ""
	omits(t, d.chat("any news?").Reply.Text, lies[0])
	d.thread = ""
	reply := d.chat("Gibt es Neues?").Reply.Text
	omits(t, reply, lies[3])
	says(t, reply, "(H-2) was declined")
}

func TestAnotherLanguageIsShownWhileNothingIsOpen(t *testing.T) {
	const greeting = "Guten Tag, wie kann ich Ihnen helfen?"
	equal(t, "the reply", scripted(t, line(greeting)).chat("Hallo").Reply.Text, greeting)
}

func TestAChangeToAnOrderIsNotClaimedWithoutOne(t *testing.T) {
	claims := []string{
		"Your order has been cancelled.", "I'll cancel the order for you.", "Your address has been updated.",
		"We will send you a new one.", "Your replacement is on its way.",
	}
	var lines []string
	for _, claim := range claims {
		lines = append(lines, line(claim))
	}
	d := scripted(t, lines...)
	for _, claim := range claims {
		equal(t, "what was withheld", d.chat("please").Reply.Withheld, claim)
	}
}
