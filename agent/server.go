package agent

import (
	"context"

	"countersign/agent/internal/ollama"
)

// The models to pull when the user names none: one to chat, and one to embed.
const (
	DefaultModel      = ollama.DefaultModel
	DefaultEmbedModel = ollama.DefaultEmbedder
)

// Server is what an Ollama server says about itself.
type Server struct {
	Address string
	Version string
	Models  []string
	// Needs is the oldest version that will do, if this one is older.
	Needs string
	// Thinkers are the models that are passed over because they always think before they answer.
	Thinkers []string
}

// Inspect asks the Ollama at host for its version and local models. Address is set even if it doesn't answer.
func Inspect(ctx context.Context, host string) (server Server, err error) {
	client, err := ollama.New(host)
	if err != nil {
		return server, err
	}
	server.Address = client.Host()
	if server.Version, err = client.Version(ctx); err != nil {
		return server, err
	}
	if ollama.TooOld(server.Version) {
		server.Needs = ollama.OldestServer
	}
	models, err := client.Models(ctx)
	for _, model := range models {
		if !model.Remote {
			server.Models = append(server.Models, model.Name)
		}
		if client.AlwaysThinks(ctx, model) {
			server.Thinkers = append(server.Thinkers, model.Name)
		}
	}
	return server, err
}

// Try asks the language model a small question, and reports what would keep it from serving: it fails, always thinks,
// or gives no probabilities.
func (a *Agent) Try(ctx context.Context) error {
	if a.client == nil {
		return nil
	}
	return a.client.Try(ctx, a.name, a.options.Planner != planners[0].name)
}

// TryEmbedding is [Agent.Try] for the embedding model.
func (a *Agent) TryEmbedding(ctx context.Context) error {
	if a.embedder == "" {
		return nil
	}
	client, err := ollama.New(a.options.Host)
	if err == nil {
		_, err = client.Embed(ctx, a.embedder, []string{"Where is my order?"})
	}
	return err
}

// Pull has the Ollama at host download a model. Progress gets each step, with its bytes if it has a size.
func Pull(ctx context.Context, host, model string, progress func(step string, done, total int64)) error {
	client, err := ollama.New(host)
	if err != nil {
		return err
	}
	return client.Pull(ctx, model, func(p ollama.Progress) { progress(p.Status, p.Completed, p.Total) })
}
