package agent

import (
	"context"

	"countersign/agent/internal/ollama"
)

// DefaultModel is the model to pull when the user names none.
const DefaultModel = ollama.DefaultModel

// Server is what an Ollama server says about itself.
type Server struct {
	Address string
	Version string
	Models  []string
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
	models, err := client.Models(ctx)
	for _, model := range models {
		if !model.Remote {
			server.Models = append(server.Models, model.Name)
		}
	}
	return server, err
}

// Pull has the Ollama at host download a model. Progress gets each step, with its bytes if it has a size.
func Pull(ctx context.Context, host, model string, progress func(step string, done, total int64)) error {
	client, err := ollama.New(host)
	if err != nil {
		return err
	}
	return client.Pull(ctx, model, func(p ollama.Progress) { progress(p.Status, p.Completed, p.Total) })
}
