package mcpd

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

const (
	propose     = "propose_action"
	largeCredit = `{"kind": "credit", "customer": 1, "amount": "20.00", "reason": "outage"}`
)

func TestAnAgentLooksProposesAnswersAndLearnsTheDecision(t *testing.T) {
	s := open(t)
	bot, other := s.agent("bot"), s.agent("other")
	want := []string{"answer_question", "find_orders", "get_action", "get_order", "list_actions", propose}
	if got := slices.Sorted(maps.Keys(bot.tools)); !slices.Equal(got, want) {
		t.Errorf("its tools are %q", got)
	}
	bot.call("find_orders", `{"customer": "C1@example.com"}`, `"id":"#1001"`, "Lamp")
	bot.call("find_orders", `{"query": "custom"}`, `"id":"#1001"`, `"id":"#1002"`, `"2":"Customer 2"`)
	bot.call("find_orders", `{"query": 1002}`, `"customers":{"2":"Customer 2"}`)
	bot.call("find_orders", `{"query": 1002, "customer": 1}`, `"orders":[]`)
	bot.call("get_order", `{"id": 1001}`, `"customer":"1"`, `"left_cents":7500`)
	bot.call(propose, `{"kind": "refund", "customer": "1", "invoice": "1001", "lines": ["1"], "units": {"1": 2}}`,
		`"id":"H-1"`, `"status":"held"`, `"amount_cents":3000`)
	waitsFor := func(decision guard.Decision, texts ...string) {
		var deciding sync.WaitGroup
		deciding.Go(func() { s.decide(decision) })
		bot.call("get_action", `{"id": "H-1", "wait": 30}`, texts...)
		deciding.Wait()
	}
	waitsFor(guard.Decision{Action: "H-1", Choice: guard.Ask, Question: "Both chipped?"}, `"question":"Both chipped?"`)
	bot.call("list_actions", `{"status": "held"}`, `"question":"Both chipped?"`)
	other.call("list_actions", `{}`, `"actions":[]`)
	other.fails("get_action", `{"id": "H-1"}`, other.fails("get_action", `{"id": "H-99"}`))
	other.fails("answer_question", `{"id": "H-1", "text": "yes"}`, "no such action")
	bot.call("answer_question", `{"id": "H-1", "text": "Only one."}`)
	bot.call("answer_question", `{"id": "H-1", "text": "Only one."}`)
	bot.fails("answer_question", `{"id": "H-1", "text": "Or two."}`, "no question")
	waitsFor(guard.Decision{Action: "H-1", Choice: guard.Approve, Units: map[store.LineID]int{"1": 1}, Message: "Keep the mug."},
		`"status":"applied"`, `"amount_cents":1500`, "$15.00", "Keep the mug.", `"payout_key":"cs-`)
	bot.call("get_order", `{"id": "#1001"}`, `"left_cents":6000`)
}

func TestARepeatedCallRaisesOneCard(t *testing.T) {
	s := open(t)
	bot := s.agent("bot")
	var calls sync.WaitGroup
	for range 4 {
		calls.Go(func() { bot.call(propose, largeCredit, `"id":"H-1"`) })
	}
	calls.Wait()
	s.agent("bot").call(propose, `{"reason": "outage", "amount": "20.00", "customer": "1", "kind": "Credit"}`, `"id":"H-1"`)
	s.holds(1)
	s.decide(guard.Decision{Action: "H-1", Choice: guard.Approve})
	bot.call(propose, largeCredit, `"id":"H-1"`, `"applied"`)
	bot.call(propose, strings.Replace(largeCredit, "{", `{"key": "second",`, 1), `"id":"H-2"`)
	s.pass(2 * time.Hour)
	bot.call(propose, largeCredit, `"id":"H-3"`)
	bot.call(propose, largeCredit, `"id":"H-3"`)

	// A model that tries again often changes its words.
	const part = `{"kind": "refund", "customer": 2, "invoice": 1002, "amount": 5, "reason": %q}`
	bot.call(propose, fmt.Sprintf(part, "late"), `"id":"H-4"`)
	bot.call(propose, fmt.Sprintf(part, "it came late"), `"id":"H-4"`)
	other := s.agent("other")
	other.call(propose, fmt.Sprintf(part, "late"), `"id":"H-4"`)
	other.call("get_action", `{"id": "H-4"}`, `"agent":"bot"`)
	other.call("list_actions", `{}`, `"id":"H-4"`)

	// What expired, or was blocked, is no longer the answer.
	s.pass(30 * 24 * time.Hour)
	bot.call(propose, fmt.Sprintf(part, "late"), `"id":"H-5"`, `"status":"held"`)
	s.decide(guard.Decision{Action: "H-5", Choice: guard.Reject, Reason: "duplicate"})
	bot.call(propose, fmt.Sprintf(part, "late"), `"id":"H-5"`, `"status":"rejected"`)
	bot.call(propose, fmt.Sprintf(part, "very late"), `"id":"H-6"`, `"status":"blocked"`)
	bot.call(propose, fmt.Sprintf(part, "very late"), `"id":"H-6"`)
	s.decide(guard.Decision{Action: "H-5", Choice: guard.Reopen})
	s.pass(2 * time.Minute)
	bot.call(propose, fmt.Sprintf(part, "very late"), `"id":"H-5"`, `"status":"held"`)
}

