// Package loop is the native tool loop, in which the model picks the calls and writes the reply. It runs flat, with
// every tool, or as a supervisor that keeps the writes and delegates the reads.
package loop

import (
	"context"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/planner"
)

// Loop is a planner on a model with the tools capability. It is safe for concurrent use.
type Loop struct {
	client *ollama.Client
	model  string
	lead   role
}

// Flat returns the loop in which one model has every tool.
func Flat(ctx context.Context, client *ollama.Client, model string) (planner.Planner, error) {
	return &Loop{client, model, generalist}, client.CheckTools(ctx, model)
}

// Supervisor returns the loop that delegates its reads to a billing and a music specialist.
func Supervisor(ctx context.Context, client *ollama.Client, model string) (planner.Planner, error) {
	return &Loop{client, model, supervisor}, client.CheckTools(ctx, model)
}

// Warm has the server load the model and read the instructions and tools, which never change.
func (l *Loop) Warm(ctx context.Context) error {
	request := l.lead.request(l.model, []ollama.Message{{Role: ollama.User, Text: "Hello"}})
	request.MaxTokens = 1
	_, err := l.client.Chat(ctx, request)
	return err
}

// Plan lets the model work until it has replied. If it never does, the records answer for it.
func (l *Loop) Plan(ctx context.Context, turn *planner.Turn) error {
	opening, err := opening(turn)
	if err != nil {
		return err
	}
	r := &run{Loop: l, turn: turn}
	answer, err := r.work(ctx, &task{role: l.lead, history: turn.History, opening: opening, write: turn.Write})
	if err == nil && answer == "" {
		for _, result := range turn.Tools.Results {
			turn.Say(result.Text)
		}
	}
	return err
}
