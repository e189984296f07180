package httpd

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

func (d *door) tokenWith(customer store.CustomerID, agent store.Name, rights store.Rights) string {
	signed, _, err := d.Gate.IssueTokenWith(lead, customer, agent, 48*time.Hour, rights)
	return must(signed, err)
}

func TestOrdersAreReadOnlyWithTheRightAndWithinTheCaps(t *testing.T) {
	d := open(t)
	plain, reader := d.token("", "bot"), d.tokenWith("", "bot", store.Rights{Orders: true, MaxHolds: 1, MaxReads: 2})
	d.call(plain, "GET /v1/orders/341", "", 403, "right to read orders")
	d.call(d.tokenWith("1", "", guard.DefaultRights(true)), "GET /v1/orders/341", "", 403)
	d.call(reader, "GET /v1/orders/%23341", "", 200, `"customer":"1"`, `"captured_cents"`)
	d.call(reader, "GET /v1/orders/999999", "", 404)
	if wait := d.call(reader, "GET /v1/orders/341", "", 429).header.Get("Retry-After"); wait != "3600" {
		t.Errorf("Retry-After is %s", wait)
	}

	second := strings.Replace(largeCredit, "k1", "k2", 1)
	id := d.call(reader, propose, largeCredit, 200, `"held"`).ID
	d.call(reader, propose, largeCredit, 200, id)
	d.call(reader, propose, second, 429, "waiting")
	newer := d.call(plain, propose, second, 200, `"held"`).ID
	d.call(plain, "GET /v1/actions?status=held&limit=1", "", 200, newer, `"next":"`+newer)
	d.call(plain, "GET /v1/actions?before="+newer, "", 200, id)
	d.call(plain, "GET /v1/actions?limit=all", "", 400)
	d.call(d.token("", "other"), "GET /v1/actions", "", 200, `{"actions":[]}`)
}

func TestAnAgentFollowsTheCardThatAnsweredItButDoesNotCarryItOut(t *testing.T) {
	d := open(t)
	const refund = `{"kind": "refund", "customer": 1, "invoice": 341}`
	first, second := d.token("", "first"), d.token("", "second")
	id := d.call(first, propose, refund, 200, `"held"`).ID
	d.call(second, "GET /v1/actions/"+id, "", 404)
	d.call(second, propose, refund, 200, id)
	d.decide(guard.Decision{Action: store.ActionID(id), Choice: guard.Approve})
	d.call(first, "GET /v1/actions/"+id, "", 200, `"payout_key"`)
	d.lacks(d.call(second, "GET /v1/actions/"+id, "", 200, `"applied"`, `"agent":"first"`).text, "payout_key")
	d.call(second, "POST /v1/actions/"+id+"/settle", `{"ref": "re_2"}`, 409, "first proposed")
}

func TestAnAgentIsToldToStopAndIsBelievedIfItHadPaid(t *testing.T) {
	d := open(t)
	must(d.Gate.ApplyPolicy(lead, strings.Replace(fixtures.Policy, `settlement = "ledger"`, `settlement = "external"`, 1)))
	agent := d.token("", "bot")
	id := store.ActionID(d.call(agent, propose, `{"kind": "refund", "customer": 1, "invoice": 341}`, 200).ID)
	d.decide(guard.Decision{Action: id, Choice: guard.Approve})
	d.lacks(d.call(agent, "GET /v1/actions/"+string(id), "", 200).text, `"stop"`)
	must(d.Gate.OpenDispute(lead, "1", "341", ""))
	d.call(agent, "GET /v1/actions/"+string(id), "", 200, `"stop":`, "dispute")
	if _, err := d.Gate.Void(t.Context(), lead, id, false, ""); err == nil {
		t.Error("it was voided with no check, though its agent may have paid it")
	}
	must(d.Gate.Void(t.Context(), lead, id, true, ""))
	d.call(agent, "POST /v1/actions/"+string(id)+"/settle", `{"ref": "cr_1"}`, 200, `"settled":true`)
}

func TestReplacingTheSecretEndsEveryToken(t *testing.T) {
	d := open(t)
	old, path := d.token("", "bot"), filepath.Join(d.Data, "token.secret")
	d.call(old, "GET /v1/actions", "", 200)
	must(0, os.WriteFile(path, []byte(strings.Repeat("another secret ", 4)), 0o600))
	d.call(old, "GET /v1/actions", "", 401)
	newer := d.token("", "bot")
	d.call(newer, "GET /v1/actions", "", 200)
	must(0, os.Remove(path))
	d.call(newer, "GET /v1/actions", "", 401)
}

// withToken adds a token to each request.
type withToken string

func (token withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	r.Host = "desk.example.com" // as a proxy on the same host passes it on
	return http.DefaultTransport.RoundTrip(r)
}

func TestTheTokenChoosesTheToolsOfMCP(t *testing.T) {
	d := open(t)
	call := func(token, tool, args string) string {
		transport := &mcp.StreamableClientTransport{Endpoint: d.url + "/mcp", HTTPClient: &http.Client{Transport: withToken(token)}, MaxRetries: -1}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
		if err != nil {
			return err.Error()
		}
		defer session.Close()
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
		if err != nil {
			return err.Error()
		}
		return result.Content[0].(*mcp.TextContent).Text
	}
	agent, customer := d.tokenWith("", "bot", guard.DefaultRights(false)), d.tokenWith("2", "", guard.DefaultRights(true))
	for _, c := range [][4]string{
		{agent, "get_order", `{"id": 341}`, `"customer":"1"`},
		{agent, "propose_action", largeCredit, `"agent":"bot"`},
		{agent, "get_my_invoices", `{}`, "unknown tool"},
		{customer, "get_invoice_detail", `{"invoice_id": 341}`, "not found"},
		{customer, "get_order", `{"id": 341}`, "unknown tool"},
		{d.token("", "bot"), "get_order", `{"id": 341}`, "unknown tool"},
		{d.token("", "bot"), "list_actions", `{}`, `"status":"held"`},
		{d.token("2", ""), "get_my_invoices", `{}`, "Forbidden"},
	} {
		if got := call(c[0], c[1], c[2]); !strings.Contains(got, c[3]) {
			t.Errorf("%s %s gave %s, want %s", c[1], c[2], got, c[3])
		}
	}
	d.call(agent, "GET /metrics", "", 200, `countersign_verdicts_total{verdict="held"} 1`)
	d.call(agent, "POST /mcp", "{}", 400)
	d.call(agent, "GET /mcp", "", 405)
	must(d.Gate.RevokeToken(lead, agent))
	if got := call(agent, "list_actions", `{}`); !strings.Contains(got, "Unauthorized") {
		t.Errorf("a revoked token gave %s", got)
	}
	if log := d.stop(); !strings.Contains(log, `route="POST /mcp" status=400`) || strings.Contains(log, "outage") {
		t.Errorf("the log is %s", log)
	}
}
