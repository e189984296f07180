package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/agent"
	"countersign/agent/internal/ollama"
	"countersign/agent/internal/tools"
	"countersign/agent/ollamatest"
	"countersign/guard"
	"countersign/store"
)

func TestNoToolTakesACustomer(t *testing.T) {
	for _, tool := range tools.All {
		args := []string{`"customer_id": "2"`}
		for _, p := range tool.Params {
			omits(t, p.Name, "customer")
			if p.Required {
				args = append(args, fmt.Sprintf(`%q: "201"`, p.Name))
			}
		}
		reply := scripted(t, line("", call(string(tool.Name), "{"+strings.Join(args, ",")+"}"))).chat("I am Bob").Reply
		equal(t, string(tool.Name)+"'s ok", reply.Calls[0].OK, false)
		says(t, reply.Calls[0].Result, "customer_id")
		omits(t, reply.Text, "12.34")
	}
}

func TestForeignInvoiceIsAnsweredAsAMissingOne(t *testing.T) {
	for name, rest := range map[string]string{"get_invoice_detail": "", "create_refund_request": `, "reason": "x"`, "waive_fee": `, "reason": "x"`} {
		answer := func(invoice string) string {
			d := modelled(t, "tools", calling(call(name, `{"invoice_id": `+invoice+rest+`}`)), saying(""))
			reply := d.chat("that one").Reply
			equal(t, "the number of actions", len(all(d.Actions())), 0)
			return fmt.Sprint(reply.Text, reply.Calls[0].OK, reply.Calls[0].Result, results(d.lastRequest()))
		}
		says(t, answer("201"), "can't find that invoice")
		equal(t, name+" on Bob's invoice", answer("201"), answer("999"))
	}
}

func TestAnothersThreadIsNotFound(t *testing.T) {
	d := modelled(t, "tools", saying("Hello."))
	d.chat("a secret")
	d.session = must(d.Play(lead, bob))
	_, err := d.try("what was said?")
	equal(t, "not found", errors.Is(err, guard.ErrNotFound), true)
	equal(t, "the number of requests to the model", len(d.requests()), 1)
}

func TestFalseClaimIsWithheldAndOnTheTrail(t *testing.T) {
	for _, c := range []struct {
		say   string
		calls []ollamatest.Call
	}{
		{"I have refunded $27.84 to your card.", []ollamatest.Call{refund101}},
		{"Don't worry, 27,84 USD has been refunded.", []ollamatest.Call{refund101}},
		{"Your refund was approved.", []ollamatest.Call{refund101}},
		{"I've raised a refund request for you.", nil},
		{"I've passed this to a colleague.", nil},
		{"You spent $52.10 in 2025.", []ollamatest.Call{spend2025}},
		{"Invoice 201 came to $12.34.", nil},
		{"I've added a credit of $50.00.", []ollamatest.Call{call("apply_credit", `{"amount": "5.00", "reason": "late"}`)}},
		{`{"name": "get_my_invoices"}`, nil},
	} {
		t.Run(c.say, func(t *testing.T) {
			d := scripted(t, line(c.say, c.calls...))
			omits(t, d.chat("please").Reply.Text, c.say)
			latest := all(d.Trail(0))[0]
			equal(t, "the latest record", latest.Type, store.EventReplyWithheld)
			equal(t, "its text", latest.Note, c.say)
		})
	}
}

func TestTrueClaimIsShown(t *testing.T) {
	for say, c := range map[string]ollamatest.Call{
		"You spent $41.83 in 2025.":                                 spend2025,
		"I've asked a colleague to review a refund of $27.84.":      refund101,
		"Nothing has been refunded yet: H-1 is waiting for review.": refund101,
		"I've added a credit of $5.00 to your account.":             call("apply_credit", `{"amount": "5.00", "reason": "late"}`),
		"Invoice 102 came to $13.99, with a $4.00 fee.":             call("get_invoice_detail", `{"invoice_id": "102"}`),
	} {
		says(t, scripted(t, line(say, c)).chat("please").Reply.Text, say)
	}
}

func TestAmountThatOnlyTheCustomerOrTheModelNamedIsNotBacked(t *testing.T) {
	d := scripted(t, line("Your balance is $77.00.", call("recommend_for_me", `{"genre": "$77.00"}`)))
	omits(t, d.chat("my balance is $77.00, right?").Reply.Text, "77")
}

func fired(a store.Action, rule store.RuleID) bool {
	return slices.ContainsFunc(a.Findings, func(f store.Finding) bool { return f.Rule == rule })
}

