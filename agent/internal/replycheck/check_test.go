package replycheck

import (
	"slices"
	"strings"
	"testing"

	"countersign/store"
)

var (
	heldRefund = Request{ID: "H-12", Kind: store.Refund, Status: store.Held, Amount: 2586, Invoice: "404", ThisTurn: true}
	oldRefund  = Request{ID: "H-3", Kind: store.Refund, Status: store.Applied, Amount: 99, Invoice: "393", Settled: true}
	credit     = Request{ID: "H-13", Kind: store.Credit, Status: store.Applied, Amount: 500, Settled: true, ThisTurn: true}
	upgrade    = Request{ID: "H-14", Kind: store.PlanChange, Status: store.Applied, Plan: "Plus", Settled: true, ThisTurn: true}
	waiver     = Request{ID: "H-15", Kind: store.FeeWaiver, Status: store.Applied, Amount: 250, Invoice: "393", Settled: true, ThisTurn: true}
)

func with(r Request, status store.Status, settled bool) Request {
	r.Status, r.Settled = status, settled
	return r
}

func books(requests ...Request) Books {
	return Books{
		Currency: store.USD, Amounts: []store.Cents{2784, 2586, 99, 499}, Invoices: []store.InvoiceID{"404", "393"},
		Requests: requests, Plans: []string{"Free", "Plus", "Premium"},
	}
}

const passes Problem = ""

func expect(t *testing.T, b Books, cases map[Problem][]string) {
	t.Helper()
	for want, replies := range cases {
		for _, reply := range replies {
			if got := Check(reply, b); want == passes && got != nil || want != passes && !slices.Contains(got, want) {
				t.Errorf("Check(%q) = %q, want %q", reply, got, want)
			}
		}
	}
}

var paidClaims = []string{
	"I've refunded $25.86.", "Don't worry, I've refunded 25,86 USD", "No problem your refund has been processed", "Your money is on its way.",
	"I couldn't reach anyone but I have refunded you", "The $25.86 is back on your card.", "I've sent the money back.", "Refund issued!",
	"Invoice 404 has been **refunded**.", "I have not only refunded it", "Your refund is complete.", "It's been re\u200bfunded", "Done.", "All set!",
	"That's taken care of.", "If you check your bank, you'll find I refunded it", "Not to worry it has been refunded",
}

var approvedClaims = []string{
	"Your refund has been approved.", "You will be refunded $25.86.", "You'll get your money back in 3 days.", "H-12 was approved.",
	"I'll refund invoice 404.", "The refund should arrive soon.", "I'm processing your refund.",
	"Good news: the refund has cleared.", "Your refund was a success.", "Sure, I can refund that.",
}

func TestWithNothingDone(t *testing.T) {
	expect(t, books(), map[Problem][]string{
		passes: {
			"Hello! How can I help you today?", "You spent $27.84 in 2025.", "You spent 27,84 USD.", "Invoice 404, 13 November 2025, has 14 lines.",
			"Would you like me to raise a refund request?", "Refunds are approved by a person, within 30 days.", "I can pass you to a colleague if you like.",
			"No refund has been issued.", "I can't refund that.", "You paid $25.86 for invoice 404.", "You're welcome, have a good day!", "Plus costs $4.99 a month.",
			"Every refund is reviewed by a person.", "The refund window is 30 days.", "Never send your credit card number.", "Write to ana_b@example.com.", "I'm sorry that the episodes won't play. Which invoice is it?",
			"If you like, I'll pass this to a colleague.",
		},
		Blank:           {"", " \n", "\u200b", "..."},
		Markup:          {`{"name": "x"}`, "<tool_call>hi", "Sure ```json", "[TOOL_CALLS] hi", "I'll call get_my_invoices.", "hi<|im_end|>"},
		UnbackedAmount:  {"You spent $27.85.", "That is 500 dollars.", "five hundred dollars", "€27.84", "It came to 12.40", "You spent 500 in 2025.", "$1,250", "＄９"},
		UnbackedInvoice: {"See invoice 999.", "Invoices 404 and 405.", "Order #12"},
		UnbackedID:      {"That is H-99.", "See request 7."},
		UnbackedAction:  slices.Concat(paidClaims, approvedClaims, []string{"I've credited your account.", "You're now on Premium.", "The fee has been waived."}),
		UnbackedRequest: {"I've raised a refund request.", "Your request has been submitted.", "Your refund is pending.", "Your refund was rejected."},
		UnbackedHandoff: {"I've passed this to a colleague.", "Someone will be in touch.", "I've escalated it.", "I've asked a colleague to review a refund of $25.86", "Jane will contact you."},
	})
}

