package ollama

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ollama/ollama/api"
)

// embedBatch keeps each request short, so that a customer's message never queues long behind a help page.
const embedBatch = 16

// Embed returns a vector of length 1 for each text. A text that is longer than the model reads is cut to fit.
func (c *Client) Embed(ctx context.Context, model string, texts []string) ([][]float32, error) {
	if _, err := c.find(ctx, model); err != nil {
		return nil, err
	}
	vectors := make([][]float32, 0, len(texts))
	for batch := range slices.Chunk(texts, embedBatch) {
		err := c.watch(ctx, c.patience, func(ctx context.Context, _ func()) error {
			reply, err := c.api.Embed(ctx, &api.EmbedRequest{
				Model: model, Input: batch, KeepAlive: &api.Duration{Duration: keepAlive}, Truncate: new(true),
			})
			if err != nil {
				return orMissing(err, model)
			}
			if len(reply.Embeddings) != len(batch) {
				return ErrGarbage
			}
			for _, vector := range reply.Embeddings {
				if vectors = append(vectors, vector); len(vector) == 0 || len(vector) != len(vectors[0]) {
					return ErrGarbage
				}
				normalise(vector)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

func normalise(vector []float32) {
	var sum float64
	for _, x := range vector {
		sum += float64(x) * float64(x)
	}
	if sum == 0 {
		return
	}
	scale := float32(1 / math.Sqrt(sum))
	for i := range vector {
		vector[i] *= scale
	}
}

// CheckEmbedder reports why the named model can't embed, or nil if it can.
func (c *Client) CheckEmbedder(ctx context.Context, name string) error {
	traits, err := c.traitsOf(ctx, name)
	if err == nil && !traits.embeds {
		return fmt.Errorf("%s is not an embedding model; get one with `console model pull %s`, or use --embed-model none",
			name, DefaultEmbedder)
	}
	return err
}
