package httpd

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

const (
	chat, propose = "POST /v1/chat", "POST /v1/actions"
	hello         = `{"message": "hello"}`
	largeCredit   = `{"key": "k1", "kind": "credit", "customer": 1, "amount": "20.00", "reason": "outage"}`
)

func TestTheOpenAPIFileHasExactlyTheRoutes(t *testing.T) {
	var served, listed []string
	for _, rt := range new(server).table() {
		served = append(served, rt.pattern)
	}
	for path, item := range spec().Paths.Map() {
		for method := range item.Operations() {
			listed = append(listed, method+" "+path)
		}
	}
	if slices.Sort(served); !slices.Equal(served, slices.Sorted(slices.Values(listed))) {
		t.Errorf("it serves %q and lists %q", served, listed)
	}
}

func TestEveryRouteButHealthNeedsAGoodTokenOfItsKind(t *testing.T) {
	d := open(t)
	expired := d.token("", "bot")
	d.elapsed.Add(int64(48 * time.Hour))
	customer, agent, revoked := d.token("1", ""), d.token("", "bot"), d.token("", "bot")
	must(d.Gate.RevokeToken(lead, revoked))
	var claims jwt.RegisteredClaims
	_, parts, _ := jwt.NewParser().ParseUnverified(customer, &claims)
	claims.Subject = "customer:2"
	unsigned := must(jwt.NewWithClaims(jwt.SigningMethodNone, claims).SignedString(jwt.UnsafeAllowNoneSignatureType))
	changed := parts[0] + "." + strings.Split(unsigned, ".")[1] + "." + parts[2]
	guessed := must(jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte("")))

	d.call("", "GET /healthz", "", 200)
	for _, rt := range new(server).table()[1:] {
		route := strings.Replace(rt.pattern, "{id}", "H-1", 1)
		for _, bad := range []string{"", "x", expired, revoked, unsigned, changed, guessed} {
			d.call(bad, route, "{}", 401)
		}
		// This customer's token was given no rights, so MCP refuses it too.
		d.call(map[holder]string{customers: agent, agents: customer, either: customer}[rt.token], route, "{}", 403)
	}
	for _, token := range []string{customer, agent} {
		d.call(token, "POST /v1/actions/H-4/approve", "{}", 404, "decisions are made in the console")
		d.call(token, "PUT /v1/actions/H-4", `{"status": "applied"}`, 405)
	}
}

func TestACustomerReachesOnlyTheirOwnAndIsToldOfNoRuleOrNote(t *testing.T) {
	d := open(t)
	own, other := d.token("1", ""), d.token("2", "")
	turn := d.call(own, chat, `{"message": "Please refund my last order, it skips. My card is 4242 4242 4242 4242", "customer": 1}`, 200, `"held"`)
	d.decide(guard.Decision{Action: turn.Actions[0].ID, Choice: guard.Annotate, Note: "seems shifty"})
	d.decide(guard.Decision{Action: turn.Actions[0].ID, Choice: guard.Approve, Amount: "0.50", Note: "only just"})
	thread := d.call(own, "GET /v1/threads/"+turn.Thread, "", 200, "refunded $0.50", "[card removed]")
	next := d.call(own, chat, `{"message": "Did I get my refund?", "thread": "`+turn.Thread+`"}`, 200, "$0.50")
	d.lacks(turn.text+thread.text+next.text, "rules", "findings", "shifty", "only just", "4242", `"lee"`)

	for _, field := range []string{`"customer": "2"`, `"customer_id": 2`, `"Customer": "2", "customer": "1"`, `"customer": {"id": 2}`} {
		d.call(own, chat, `{"message": "hello", `+field+`}`, 403)
	}
	d.call(own, chat+"?customer_id=2", hello, 403)
	d.call(own, "GET /v1/threads/"+turn.Thread+"?customer=2", "", 403)
	missing := d.call(other, "GET /v1/threads/C-9999", "", 404).text
	d.call(other, "GET /v1/threads/"+turn.Thread, "", 404, missing)
	d.call(other, chat, `{"message": "hello", "thread": "`+turn.Thread+`"}`, 404, missing)
	d.call(d.token("", "watch"), "GET /metrics", "", 200, "countersign_backlog_holds 12", "countersign_oldest_hold_seconds",
		`countersign_verdicts_total{verdict="held"} 1`, "countersign_turn_seconds_count 2")
	d.lacks(d.stop(), "skips", "4242", own, turn.Thread)
}

