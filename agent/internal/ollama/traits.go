package ollama

import (
	"context"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// The tags round a model's reasoning. Some templates write the first themselves, so that a reply has only the second.
const (
	thinkStart = "<think>"
	thinkEnd   = "</think>"
)

// knownThinkers start the names of models that ignore `think: false`, for servers too old to say so.
var knownThinkers = []string{"gpt-oss", "qwen3-vl", "qwen3:4b", "qwen3:30b", "qwen3:235b"}

// traits are what a model can do, by the server's account.
type traits struct {
	chats, embeds, tools bool
	// mayThink says that it can reason before it answers, and alwaysThinks that this can't be turned off.
	mayThink, alwaysThinks bool
}

// traitsOf asks about a local model, once for each version of it.
func (c *Client) traitsOf(ctx context.Context, name string) (traits, error) {
	listed, err := c.find(ctx, name)
	if err != nil {
		return traits{}, err
	}
	return c.show(ctx, listed)
}

func (c *Client) show(ctx context.Context, listed Model) (found traits, err error) {
	if known, ok := c.shown.Load(listed); ok {
		found, _ = known.(traits)
		return found, nil
	}
	err = c.lookup(ctx, func(ctx context.Context) error {
		shown, err := c.api.Show(ctx, &api.ShowRequest{Model: listed.Name})
		if err == nil {
			found = readTraits(strings.ToLower(listed.Name), shown)
			c.shown.Store(listed, found)
		}
		return err
	})
	return found, err
}

func readTraits(name string, shown *api.ShowResponse) traits {
	can := func(what model.Capability) bool { return slices.Contains(shown.Capabilities, what) }
	t := traits{embeds: can(model.CapabilityEmbedding), tools: can(model.CapabilityTools)}
	t.chats = can(model.CapabilityCompletion) && !t.embeds
	if len(shown.Capabilities) == 0 { // older servers list none
		t.embeds = strings.Contains(name, "embed") || strings.Contains(shown.Details.Family, "bert")
		t.chats = !t.embeds
	}
	if shown.Thinking != nil && len(shown.Thinking.Values) > 0 {
		t.alwaysThinks = !shown.Thinking.Supports(false)
	} else if can(model.CapabilityThinking) && !strings.Contains(name, "instruct") {
		t.alwaysThinks = slices.ContainsFunc(knownThinkers, func(known string) bool { return strings.HasPrefix(name, known) })
	}
	t.mayThink = t.alwaysThinks || can(model.CapabilityThinking) || strings.Contains(shown.Template, thinkStart)
	return t
}

// answerIn drops any reasoning from a reply. It is false if the reply never got past its reasoning.
func answerIn(text string) (answer string, ok bool) {
	if _, after, found := strings.Cut(text, thinkEnd); found {
		return strings.TrimSpace(after), true
	}
	return text, !strings.HasPrefix(strings.TrimSpace(text), thinkStart)
}
