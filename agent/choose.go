package agent

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/ollama"
)

// found are the models to use, either of which may be empty, and the server that has them.
type found struct {
	client          *ollama.Client
	model, embedder string
}

// Choose returns the agent for the options. A model that was named and can't be used is an error, never a silent
// switch.
func Choose(ctx context.Context, o Options) (*Agent, error) {
	o.Planner = cmp.Or(o.Planner, planners[0].name)
	if !slices.Contains(Planners(), o.Planner) {
		return nil, fmt.Errorf("there is no planner %q: use one of %v", o.Planner, Planners())
	}
	f, err := find(ctx, o)
	if err != nil {
		return nil, err
	}
	return build(ctx, f, o)
}

// Better returns an agent with more readers if Ollama has started, or gained a model, since this one was chosen.
// Otherwise it returns nil.
func (a *Agent) Better(ctx context.Context) *Agent {
	if !a.CanImprove() {
		return nil
	}
	o := *a.options
	if a.client != nil {
		o.Model = a.name
	}
	o.EmbedModel = cmp.Or(a.embedder, o.EmbedModel)
	f, err := find(ctx, o)
	if err != nil || cmp.Or(f.model, BuiltinName) == a.name && f.embedder == a.embedder {
		return nil
	}
	better, _ := build(ctx, f, *a.options) // the default planner can't fail
	return better
}

// CanImprove says whether a model was left for it to choose, and it found none.
func (a *Agent) CanImprove() bool {
	o := a.options
	return o != nil && o.Model != BuiltinName && o.Planner == planners[0].name &&
		(a.client == nil || o.EmbedModel == "" && a.embedder == "")
}

func build(ctx context.Context, f found, o Options) (a *Agent, err error) {
	a = &Agent{name: cmp.Or(f.model, BuiltinName), embedder: f.embedder, options: &o}
	if f.model != "" {
		a.client = f.client
	}
	switch p := planners[slices.Index(Planners(), o.Planner)]; {
	case p.build == nil:
		a.planner = newDialog(f, o)
	case f.model == "":
		return nil, fmt.Errorf("--agent %s needs a language model with the tools capability: name one with --model", p.name)
	default:
		if a.planner, err = p.build(ctx, f.client, f.model); err != nil {
			return nil, fmt.Errorf("can't use --agent %s: %w", p.name, err)
		}
	}
	return a, nil
}

// find checks the models that were named, and takes the best installed for those that weren't.
func find(ctx context.Context, o Options) (f found, err error) {
	embeds := o.Planner == planners[0].name && !strings.EqualFold(o.EmbedModel, NoEmbedModel) &&
		(o.EmbedModel != "" || o.Model != BuiltinName)
	if o.Model == BuiltinName && !embeds {
		return f, nil
	}
	if f.client, err = ollama.New(o.Host); err != nil {
		return f, err
	}
	var unreachable error // having no Ollama is the ordinary case
	switch o.Model {
	case BuiltinName:
	case "":
		f.model, unreachable = f.client.Best(ctx)
	default:
		f.model, err = o.Model, f.client.Check(ctx, o.Model)
	}
	switch {
	case err != nil || !embeds:
	case o.EmbedModel != "":
		f.embedder, err = o.EmbedModel, f.client.CheckEmbedder(ctx, o.EmbedModel)
	case unreachable == nil:
		f.embedder, _ = f.client.BestEmbedder(ctx)
	}
	return f, cmp.Or(err, ctx.Err())
}
