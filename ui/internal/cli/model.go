package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"countersign/agent"
)

type pulledJSON struct {
	Model      string `json:"model"`
	EmbedModel string `json:"embed_model,omitempty"`
}

func (c *console) modelCmd() *cobra.Command {
	return family("model", "Get a language model", &cobra.Command{
		Use: "pull [NAME]", Args: cobra.MaximumNArgs(1),
		Short: fmt.Sprintf("Have Ollama download a model, by default %s, and %s for embeddings", agent.DefaultModel, agent.DefaultEmbedModel),
		RunE: func(cmd *cobra.Command, args []string) error {
			return c.pullModels(cmd.Context(), cmp.Or(strings.Join(args, ""), agent.DefaultModel))
		},
	})
}

func (c *console) pullModels(ctx context.Context, name string) error {
	if err := c.pull(ctx, name); err != nil {
		return err
	}
	host, pulled := c.options.OllamaHost, pulledJSON{Model: name}
	if _, err := agent.Choose(ctx, agent.Options{Host: host, Model: agent.BuiltinName, EmbedModel: name}); err == nil {
		c.result(pulled, "%s is ready. Use it with `console --embed-model %[1]s`.", name)
		return nil
	}
	if embedder := cmp.Or(c.options.EmbedModel, agent.DefaultEmbedModel); !strings.EqualFold(embedder, agent.NoEmbedModel) {
		// The agent works without it, so the model that was asked for still counts as pulled.
		if err := c.pull(ctx, embedder); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			c.note("warning: %s, for embeddings, wasn't pulled: %v", embedder, err)
		} else {
			pulled.EmbedModel = embedder
		}
	}
	if _, err := agent.Choose(ctx, agent.Options{Host: host, Model: name, EmbedModel: agent.NoEmbedModel}); err != nil {
		c.note("warning: %v", err)
	}
	c.result(pulled, "%s is ready. Use it with `console --model %[1]s`.", name)
	if pulled.EmbedModel != "" && !c.json {
		c.say("%s is ready too, for embeddings.", pulled.EmbedModel)
	}
	return nil
}

func (c *console) pull(ctx context.Context, name string) error {
	defer c.progress("")
	last := ""
	return agent.Pull(ctx, c.options.OllamaHost, name, func(step string, done, total int64) {
		if step != last {
			c.progress("")
			c.note("%s: %s", name, step)
		}
		if last = step; total > 0 {
			c.progress(fmt.Sprintf("%d%% of %d MB", 100*done/total, total>>20))
		}
	})
}
