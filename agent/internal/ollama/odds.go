package ollama

import (
	"context"
	"fmt"
	"strings"
)

// mostRivals is the most tokens that a server reports for one place.
const mostRivals = 20

// Odds are the likeliest first tokens of a reply.
type Odds struct {
	Tokens       []Token
	PromptTokens int // cached ones included
}

// NextToken has the model write one token, and returns those that it might have written. It fails with [ErrNoLogprobs]
// on a server that reports no probabilities, and with [ErrThinks] if the model begins to reason instead.
func (c *Client) NextToken(ctx context.Context, model string, messages []Message) (Odds, error) {
	reply, err := c.Chat(ctx, Request{Model: model, Messages: messages, MaxTokens: 1, Rivals: mostRivals})
	switch {
	case err != nil:
		return Odds{}, err
	case len(reply.Tokens) == 0 && reply.Text == "":
		// The model ended its reply at once, which favours no token.
		return Odds{PromptTokens: reply.PromptTokens}, nil
	case len(reply.Tokens) == 0 || len(reply.Tokens[0].Rivals) == 0:
		return Odds{}, NoLogprobs(model)
	case strings.TrimSpace(reply.Tokens[0].Text) == thinkStart:
		return Odds{}, thinks(model)
	}
	return Odds{Tokens: reply.Tokens[0].Rivals, PromptTokens: reply.PromptTokens}, nil
}

// NoLogprobs is the error for a reply that came without its probabilities.
func NoLogprobs(model string) error {
	return fmt.Errorf("%w for %s; update Ollama to %s or later, or choose another model", ErrNoLogprobs, model, OldestServer)
}
