package understand

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/ollama"
)

const (
	// mostRequests bounds how many labels the model writes for one message.
	mostRequests   = 4
	tokensPerLabel = 16
)

// Model reads with a language model and the classifier together. It is safe for concurrent use.
type Model struct {
	client     *ollama.Client
	name       string
	classifier *classify.Classifier
	prefix     []ollama.Message
}

// NewModel returns a reader that uses the named chat model. It makes no call.
func NewModel(client *ollama.Client, name string) *Model {
	return &Model{client: client, name: name, classifier: classify.Builtin(), prefix: prefix()}
}

// Warm has the server load the model and read the part of the prompt that never changes.
func (m *Model) Warm(ctx context.Context) error {
	_, err := m.client.Chat(ctx, ollama.Request{Model: m.name, Messages: m.prompt(nil, "Hello"), MaxTokens: 1})
	return err
}

// Read asks the model to choose among the classifier's shortlist. If the model fails, so does Read.
func (m *Model) Read(ctx context.Context, thread []Exchange, message string) (Plan, error) {
	plan, reading := begin(m.classifier, message)
	count := min(max(len(reading.Clauses), 1), mostRequests)
	votes, err := m.ask(ctx, &plan, ollama.Request{
		Model:     m.name,
		Messages:  m.prompt(thread, message),
		Schema:    schema(shortlist(reading), count),
		MaxTokens: count * tokensPerLabel,
	})
	if err != nil {
		return Plan{}, err
	}
	plan.weigh(reading.Clauses, votes)
	return plan, nil
}

// ask gets valid labels from the model, in at most two tries.
func (m *Model) ask(ctx context.Context, plan *Plan, request ollama.Request) ([]vote, error) {
	for range 2 {
		reply, err := m.client.Chat(ctx, request)
		if err != nil {
			return nil, err
		}
		plan.Usage.Calls++
		plan.Usage.PromptTokens += reply.PromptTokens
		plan.Usage.ReplyTokens += reply.ReplyTokens
		plan.Prompt, plan.Answer = transcript(request), reply.Text
		if votes, ok := parseVotes(reply); ok {
			return votes, nil
		}
		// At temperature 0 the same request would get the same answer.
		request.Messages[len(request.Messages)-1].Text += "\n(Answer only with a JSON list of labels.)"
		request.MaxTokens *= 2
	}
	return nil, fmt.Errorf("%w: twice, %s did not answer with a list of labels; try again, or choose another model with --model",
		ollama.ErrGarbage, m.name)
}

// vote is a label that the model chose.
type vote struct {
	label classify.Label
	// belief is the probability that the model gave the label's own tokens. It is low when the schema forced them.
	belief float64
}

func parseVotes(reply ollama.Reply) ([]vote, bool) {
	var labels []classify.Label
	if err := json.Unmarshal([]byte(reply.Text), &labels); err != nil || len(labels) == 0 {
		return nil, false
	}
	votes := make([]vote, len(labels))
	for i, label := range labels {
		if !slices.Contains(classify.Labels(), label) {
			return nil, false
		}
		votes[i] = vote{label, belief(reply.Tokens, label)}
	}
	return votes, true
}

// belief multiplies the probabilities of the tokens that spell a label. A server that reports none is taken at its word.
func belief(tokens []ollama.Token, label classify.Label) float64 {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(t.Text)
	}
	start := strings.Index(text.String(), `"`+string(label)+`"`) + 1
	var at int
	var logProb float64
	for _, t := range tokens {
		if start > 0 && at+len(t.Text) > start && at < start+len(label) {
			logProb += t.LogProb
		}
		at += len(t.Text)
	}
	return math.Exp(logProb)
}
