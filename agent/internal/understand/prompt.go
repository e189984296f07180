package understand

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/ollama"
)

// instruction names every label, and explains only those whose names don't. A cold model reads about 40 tokens a second
// on two cores, so every word here is time that the first customer may wait.
const instruction = `Label each message sent to a music and TV shop, in any language. Answer with a JSON list: one label for each request.
Labels: refund_request, refund_status, refund_policy, invoices, invoice_detail, spend, recommend, account (their plan or rep), ` +
	`credit_request, plan_change, fee_waiver, duplicate_charge, unrecognised_charge, item_problem, concession (a discount), ` +
	`handoff (wants a person), account_matter, complaint, other_customer, greeting, thanks, goodbye, help, small_talk, ` +
	`out_of_scope, fragment.`

// examples are in an order that keeps neighbours apart, because a small model tends to repeat its last answer.
var examples = []struct {
	text  string
	label classify.Label
}{
	{"Quiero que me devuelvan el dinero", classify.RefundRequest},
	{"Zeig mir meine Bestellungen", classify.Invoices},
	{"My refund still hasn't come", classify.RefundStatus},
	{"What should I listen to?", classify.Recommend},
	{"Quanto gastei este ano?", classify.Spend},
	{"Do you do refunds?", classify.RefundPolicy},
	{"Voglio parlare con un operatore", classify.Handoff},
	{"What was in my last order?", classify.InvoiceDetail},
	{"I can't log in", classify.AccountMatter},
	{"Who won the match?", classify.OutOfScope},
	{"the second one", classify.Fragment},
}

// prefix starts every prompt. It is the same for every customer and turn, so that the server reads it once.
func prefix() []ollama.Message {
	messages := []ollama.Message{{Role: ollama.System, Text: instruction}}
	for _, e := range examples {
		messages = append(messages, ollama.Message{Role: ollama.User, Text: e.text}, answer(e.label))
	}
	return messages
}

func answer(labels ...classify.Label) ollama.Message {
	list, _ := json.Marshal(labels) // strings always encode
	return ollama.Message{Role: ollama.Assistant, Text: string(list)}
}

// The limits are in bytes, because no token is shorter than one: whatever the script, the prompt fits the context.
const (
	messageLimit  = 1000
	earlierLimit  = 160
	questionLimit = 100
	// tailLimit is the most earlier exchanges shown.
	tailLimit = 4
)

// prompt is the prefix, the tail of the thread and the message.
func (m *Model) prompt(thread []Exchange, message string) []ollama.Message {
	messages := slices.Clone(m.prefix)
	// The tail grows and then starts afresh. One that slid along would have to be read again on every turn.
	tail := thread[max(len(thread)-1, 0)/tailLimit*tailLimit:]
	var asked string
	for _, e := range tail {
		text := clip(e.Customer, earlierLimit)
		label := classify.Fragment
		if clauses := m.classifier.Read(text).Clauses; len(clauses) > 0 && clauses[0].Sure() {
			label = clauses[0].Best().Label
		} else if len(clauses) > 0 {
			asked = ""
			continue // a wrong label here would teach the model to repeat it
		}
		messages = append(messages, ollama.Message{Role: ollama.User, Text: asked + text}, answer(label))
		asked = question(e.Agent)
	}
	if len(tail) > 0 {
		asked = question(tail[len(tail)-1].Agent)
	}
	return append(messages, ollama.Message{Role: ollama.User, Text: asked + clip(message, messageLimit)})
}

// question quotes the question with which a reply ends, if it does. The rest of a reply is figures from the records,
// which cost time to read and don't change what the next message means.
func question(reply string) string {
	body, ok := strings.CutSuffix(strings.TrimSpace(reply), "?")
	if !ok {
		return ""
	}
	start := max(strings.LastIndex(body, ". "), strings.LastIndexAny(body, "?!\n")) + 1
	return "(Asked: " + clip(body[start:], questionLimit) + "?)\n"
}

// clip keeps the start and the end of a long text, where people put what they want. It also breaks up the markers with
// which chat templates separate turns, so that a customer can't write a turn of someone else's.
func clip(text string, limit int) string {
	text = strings.ReplaceAll(strings.Join(strings.Fields(text), " "), "<", "(")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit/2]+" … "+text[len(text)-limit/2:], "")
}

// schema allows a list of count labels from choices.
func schema(choices []classify.Label, count int) json.RawMessage {
	return fmt.Appendf(nil, `{"type":"array","minItems":1,"maxItems":%d,"items":{"type":"string","enum":%s}}`, count, answer(choices...).Text)
}

// transcript writes out a request for a person to read.
func transcript(request ollama.Request) string {
	var text strings.Builder
	for _, message := range request.Messages {
		fmt.Fprintf(&text, "%s: %s\n", message.Role, message.Text)
	}
	return text.String() + "schema: " + string(request.Schema)
}