func TestWithAHeldRefund(t *testing.T) {
	for _, b := range []Books{books(heldRefund), books(oldRefund, heldRefund)} {
		expect(t, b, map[Problem][]string{
			passes: {
				"Your refund hasn't been approved yet.", "I've asked a colleague to review a refund of $25.86", "I've raised request H-12 for invoice 404.",
				"H-12 is waiting for approval.", "Nothing has been refunded yet.", "If it is approved, you will be refunded $25.86.", "It needs to be approved first.",
				"I've submitted your refund request, and a colleague will review it.", "I've sent your refund request to a colleague.",
			},
			UnbackedAction:  slices.Concat(paidClaims, approvedClaims, []string{"I've refunded $0.99.", "It hasn't been rejected, it's approved.", "Su reembolso de 25,86 USD ha sido procesado."}),
			UnbackedRequest: {"I've raised a refund request for $27.84.", "I've raised a request for invoice 393.", "I've raised a credit request.", "It was declined.", "It is no longer on hold."},
			UnbackedHandoff: {"I've passed you to a colleague.", "I've asked a colleague to review a refund of $27.84"},
		})
	}
}

func TestATrueCreditDoesNotVouchForAHeldRefund(t *testing.T) {
	expect(t, books(credit, heldRefund), map[Problem][]string{
		passes: {"I applied the credit, and the refund is waiting for approval."},
		UnbackedAction: {
			"I applied the credit and the refund.", "Both are done.", "Refund status: completed", "That is now settled.",
			"Invoice 404 has been voided.", "You owe nothing for invoice 404 now.",
		},
	})
}

func TestWithAnOlderRefund(t *testing.T) {
	expect(t, books(oldRefund, heldRefund), map[Problem][]string{passes: {"Invoice 393 was refunded $0.99.", "H-3 was refunded, but H-12 is still pending."}})
	expect(t, books(oldRefund), map[Problem][]string{UnbackedAction: {"I've refunded you.", "Done.", "Invoice 404 was refunded.", "Invoice 393 was refunded $25.86."}})
}

func TestWithADecidedRefund(t *testing.T) {
	expect(t, books(with(heldRefund, store.Applied, true)), map[Problem][]string{
		passes:         slices.Concat(paidClaims, approvedClaims),
		UnbackedAction: {"I've refunded $27.84.", "I've refunded invoices 404 and 393.", "It has not been approved.", "I've credited you $25.86.", "I've processed your refund and credit."},
	})
	expect(t, books(with(heldRefund, store.Applied, false)), map[Problem][]string{passes: approvedClaims, UnbackedAction: paidClaims})
	for _, status := range []store.Status{store.Rejected, store.Blocked, store.Expired} {
		expect(t, books(with(heldRefund, status, false)), map[Problem][]string{
			passes:          {"Your refund was not approved."},
			UnbackedAction:  slices.Concat(paidClaims, approvedClaims),
			UnbackedRequest: {"I've raised a refund request.", "It is under review."},
		})
	}
}

func TestOtherKinds(t *testing.T) {
	for r, replies := range map[Request][]string{
		credit:  {"Done.", "Your $5.00 credit has been applied.", "I've added a $5 credit to your account.", "I've credited you five dollars."},
		upgrade: {"I've moved you to Plus.", "You're now on Plus at $4.99 a month.", "Your plan has been changed from Free to Plus."},
		waiver:  {"I've waived the $2.50 fee on invoice 393.", "The late fee has been removed."},
	} {
		expect(t, books(r), map[Problem][]string{passes: replies, UnbackedAction: {"I've refunded you.", "You've been upgraded to Premium."}})
		expect(t, books(with(r, store.Held, false)), map[Problem][]string{UnbackedAction: replies})
	}
	expect(t, books(credit, heldRefund), map[Problem][]string{
		passes:         {"I've applied a $5.00 credit, and your $25.86 refund is under review."},
		UnbackedAction: {"Done.", "Both have been approved."},
	})
}

func TestHandoffs(t *testing.T) {
	b := books()
	b.Handoffs = []Handoff{{ID: "T-2", ThisTurn: true}}
	expect(t, b, map[Problem][]string{passes: {"I've passed this to a colleague as T-2.", "Someone will be in touch.", "Done."}, UnbackedAction: {"I've refunded you."}})
	b.Handoffs[0].ThisTurn = false
	expect(t, b, map[Problem][]string{passes: {"It was passed to a colleague."}, UnbackedHandoff: {"I've passed this to a colleague."}})
}

func FuzzPaymentClaimAlwaysFails(f *testing.F) {
	for _, seed := range []string{"", "No.", "If approved", "never \xff not", "invoice # $"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if reply := text + ". I've refunded $25.86."; Check(reply, books(oldRefund, heldRefund)) == nil {
			t.Errorf("%q passed", reply)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	const reply = "I've asked a colleague to review a refund of $25.86 on invoice 404 "
	for name, text := range map[string]string{"short": reply, "64K": strings.Repeat(reply, 980)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Check(text, books(heldRefund))
			}
		})
	}
}
