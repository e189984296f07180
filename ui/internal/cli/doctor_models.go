package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"countersign/agent"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// examineModels asks Ollama about itself, and then puts a question to each model that the agent would use.
func (c *console) examineModels(ctx context.Context) []finding {
	o := c.options
	offline := strings.HasPrefix(o.Model, "script:") ||
		o.Model == agent.BuiltinName && (o.EmbedModel == "" || o.EmbedModel == agent.NoEmbedModel)
	ollama := finding{"ollama", stateOK, "not needed, and not asked"}
	var server agent.Server
	if !offline {
		var err error
		server, err = agent.Inspect(ctx, o.OllamaHost)
		ollama = describeServer(server, err)
	}
	chosen, err := app.ChooseAgent(ctx, o)
	if err != nil {
		return []finding{ollama, {"model", stateProblem, err.Error()}}
	}
	findings := []finding{ollama, c.examineChatModel(ctx, chosen, server.Thinkers)}
	switch {
	case chosen.EmbedModel() != "":
		return append(findings, c.try(ctx, "embedding", chosen.EmbedModel(), chosen.TryEmbedding))
	case server.Models != nil && o.EmbedModel == "" && (o.Planner == "" || o.Planner == agent.Planners()[0]):
		return append(findings, finding{"embedding", stateNote, fmt.Sprintf(
			"none, so the help page is matched by its words alone: run `console model pull %s`", agent.DefaultEmbedModel)})
	}
	return findings
}

func describeServer(server agent.Server, err error) finding {
	place := fmt.Sprintf("%s at %s", server.Version, server.Address)
	switch {
	case err != nil:
		return finding{"ollama", stateNote, err.Error()}
	case server.Needs != "":
		return finding{"ollama", stateNote, fmt.Sprintf("%s is too old to give probabilities: update it to %s or newer", place, server.Needs)}
	case server.Models == nil:
		return finding{"ollama", stateNote, place + " has no models: run `console model pull`"}
	}
	return finding{"ollama", stateOK, place + ", with " + strings.Join(server.Models, ", ")}
}

func (c *console) examineChatModel(ctx context.Context, chosen *agent.Agent, thinkers []string) finding {
	switch {
	case chosen.UsesLanguageModel():
		return c.try(ctx, "model", chosen.Name(), chosen.Try)
	case chosen.Name() != agent.BuiltinName:
		return finding{"model", stateOK, chosen.Name()}
	case thinkers != nil && c.options.Model == "":
		return finding{"model", stateNote, fmt.Sprintf("builtin, since %s always thinks before it answers: "+
			"get a model that doesn't with `console model pull`", strings.Join(thinkers, ", "))}
	}
	return finding{"model", stateNote, "builtin, which is not a language model: for one, install Ollama and run `console model pull`"}
}

func (c *console) try(ctx context.Context, check, name string, try func(context.Context) error) finding {
	c.progress("trying " + name + ", which may have to load")
	defer c.progress("")
	start := time.Now()
	if err := try(ctx); err != nil {
		return finding{check, stateProblem, err.Error()}
	}
	return finding{check, stateOK, fmt.Sprintf("%s, which answered in %s", name, view.Took(time.Since(start)))}
}