func TestHoldsAndReadsAreCappedWhateverTheConnection(t *testing.T) {
	s := open(t)
	rights := store.Rights{Orders: true, MaxHolds: 1, MaxReads: 2}
	bot := s.connect("", "bot", rights)
	bot.call(propose, largeCredit, `"held"`)
	bot.call("get_order", `{"id": 1001}`)
	bot.fails("get_order", `{"id": 9}`, "no such order")

	bot = s.connect("", "bot", rights)
	another := strings.Replace(largeCredit, "20", "21", 1)
	bot.fails(propose, another, "waiting")
	bot.fails(propose, strings.Replace(another, "{", `{"key": "k",`, 1), "waiting")
	bot.call(propose, largeCredit, `"id":"H-1"`)
	bot.fails("find_orders", `{"customer": 1}`, "2 reads in an hour")
	s.connect("", "other", rights).call("get_order", `{"id": 1001}`)
	s.holds(1)

	s.decide(guard.Decision{Action: "H-1", Choice: guard.Approve})
	s.pass(time.Hour)
	bot.call(propose, another, `"id":"H-2"`)
	bot.call("find_orders", `{"customer": 1}`)
	if tools := s.connect("", "bot", store.Rights{}).tools; tools["get_order"] != nil || tools["find_orders"] != nil {
		t.Error("an agent without the right has tools for orders")
	}
}

func TestActionsAreListedInPages(t *testing.T) {
	s := open(t)
	for i := range 7 {
		agent, customer := []store.Name{"bot", "other"}[i%2], []store.CustomerID{"1", "2"}[i/4]
		must(s.Gate.Admit(t.Context(), agent, guard.Proposal{Kind: "gift", Customer: customer}))
	}
	s.decide(guard.Decision{Action: "H-3", Choice: guard.Approve})
	bot := s.agent("bot")
	for args, want := range map[string]string{
		`{"limit": 2}`: "[{H-7} {H-5}] H-4", `{"limit": "2", "before": "H-4"}`: "[{H-3} {H-1}] ",
		`{"status": "Held"}`: "[{H-7} {H-5} {H-1}] ", `{"customer": 1, "status": "applied"}`: "[{H-3}] ",
	} {
		if page := bot.call("list_actions", args); fmt.Sprintf("%v %s", page.Actions, page.Next) != want {
			t.Errorf("%s gave %v %s, want %s", args, page.Actions, page.Next, want)
		}
	}
}

func TestBadArgumentsGetTheCauseAndRaiseNothing(t *testing.T) {
	s := open(t)
	bot := s.agent("bot")
	for _, c := range [][3]string{
		{propose, `{"kind": "refund", "customer": 1, "invoice": 1001, "amuont": 5}`, "amount"},
		{propose, `{"kind": "credit", "customer": 1, "amount": -5}`, "negative"},
		{propose, `{"kind": "credit", "customer": 1, "amount": 5, "status": "applied"}`, "unknown field"},
		{propose, `{"kind": "refund", "customer": 1, "invoice": 1001, "lines": [7]}`, "no such line"},
		{propose, `null`, "no kind"},
		{"get_order", `{}`, "id is required"},
		{"get_order", `{"id": ["1001"]}`, "text or a number"},
		{"get_order", `{"order": "1001"}`, "the tool takes id"},
		{"get_action", `{"id": "H-1", "wait": -1}`, "whole number"},
		{"find_orders", `{"customer": "example.com"}`, "no such customer"},
		{"find_orders", `{}`, "a customer or a query"},
		{"list_actions", `{"status": "approved"}`, "applied"},
		{"list_actions", `{"limit": 1000}`, "200"},
		{"list_actions", `{"before": "yesterday"}`, "H-12"},
	} {
		bot.fails(c[0], c[1], c[2])
	}
	s.holds(0)
	must(0, os.Truncate(filepath.Join(s.Data, "console.db"), 0))
	if said := bot.fails(propose, largeCredit, "not available"); strings.Contains(said, s.Data) {
		t.Errorf("it names a path: %s", said)
	}
}

func TestTheSchemaHasExactlyAProposalsFields(t *testing.T) {
	var fields []string
	for field := range reflect.TypeFor[guard.Proposal]().Fields() {
		fields = append(fields, strings.TrimSuffix(field.Tag.Get("json"), ",omitempty"))
	}
	if slices.Sort(fields); !slices.Equal(fields, slices.Sorted(maps.Keys(proposalSchema().Properties))) {
		t.Errorf("a proposal has %q", fields)
	}
}

func TestCallsThatArePipedInAreAnswered(t *testing.T) {
	s := open(t)
	const calls = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "sh", "version": "1"}}}
{"jsonrpc": "2.0", "method": "notifications/initialized"}
{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "propose_action", "arguments": ` + largeCredit + "}}\n"
	for input, broken := range map[string]bool{calls: false, calls + "hello\n": true} {
		var out strings.Builder
		err := s.door.Serve(t.Context(), must(s.Gate.Local(lead, "", "bot", store.Rights{})), strings.NewReader(input), &out)
		if (err != nil) != broken || !strings.Contains(out.String(), `"status":"held"`) {
			t.Errorf("it ended with %v after %s", err, &out)
		}
	}
}