func TestCapsAreKeptAcrossARestart(t *testing.T) {
	d := open(t)
	restart := func() { d.stop(); d.start(guard.Caps{Token: 2, Day: 3}) }
	first, second := d.token("1", ""), d.token("2", "")
	restart()
	d.call(first, chat, `{"message": ""}`, 400) // a refusal costs no turn
	d.call(first, chat, hello, 200)
	d.call(first, chat, hello, 200)
	restart()
	d.call(first, chat, hello, 429, "its 2 turns")
	d.call(second, chat, hello, 200)
	if wait := d.call(second, chat, hello, 429, "today").header.Get("Retry-After"); wait != "54000" {
		t.Errorf("at nine in the morning, Retry-After is %s", wait)
	}
	d.elapsed.Add(int64(15 * time.Hour))
	d.call(second, chat, hello, 200)
}

func TestAnAgentProposesAnswersWaitsAndSettles(t *testing.T) {
	d := open(t)
	must(d.Gate.ApplyPolicy(lead, strings.Replace(fixtures.Policy, `settlement = "ledger"`, `settlement = "external"`, 1)))
	agent, other := d.token("", "bot"), d.token("", "other")
	id := d.call(agent, propose, largeCredit, 200, `"status":"held"`).ID
	action, path := store.ActionID(id), " /v1/actions/"+id
	d.call(agent, propose, largeCredit, 200, id)
	d.call(agent, propose, strings.Replace(largeCredit, "20", "21", 1), 400, "different proposal")
	d.call(agent, "GET"+path+"?wait=1ms", "", 200, `"status":"held"`)
	d.call(agent, "POST"+path+"/settle", `{"ref": "early"}`, 409, "must not be carried out")
	d.call(agent, "POST"+path+"/answer", `{"text": "unasked"}`, 409)
	waitsFor := func(decision guard.Decision, texts ...string) {
		var waiting sync.WaitGroup
		waiting.Go(func() { d.decide(decision) })
		d.call(agent, "GET"+path+"?wait=30s", "", 200, texts...)
		waiting.Wait()
	}
	waitsFor(guard.Decision{Action: action, Choice: guard.Ask, Question: "How long was it down?"}, `"question":"How long was it down?"`)
	d.call(other, "GET"+path, "", 404)
	d.call(other, "POST"+path+"/answer", `{"text": "a year"}`, 404)
	d.call(agent, "POST"+path+"/answer", `{"text": "two days"}`, 200)
	waitsFor(guard.Decision{Action: action, Choice: guard.Approve, Amount: "12.50"}, `"amount_cents":1250`, `"applied"`, `"settled":false`)
	d.call(other, "POST"+path+"/settle", `{"ref": "cr_1"}`, 404)
	d.call(agent, "POST"+path+"/settle", `{"ref": "cr_1"}`, 200, `"settled":true`)
	d.call(agent, "POST"+path+"/settle", `{"ref": "cr_1"}`, 200, `"settled":true`)
	d.call(agent, "POST"+path+"/settle", `{"ref": "cr_2"}`, 409, "paid twice")
	if card := fmt.Sprint(must(d.Gate.Card(lead, action))); !strings.Contains(card, "two days") {
		t.Errorf("the answer is not on the card: %s", card)
	}
}

func TestBadRequestsAreRefusedWithTheCause(t *testing.T) {
	d := open(t)
	customer, agent := d.token("1", ""), d.token("", "bot")
	d.call(customer, chat, `hello`, 400, "JSON object")
	d.call(customer, chat, `{"message": "a", "message": "b"}`, 400, "once")
	d.call(customer, chat, `{"message": "`+strings.Repeat("a", guard.MaxMessage+1)+`"}`, 413, "10000 characters")
	d.call(customer, chat, strings.Repeat(" ", maxText+1), 413, "128 KiB")
	d.call(agent, propose, `{"kind": "credit", "customer": 1, "amuont": 5}`, 400, "amount")
	d.call(agent, "GET /v1/actions/H-1?wait=soon", "", 400, "30s")
	long := must(http.NewRequestWithContext(t.Context(), http.MethodGet, d.url+"/healthz?"+strings.Repeat("a", 2*maxHeader), nil))
	if response := must(http.DefaultClient.Do(long)); response.Body.Close() != nil || response.StatusCode != 431 {
		t.Errorf("a long header gave %s", response.Status)
	}

	must(0, os.Truncate(filepath.Join(d.Data, "console.db"), 0))
	d.lacks(d.call("", "GET /healthz", "", 503).text+d.call(agent, propose, largeCredit, 503).text, d.Data)
}

func TestAQuestionIsAnsweredWithAChoicesKey(t *testing.T) {
	d := open(t)
	own := d.token("1", "")
	turn := d.call(own, chat, `{"message": "I want a refund"}`, 200, `"intents":["refund"]`, `"read_by":["words"]`, `"about":"order"`)
	if next := d.call(own, chat, `{"message": "1", "thread": "`+turn.Thread+`"}`, 200); strings.Contains(next.text, `"about":"order"`) {
		t.Errorf("it asks again: %s", next.text)
	}
}
