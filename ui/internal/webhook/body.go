package webhook

import (
	"fmt"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// testType is the type of the event that `console webhook test` sends.
const testType store.WebhookType = "webhook.test"

// dataJSON is what an event is about. Its fields are a promise: they can be added to, never changed.
type dataJSON struct {
	ID       string           `json:"id"`
	Customer store.CustomerID `json:"customer,omitempty"`
	Invoice  store.InvoiceID  `json:"invoice,omitempty"`
	*actionJSON
	Thread  store.ThreadID `json:"thread,omitempty"`
	Urgency store.Urgency  `json:"urgency,omitempty"`
	Record  int64          `json:"record,omitempty"`
}

type actionJSON struct {
	Kind     store.Kind           `json:"kind"`
	Status   store.Status         `json:"status"`
	Amount   store.Cents          `json:"amount_cents"`
	Proposed store.Cents          `json:"proposed_cents"`
	Currency string               `json:"currency"`
	Decimals int                  `json:"decimals"`
	Lines    []store.LineID       `json:"lines,omitempty"`
	Units    map[store.LineID]int `json:"units,omitempty"`
	Agent    store.Name           `json:"agent"`
	Rules    []store.RuleID       `json:"rules,omitempty"`
	DueAt    time.Time            `json:"due_at,omitzero"`
}

func data(hook store.WebhookID, e guard.WebhookEvent) dataJSON {
	out := dataJSON{ID: string(hook), Customer: e.Customer, Record: e.Record}
	switch t := e.Terms; {
	case e.Action != "":
		out.ID, out.Invoice = string(e.Action), t.Invoice
		out.actionJSON = &actionJSON{
			Kind: t.Kind, Status: e.Status, Amount: t.Amount, Proposed: e.Asked,
			Currency: t.Currency.Code(), Decimals: t.Currency.Decimals(),
			Lines: t.Lines, Units: t.Units, Agent: e.Agent, Rules: e.Rules, DueAt: e.DueAt,
		}
	case e.Handoff != nil:
		out.ID, out.Thread, out.Urgency = string(e.Handoff.ID), e.Handoff.Thread, e.Handoff.Urgency
	case e.Dispute != nil:
		out.ID, out.Invoice = string(e.Dispute.ID), e.Dispute.Invoice
	}
	return out
}

func body(hook guard.Webhook, e guard.WebhookEvent) ([]byte, error) {
	if hook.Format == store.WebhookSlack {
		// An outside agent chooses its kinds and ids, so they must not be read as mentions, formatting or links.
		return store.JSON(struct {
			Text     string `json:"text"`
			Markdown bool   `json:"mrkdwn"`
		}{Text: slackEscaper.Replace(sentence(hook.ID, e))})
	}
	return store.JSON(struct {
		Type      store.WebhookType `json:"type"`
		Timestamp time.Time         `json:"timestamp"`
		Data      dataJSON          `json:"data"`
	}{e.Type, e.At, data(hook.ID, e)})
}

var slackEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// news says what has happened, after the id of what it happened to.
var news = map[store.WebhookType]string{
	"action.held":            "is held for review",
	"action.applied":         "is applied",
	"action.blocked":         "is blocked",
	"action.rejected":        "is rejected",
	"action.expired":         "has expired with no decision",
	"action.overdue":         "is overdue",
	"action.escalated":       "is escalated to a lead",
	"action.voted":           "needs a second approver",
	"action.asked":           "waits for the answer to a reviewer's question",
	"action.answered":        "has an answer to the reviewer's question",
	"action.awaiting_return": "is approved, and waits for the goods to come back",
	"payout.settled":         "has been carried out",
	"payout.failed":          "failed to pay out",
	"payout.unknown":         "was sent, and the outcome is unknown",
	"payout.stopped":         "was not paid out, and needs a lead",
	"handoff.opened":         "is a conversation that waits for a person",
	"handoff.closed":         "is a handoff that has been closed",
	"dispute.opened":         "is a new dispute",
	"dispute.closed":         "is a dispute that has been closed",
	testType:                 "works: this is a test from Countersign",
}

// sentence is an event for a person: "H-16 is held for review: refund $10.24, order 341, customer 1".
func sentence(hook store.WebhookID, e guard.WebhookEvent) string {
	d := data(hook, e)
	var details []string
	if e.Action != "" {
		details = append(details, view.Terms(e.Terms))
	}
	if d.Urgency != "" {
		details = append(details, fmt.Sprintf("%s urgency", d.Urgency))
	}
	if d.Invoice != "" {
		details = append(details, "order "+string(d.Invoice))
	}
	if d.Customer != "" {
		details = append(details, "customer "+string(d.Customer))
	}
	text := d.ID + " " + news[e.Type]
	if details != nil {
		text += ": " + strings.Join(details, ", ")
	}
	return view.Line(text)
}
