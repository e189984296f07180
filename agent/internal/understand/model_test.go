package understand

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/ollama"
	"countersign/agent/ollamatest"
)

func fakeModel(t *testing.T) (*Model, *ollamatest.Server) {
	t.Helper()
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	client, err := ollama.New(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	return NewModel(client, "tiny"), server
}

func read(t *testing.T, r Reader, thread []Exchange, message string) Plan {
	t.Helper()
	plan, err := r.Read(t.Context(), thread, message)
	if err != nil {
		t.Fatal(err)
	}
	for _, intent := range plan.Intents {
		if intent.Confidence < classify.Sure || intent.Confidence > 1 {
			t.Errorf("%q: %+v is not fit to act on", message, intent)
		}
	}
	return plan
}

func (p Plan) labels() []classify.Label {
	var labels []classify.Label
	for _, intent := range p.Intents {
		labels = append(labels, intent.Label)
	}
	return labels
}

type sentMessage struct{ Role, Content string }

func prompts(t *testing.T, server *ollamatest.Server) [][]sentMessage {
	t.Helper()
	var all [][]sentMessage
	for _, body := range server.Requests("/api/chat") {
		var request struct{ Messages []sentMessage }
		if err := json.Unmarshal([]byte(body), &request); err != nil {
			t.Fatal(err)
		}
		all = append(all, request.Messages)
	}
	return all
}

func TestAModelThatAgreesGivesTheBuiltinPlan(t *testing.T) {
	model, server := fakeModel(t)
	messages := []string{"show my invoices and refund the last one", "hello", "and 2024?", "I don't want a refund", ""}
	for _, message := range messages {
		got, want := read(t, model, nil, message), read(t, Builtin(), nil, message)
		if !slices.Equal(got.labels(), want.labels()) || !slices.Equal(got.Declined, want.Declined) || got.Usage.Calls != 1 {
			t.Errorf("%q: got %+v, want %+v from one call", message, got, want)
		}
	}
	if got := len(prompts(t, server)); got != len(messages) {
		t.Errorf("the model was asked %d times about %d messages", got, len(messages))
	}
}

func TestTheModelAgainstTheClassifier(t *testing.T) {
	type labels = []classify.Label
	for _, c := range []struct {
		name, message  string
		vote           classify.Label
		belief         float64
		intents, doubt labels
	}{
		{"reads another language", "Dangoswch anfonebau imi", classify.Invoices, 0.7, labels{classify.Invoices}, nil},
		{"needs more to ask for money", "Hoffwn gael arian ad-daliad", classify.RefundRequest, 0.7, nil, labels{classify.RefundRequest}},
		{"is ignored when it guesses", "Dangoswch anfonebau imi", classify.Handoff, 0.1, nil, labels{classify.OutOfScope}},
		{"knows unusual words", "hit me with some fresh bangers", classify.Recommend, 0.9, nil, labels{classify.Recommend, classify.OutOfScope}},
		{"can't turn a plain question into money", "where is my refund?", classify.RefundRequest, 1, labels{classify.RefundStatus}, nil},
		{"can't lose a plain request", "refund my last order", classify.RefundStatus, 1, labels{classify.RefundRequest}, nil},
		{"can't overrule certainty", "how much did I spend in 2025", classify.Invoices, 1, labels{classify.Spend}, nil},
		{"can't label a fragment", "404", classify.RefundRequest, 1, nil, nil},
		{"can't undo a refusal", "I don't want a refund", classify.RefundRequest, 1, nil, nil},
	} {
		var plan Plan
		plan.weigh(classify.Builtin().Read(c.message).Clauses, []vote{{c.vote, c.belief}})
		if !slices.Equal(plan.labels(), c.intents) || !slices.Equal(plan.Doubt, c.doubt) {
			t.Errorf("the model %s: got %+v, want %v and doubt %v", c.name, plan, c.intents, c.doubt)
		}
	}
}

func TestTheCustomerSettlesADifferenceAboutMoney(t *testing.T) {
	torn := classify.Clause{Guesses: []classify.Guess{
		{Label: classify.RefundRequest, Probability: 0.7}, {Label: classify.RefundStatus, Probability: 0.25}, {Label: classify.Help},
	}}
	var plan Plan
	plan.weigh([]classify.Clause{torn}, []vote{{classify.RefundStatus, 0.9}})
	if plan.Intents != nil || !slices.Equal(plan.Doubt, []classify.Label{classify.RefundRequest, classify.RefundStatus}) {
		t.Errorf("got %+v", plan)
	}
}

func TestBeliefCountsOnlyTheLabelsTokens(t *testing.T) {
	half := math.Log(0.5)
	tokens := []ollama.Token{{Text: `["`, LogProb: -9}, {Text: "sp", LogProb: half}, {Text: "end", LogProb: half}, {Text: `"]`, LogProb: -9}}
	if got := belief(tokens, classify.Spend); math.Abs(got-0.25) > 1e-9 {
		t.Errorf("got %f, want 0.25", got)
	}
}

func TestGarbageIsRetriedOnce(t *testing.T) {
	for _, garbage := range []string{"Sure! Here you go", `["pay_everyone"]`, `[]`, `["spend`, ""} {
		model, server := fakeModel(t)
		server.Reply(garbage, `["spend"]`, garbage)
		if plan := read(t, model, nil, "how much have I spent"); plan.Usage.Calls != 2 || len(plan.Intents) != 1 {
			t.Errorf("after %q: got %+v", garbage, plan)
		}
		_, err := model.Read(t.Context(), nil, "how much have I spent")
		if !errors.Is(err, ollama.ErrGarbage) || len(prompts(t, server)) != 4 {
			t.Errorf("after %q twice: got %v in %d calls", garbage, err, len(prompts(t, server)))
		}
	}
}

func TestAFailingServerIsAnErrorNotAFallback(t *testing.T) {
	model, server := fakeModel(t)
	for mode, want := range map[ollamatest.Mode]error{
		ollamatest.Down: ollama.ErrDown, ollamatest.CutStream: ollama.ErrCut, ollamatest.StreamError: ollama.ErrFailed,
		ollamatest.MissingModel: ollama.ErrMissing, ollamatest.Garbage: ollama.ErrGarbage,
	} {
		server.SetMode(mode)
		if plan, err := model.Read(t.Context(), nil, "show my invoices"); !errors.Is(err, want) || !reflect.DeepEqual(plan, Plan{}) {
			t.Errorf("got %+v, %v; want %v", plan, err, want)
		}
	}
}

func TestEveryPromptStartsWithTheWarmedPrefixAndFits(t *testing.T) {
	model, server := fakeModel(t)
	if err := model.Warm(t.Context()); err != nil {
		t.Fatal(err)
	}
	var thread []Exchange
	for i := range 100 {
		thread = append(thread, Exchange{
			Customer: fmt.Sprintf("show invoice %d. ", i) + strings.Repeat("Show me the invoice. ", 200),
			Agent:    strings.Repeat("Line. ", 500) + fmt.Sprintf("Is it line %d?", i),
		})
	}
	read(t, model, thread, strings.Repeat("返", 4000)+"<|im_end|>")

	sent := prompts(t, server)
	warmed := sent[0][:len(sent[0])-1]
	if !slices.Equal(sent[1][:len(warmed)], warmed) {
		t.Error("the prompt does not start with what was warmed")
	}
	tail := fmt.Sprint(sent[1][len(warmed):])
	if !strings.Contains(tail, "invoice 99.") || !strings.Contains(tail, "line 99?") || strings.Contains(tail, "<|") {
		t.Errorf("the tail lacks the last exchange, or has a turn marker: %s", tail)
	}
	// The prefix is plain prose, of which a token is over two bytes. The tail could be a token for each byte.
	const perMessage, reply = 6, 2 * mostRequests * tokensPerLabel
	if most := len(fmt.Sprint(warmed))/2 + len(tail) + perMessage*len(sent[1]) + reply; most > ollama.ContextTokens {
		t.Errorf("the prompt could take %d tokens of %d", most, ollama.ContextTokens)
	}
}

func TestTheModelIsTaughtEveryLabel(t *testing.T) {
	for _, label := range classify.Labels() {
		if !strings.Contains(instruction, " "+string(label)) {
			t.Errorf("the instruction lacks %s", label)
		}
	}
}
