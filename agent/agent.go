// Package agent turns a customer's message into tool calls and a reply. Whatever model it runs on, it reads only that
// customer's rows, changes nothing except through the gate, and says nothing that the records don't back.
package agent

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/planner"
	"countersign/agent/internal/planner/loop"
	"countersign/agent/internal/planner/plan"
	"countersign/agent/internal/planner/script"
	"countersign/agent/internal/understand"
)

// BuiltinName is the name of the model that needs no server.
const BuiltinName = "builtin"

// Agent is a model and a way of using it. It is safe for concurrent use.
type Agent struct {
	name    string
	planner planner.Planner
	client  *ollama.Client // nil unless it runs on a language model
	warmed  atomic.Bool    // someone wants the prompt kept cached
}

// Builtin is the agent that needs no language model.
func Builtin() *Agent { return &Agent{name: BuiltinName, planner: plan.New(understand.Builtin())} }

// Scripted is an agent that replays JSON Lines, one line for each customer message.
func Scripted(name, lines string) (*Agent, error) {
	s, err := script.Parse(lines)
	if err != nil {
		return nil, fmt.Errorf("can't read %s: %w", name, err)
	}
	return &Agent{name: name, planner: s}, nil
}

// Options choose a language model.
type Options struct {
	// Host is Ollama's address, written as OLLAMA_HOST is. Empty is this machine's default.
	Host string
	// Model is an Ollama model. Empty is the best one installed, or else builtin.
	Model string
	// Planner is one of [Planners]. Empty is the first.
	Planner string
	// EmbedModel is Ollama's embedding model, or [NoEmbedModel]. Empty is the best one installed, unless Model is builtin.
	EmbedModel string
	// CacheDir is where the embeddings of example phrases are kept between runs. Empty keeps them in memory only.
	CacheDir string
	// Impatient has a turn go ahead with the readers that are ready while [Agent.Warm] readies the others. Otherwise a
	// turn waits for every reader.
	Impatient bool
}

// NoEmbedModel, as [Options.EmbedModel], turns embeddings off.
const NoEmbedModel = "none"

// planners makes each way of using a language model, the default first.
var planners = []struct {
	name  string
	build func(ctx context.Context, client *ollama.Client, model string) (planner.Planner, error)
}{
	{"plan", func(_ context.Context, client *ollama.Client, model string) (planner.Planner, error) {
		return plan.New(understand.NewModel(client, model)), nil
	}},
	{"tools", loop.Flat},
	{"supervisor", loop.Supervisor},
}

// Planners names the ways of using a language model, the default first.
func Planners() []string {
	var names []string
	for _, p := range planners {
		names = append(names, p.name)
	}
	return names
}

// Choose returns the agent for the options. A model that was named and can't be used is an error, never a silent
// switch.
func Choose(ctx context.Context, o Options) (*Agent, error) {
	o.Planner = cmp.Or(o.Planner, planners[0].name)
	client, model, err := find(ctx, o)
	if err != nil {
		return nil, err
	}
	if client == nil && o.Planner == planners[0].name {
		return Builtin(), nil
	}
	for _, p := range planners {
		if p.name == o.Planner && client == nil {
			return nil, fmt.Errorf("--agent %s needs a language model with the tools capability: name one with --model", p.name)
		} else if p.name == o.Planner {
			built, err := p.build(ctx, client, model)
			if err != nil {
				return nil, fmt.Errorf("can't use --agent %s: %w", p.name, err)
			}
			return &Agent{name: model, planner: built, client: client}, nil
		}
	}
	return nil, fmt.Errorf("there is no planner %q: use one of %v", o.Planner, Planners())
}

// find returns the language model to use, or a nil client for none.
func find(ctx context.Context, o Options) (*ollama.Client, string, error) {
	if o.Model == BuiltinName {
		return nil, "", nil
	}
	client, err := ollama.New(o.Host)
	if err != nil {
		return nil, "", err
	}
	if o.Model != "" {
		return client, o.Model, client.Check(ctx, o.Model)
	}
	best, _ := client.Best(ctx) // having no Ollama is the ordinary case
	if best == "" {
		return nil, "", ctx.Err()
	}
	return client, best, nil
}

// Name is the model's name.
func (a *Agent) Name() string { return a.name }

// UsesLanguageModel is false for builtin and for scripts.
func (a *Agent) UsesLanguageModel() bool { return a.client != nil }

// Warm has the model read the fixed part of its prompt, so that the first turn doesn't wait for that.
func (a *Agent) Warm(ctx context.Context) error {
	if warmer, ok := a.planner.(planner.Warmer); ok {
		a.warmed.Store(true)
		return warmer.Warm(ctx)
	}
	return nil
}
