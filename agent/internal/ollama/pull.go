package ollama

import (
	"context"

	"github.com/ollama/ollama/api"
)

// Progress is one step of a download. Total is zero for a step that has no size.
type Progress struct {
	Status           string
	Completed, Total int64 // bytes
}

// Pull has the server download a model, and calls progress, if it is not nil, at each step.
func (c *Client) Pull(ctx context.Context, name string, progress func(Progress)) error {
	if cloudName(name) {
		return remote(name)
	}
	return c.watch(ctx, c.patience, func(ctx context.Context, alive func()) error {
		var done bool
		err := c.api.Pull(ctx, &api.PullRequest{Model: name}, func(step api.ProgressResponse) error {
			alive()
			done = step.Status == "success"
			if progress != nil {
				progress(Progress{Status: excerpt(step.Status), Completed: step.Completed, Total: step.Total})
			}
			return nil
		})
		if err == nil && !done {
			return ErrCut
		}
		return err
	})
}
