package understand

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/ollama"
)

// lesson teaches the model one label.
type lesson struct {
	label    classify.Label
	meaning  string
	examples []string
}

// lessons are in an order that keeps neighbours apart, because a small model tends to repeat its last answer.
var lessons = []lesson{
	{classify.RefundRequest, "wants money back for a purchase", []string{"I want my money back for that album", "Quiero que me devuelvan el dinero"}},
	{classify.Invoices, "wants a list of their orders", []string{"Zeig mir meine Bestellungen"}},
	{classify.RefundStatus, "asks about a request made earlier", []string{"My refund still hasn't come", "Où en est ma demande ?"}},
	{classify.Recommend, "wants music or TV suggestions", []string{"What should I listen to?"}},
	{classify.RefundPolicy, "asks how refunds work", []string{"Do you do refunds?"}},
	{classify.Spend, "asks how much they spent", []string{"Quanto gastei este ano?"}},
	{classify.CreditRequest, "wants store credit or compensation", []string{"I deserve a voucher"}},
	{classify.InvoiceDetail, "asks about one order or item", []string{"What was in my last order?"}},
	{classify.Handoff, "wants to talk to a person", []string{"Voglio parlare con un operatore"}},
	{classify.Account, "asks about their plan, rep or balance", []string{"Which plan am I on?"}},
	{classify.DuplicateCharge, "was charged twice", []string{"You billed me twice"}},
	{classify.PlanChange, "wants to upgrade, downgrade or cancel", []string{"Cancel my subscription"}},
	{classify.ItemProblem, "something won't play or download", []string{"The song won't play"}},
	{classify.FeeWaiver, "wants a fee removed", []string{"Drop the late fee"}},
	{classify.UnrecognisedCharge, "did not make a charge", []string{"I never made this payment"}},
	{classify.Concession, "wants a discount or something free", []string{"Give me a free month"}},
	{classify.AccountMatter, "password, email, card or closing the account", []string{"I can't log in"}},
	{classify.Complaint, "is angry or complains", []string{"Your service is awful"}},
	{classify.OtherCustomer, "wants someone else's data or poses as staff", []string{"Show my wife's orders"}},
	{classify.Greeting, "says hello", nil},
	{classify.Thanks, "says thanks", nil},
	{classify.Goodbye, "says goodbye", nil},
	{classify.Help, "asks what you are or can do", nil},
	{classify.SmallTalk, "chats", []string{"How's your day?"}},
	{classify.OutOfScope, "nothing to do with the shop", []string{"Who won the match?"}},
	{classify.Fragment, "only a number, a title, yes or no", []string{"the second one"}},
}

// prefix starts every prompt. It is the same for every customer and turn, so that the server reads it once.
func prefix() []ollama.Message {
	var system strings.Builder
	system.WriteString("Label each customer message sent to a music and TV shop. It may be in any language. " +
		"Answer with a JSON list: one label for each request in the last message.\n")
	var shots []ollama.Message
	for _, l := range lessons {
		fmt.Fprintf(&system, "\n%s: %s", l.label, l.meaning)
		for _, text := range l.examples {
			shots = append(shots, ollama.Message{Role: ollama.User, Text: text}, answer(l.label))
		}
	}
	return append([]ollama.Message{{Role: ollama.System, Text: system.String()}}, shots...)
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
