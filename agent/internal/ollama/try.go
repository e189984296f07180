package ollama

import "context"

// Try puts a small question to a chat model, and reports what would keep it from reading customers' messages. With
// tools, it is asked as a tool loop would ask it, which needs no probabilities.
func (c *Client) Try(ctx context.Context, model string, tools bool) error {
	const enoughForAWord = 24
	request := Request{
		Model: model, MaxTokens: enoughForAWord, Rivals: mostRivals,
		Messages: []Message{{Role: User, Text: "Is snow cold? Answer with one word."}},
	}
	if tools {
		request.Rivals, request.Tools = 0, []Tool{{Name: "get_weather", About: "Look up today's weather."}}
	}
	traits, err := c.traitsOf(ctx, model)
	if err != nil {
		return err
	}
	switch reply, err := c.Chat(ctx, request); {
	case err != nil:
		return err
	case reply.Reasoned, reply.Unfinished && traits.mayThink && !tools:
		return thinks(model)
	case !tools && (len(reply.Tokens) == 0 || len(reply.Tokens[0].Rivals) == 0):
		return NoLogprobs(model)
	}
	return nil
}

// AlwaysThinks says whether a local model reasons even when it is told not to.
func (c *Client) AlwaysThinks(ctx context.Context, listed Model) bool {
	if listed.Remote {
		return false
	}
	traits, err := c.show(ctx, listed)
	return err == nil && traits.alwaysThinks
}
