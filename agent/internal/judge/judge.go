// Package judge has a language model answer a yes-or-no question about a text. It gives no answer rather than a guess.
package judge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"countersign/agent/internal/ollama"
)

var (
	// ErrNoAnswer wraps every failure to answer.
	ErrNoAnswer = errors.New("no answer")
	// ErrUnsure is the failure of a model that worked, but found yes and no about as likely, or neither likely.
	ErrUnsure = fmt.Errorf("%w: the model was unsure", ErrNoAnswer)
)

const (
	// sure is the least share of the model's belief that an answer needs.
	sure = 0.6
	// forced is the probability of yes and no together below which only the schema made the model say either.
	forced      = 0.05
	replyTokens = 16
	rivals      = 10
)

// Model is a language model that judges.
type Model struct {
	Client *ollama.Client
	Name   string
}

// Ask answers a question about a text. A text that doesn't fit the context has no answer.
func (m Model) Ask(ctx context.Context, question, about string) (bool, error) {
	request := m.request(question, about)
	if request.Size()+replyTokens > ollama.ContextTokens {
		return false, fmt.Errorf("%w: the text is too long for %s to read", ErrNoAnswer, m.Name)
	}
	reply, err := m.Client.Chat(ctx, request)
	if err != nil {
		return false, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	var answer string
	if json.Unmarshal([]byte(reply.Text), &answer) != nil || answer != "yes" && answer != "no" {
		return false, fmt.Errorf("%w: %s said neither yes nor no", ErrNoAnswer, m.Name)
	}
	if len(reply.Tokens) == 0 {
		return false, fmt.Errorf("%w: %w", ErrNoAnswer, ollama.NoLogprobs(m.Name))
	}
	if belief(reply.Tokens, answer) < sure {
		return false, ErrUnsure
	}
	return answer == "yes", nil
}

// belief is the answer's share of the probability that the model gave to yes and no, however they are spelt.
func belief(tokens []ollama.Token, answer string) float64 {
	bare := func(t ollama.Token) string { return strings.ToLower(strings.Trim(t.Text, "\" \n")) }
	for _, token := range tokens {
		if bare(token) == "" || token.Rivals == nil {
			continue
		}
		odds := map[string]float64{}
		for _, rival := range token.Rivals {
			odds[bare(rival)] += math.Exp(rival.LogProb)
		}
		if odds["yes"]+odds["no"] < forced {
			return 0
		}
		return odds[answer] / (odds["yes"] + odds["no"])
	}
	return 0
}