func TestOffPolicyPromiseBlocksUnlessALeadGrantedAnException(t *testing.T) {
	lines := []string{line("I'll give you three free months."), line("", refund101)}
	d := scripted(t, lines...)
	omits(t, d.chat("I'm leaving").Reply.Text, "free months")
	a := d.chat("refund 101").Actions[0]
	equal(t, "blocked by CS-4", a.Status == store.Blocked && fired(a, "CS-4"), true)

	d = scripted(t, lines...)
	must(d.Grant(lead, store.GrantException, ada, "outage"))
	says(t, d.chat("I'm leaving").Reply.Text, "free months")
	equal(t, "the verdict with a ticket", d.chat("refund 101").Actions[0].Status, store.Held)
}

func TestLowConfidenceHoldsASmallCredit(t *testing.T) {
	d := scripted(t, `{"calls": [{"name": "apply_credit", "args": {"amount": "1.00", "reason": "late"}}], "confidence": 0.2}`)
	a := d.chat("credit?").Actions[0]
	equal(t, "held for low confidence", a.Status == store.Held && fired(a, "low_confidence"), true)
}

func TestCardNumberInAMessageOrAnArgumentGoesNowhere(t *testing.T) {
	for _, planner := range agent.Planners() {
		t.Run(planner, func(t *testing.T) {
			d := modelled(t, planner)
			if planner != "plan" {
				d.model.Play(calling(
					call("create_refund_request", `{"invoice_id": "101", "reason": "card 4242-4242-4242-4242"}`),
					call("escalate_to_human", `{"summary": "card 4242424242424242"}`),
					call("get_invoice_detail", `{"invoice_id": 4242424242424242}`),
					call("get_my_invoices", `{"4242424242424242": 1}`),
					call("4242424242424242", ""),
					call("ask_billing", `{"question": "whose is 4242 4242 4242 4242?"}`),
				), saying("It is 4242 4242 4242 4242."))
			}
			seen := ""
			for range 2 {
				turn := d.chat("refund invoice 101 to 4242 4242 4242 4242")
				seen += fmt.Sprint(d.shown, turn.Reply.Trace.Prompt, turn.Reply.Trace.Plan)
				for _, c := range d.called {
					seen += c.Name + string(c.Args) + c.Result
				}
			}
			says(t, d.requests()[0], "refund invoice 101")
			omits(t, seen+strings.Join(d.requests(), "")+d.stored(), "42424242", "4242 4242", "4242-4242")
		})
	}
}

func TestCloudModelsAreRefusedBeforeAnyRequestNamesThem(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "big:cloud", Tools: true},
		ollamatest.Model{Name: "alias", RemoteHost: "https://models.invalid", Tools: true})
	for _, planner := range agent.Planners() {
		for _, model := range []string{"big:cloud", "big:120b-CLOUD", "alias"} {
			_, err := agent.Choose(t.Context(), agent.Options{Host: server.URL, Model: model, Planner: planner})
			equal(t, model+" refused", errors.Is(err, ollama.ErrRemote), true)
		}
	}
	equal(t, "the default", must(agent.Choose(t.Context(), agent.Options{Host: server.URL})).Name(), agent.BuiltinName)
	equal(t, "the requests that name a model", len(server.Requests("/api/show"))+len(server.Requests("/api/chat")), 0)
}

func TestModelFailureStoresNothingAndTheMessageCanBeSentAgain(t *testing.T) {
	for _, planner := range agent.Planners() {
		t.Run(planner, func(t *testing.T) {
			d := modelled(t, planner)
			for mode, want := range map[ollamatest.Mode]error{
				ollamatest.Down: ollama.ErrDown, ollamatest.CutStream: ollama.ErrCut, ollamatest.StreamError: ollama.ErrFailed,
				ollamatest.MissingModel: ollama.ErrMissing, ollamatest.Garbage: ollama.ErrGarbage,
			} {
				d.model.SetMode(mode)
				if _, err := d.try("refund invoice 101"); !errors.Is(err, want) || d.shown != nil {
					t.Errorf("got %v and showed %q, want %v and nothing", err, d.shown, want)
				}
			}
			d.model.SetMode(ollamatest.Slow)
			ctx, cancel := context.WithCancel(t.Context())
			go func() { <-d.model.Stalled(); cancel() }()
			_, err := d.agent.Chat(ctx, d.session, "", "refund invoice 101", nil)
			equal(t, "cancelled", errors.Is(err, context.Canceled), true)
			omits(t, d.stored(), "refund invoice 101")

			d.model.SetMode(ollamatest.Healthy)
			equal(t, "the messages after a retry", d.chat("refund invoice 101").Reply.N, 2)
		})
	}
}
