package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// DefaultModel is the model to pull when the user names none.
const DefaultModel = "qwen3:4b-instruct-2507-q4_K_M"

// preferred are the models that [Client.Best] takes before any other, best first.
var preferred = []string{DefaultModel, "qwen3:4b-instruct", "qwen3:1.7b", "smollm2:1.7b"}

const (
	// comfortableSize is the most, in bytes, that a laptop's CPU still answers with promptly.
	comfortableSize = 5_500_000_000
	// probePatience keeps start-up quick when something takes the connection and says nothing.
	probePatience = 2 * time.Second
)

// Model is a model that the server lists.
type Model struct {
	Name   string
	Size   int64 // bytes
	Remote bool  // it runs in the cloud, and is never used
}

// Models lists the server's models.
func (c *Client) Models(ctx context.Context) ([]Model, error) {
	var models []Model
	err := c.lookup(ctx, func(ctx context.Context) error {
		list, err := c.api.List(ctx)
		if err != nil {
			return err
		}
		for _, m := range list.Models {
			models = append(models, Model{Name: m.Name, Size: m.Size, Remote: m.RemoteHost != "" || cloudName(m.Name)})
		}
		return nil
	})
	return models, err
}

// Best names the most suitable local chat model, or returns "" and no error if the server has none. When no server
// answers it fails within two seconds, with [ErrDown] or [ErrSlow].
func (c *Client) Best(ctx context.Context) (string, error) {
	probe := *c
	probe.patience = min(c.patience, probePatience)
	models, err := probe.Models(ctx)
	if err != nil {
		return "", err
	}
	models = slices.DeleteFunc(models, func(m Model) bool { return m.Remote })
	slices.SortFunc(models, bySuitability)
	for _, m := range models {
		switch ok, err := c.chats(ctx, m.Name); {
		case errors.Is(err, ErrFailed): // one damaged model should not hide the rest
		case err != nil:
			return "", err
		case ok:
			return m.Name, nil
		}
	}
	return "", nil
}

// bySuitability puts preferred models first, then the largest of a comfortable size, then the smallest of the rest.
func bySuitability(a, b Model) int {
	rank := func(m Model) (tier int, size int64) {
		if i := slices.IndexFunc(preferred, func(name string) bool { return sameName(name, m.Name) }); i >= 0 {
			return i, 0
		}
		if m.Size <= comfortableSize {
			return len(preferred), -m.Size
		}
		return len(preferred) + 1, m.Size
	}
	tierA, sizeA := rank(a)
	tierB, sizeB := rank(b)
	return cmp.Or(cmp.Compare(tierA, tierB), cmp.Compare(sizeA, sizeB), cmp.Compare(a.Name, b.Name))
}

// Check reports why the named model can't be chatted with, or nil if it can.
func (c *Client) Check(ctx context.Context, name string) error {
	if err := c.requireLocal(ctx, name); err != nil {
		return err
	}
	ok, err := c.chats(ctx, name)
	if err == nil && !ok {
		return fmt.Errorf("%s is not a chat model; get one with `console model pull %s`", name, DefaultModel)
	}
	return err
}

// requireLocal goes by the server's list, because any request that names a cloud model is itself sent to the cloud.
func (c *Client) requireLocal(ctx context.Context, name string) error {
	if cloudName(name) {
		return remote(name)
	}
	models, err := c.Models(ctx)
	if err != nil {
		return err
	}
	switch i := slices.IndexFunc(models, func(m Model) bool { return sameName(m.Name, name) }); {
	case i < 0:
		return missing(name)
	case models[i].Remote:
		return remote(name)
	}
	return nil
}

func (c *Client) chats(ctx context.Context, name string) (bool, error) {
	var ok bool
	err := c.lookup(ctx, func(ctx context.Context) error {
		shown, err := c.api.Show(ctx, &api.ShowRequest{Model: name})
		if err != nil {
			return err
		}
		if len(shown.Capabilities) == 0 { // older servers list none
			ok = !strings.Contains(strings.ToLower(name), "embed") && !strings.Contains(shown.Details.Family, "bert")
		} else {
			ok = slices.Contains(shown.Capabilities, "completion") && !slices.Contains(shown.Capabilities, "embedding")
		}
		return nil
	})
	return ok, err
}

func cloudName(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

// sameName compares as the server does: case is ignored, and no tag means "latest".
func sameName(a, b string) bool {
	short := func(name string) string { return strings.TrimSuffix(strings.ToLower(name), ":latest") }
	return short(a) == short(b)
}
