// Package agent turns a customer's message into tool calls and a reply. Whatever model it runs on, it reads only that
// customer's rows, changes nothing except through the gate, and says nothing that the records don't back.
package agent

import (
	"context"
	"fmt"
	"sync/atomic"

	"countersign/agent/internal/dialog"
	"countersign/agent/internal/ollama"
	"countersign/agent/internal/planner"
	"countersign/agent/internal/planner/loop"
	"countersign/agent/internal/planner/script"
	"countersign/agent/internal/read"
)

// BuiltinName is the name of the model that needs no server.
const BuiltinName = "builtin"

// Agent is a model and a way of using it. It is safe for concurrent use.
type Agent struct {
	name     string
	planner  planner.Planner
	client   *ollama.Client // nil unless it runs on a language model
	warmed   atomic.Bool    // someone wants the prompt kept cached
	embedder string
	// options are those that it was chosen by, if it was.
	options *Options
}

// Builtin is the agent that needs no language model.
func Builtin() *Agent { return &Agent{name: BuiltinName, planner: newDialog(found{}, Options{})} }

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

// NoEmbedModel turns embeddings off, as [Options.EmbedModel].
const NoEmbedModel = "none"

// planners makes each way of using a language model, the default first.
var planners = []struct {
	name  string
	build func(ctx context.Context, client *ollama.Client, model string) (planner.Planner, error)
}{
	{name: "plan"},
	{"tools", loop.Flat},
	{"supervisor", loop.Supervisor},
}

// newDialog is the default planner, with whichever readers were found. A name that is empty leaves that reader out.
func newDialog(f found, o Options) planner.Planner {
	return dialog.New(read.New(read.Config{
		Client: f.client, Model: f.model, EmbedModel: f.embedder, CacheDir: o.CacheDir, Impatient: o.Impatient,
	}))
}

// Planners names the ways of using a language model, the default first.
func Planners() []string {
	var names []string
	for _, p := range planners {
		names = append(names, p.name)
	}
	return names
}

// EmbedModel is the embedding model's name, or empty if there is none.
func (a *Agent) EmbedModel() string { return a.embedder }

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
