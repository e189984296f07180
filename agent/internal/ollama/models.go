package ollama

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ollama/ollama/types/model"
)

// The models to pull when the user names none.
const (
	DefaultModel    = "qwen3:4b-instruct-2507-q4_K_M"
	DefaultEmbedder = "all-minilm"
)

// preferred are the models that [Client.Best] and [Client.BestEmbedder] take before any other, best first.
var preferred = []string{DefaultModel, "qwen3:4b-instruct", "qwen3:1.7b", "smollm2:1.7b", DefaultEmbedder}

const (
	// comfortableSize is the most, in bytes, that a laptop's CPU still answers with promptly. An embedding model reads
	// every example phrase, so it has to be smaller.
	comfortableSize     = 5_500_000_000
	comfortableEmbedder = 700_000_000
	// probePatience keeps start-up quick when something takes the connection and says nothing.
	probePatience = 2 * time.Second
)

// Model is a model that the server lists.
type Model struct {
	Name   string
	Digest string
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
			remote := m.RemoteHost != "" || cloudName(m.Name)
			models = append(models, Model{Name: m.Name, Digest: m.Digest, Size: m.Size, Remote: remote})
		}
		return nil
	})
	return models, err
}

// Best names the most suitable local chat model, or returns "" and no error if the server has none. When no server
// answers it fails within two seconds, with [ErrDown] or [ErrSlow].
func (c *Client) Best(ctx context.Context) (string, error) {
	return c.best(ctx, comfortableSize, func(t traits) bool { return t.chats && !t.alwaysThinks })
}

// BestEmbedder is [Client.Best] for embedding models.
func (c *Client) BestEmbedder(ctx context.Context) (string, error) {
	return c.best(ctx, comfortableEmbedder, func(t traits) bool { return t.embeds })
}

func (c *Client) best(ctx context.Context, comfortable int64, fits func(traits) bool) (string, error) {
	probe := *c
	probe.patience = min(c.patience, probePatience)
	models, err := probe.Models(ctx)
	if err != nil {
		return "", err
	}
	models = slices.DeleteFunc(models, func(m Model) bool { return m.Remote })
	slices.SortFunc(models, func(a, b Model) int { return bySuitability(a, b, comfortable) })
	for _, m := range models {
		switch traits, err := c.show(ctx, m); {
		case errors.Is(err, ErrFailed): // one damaged model should not hide the rest
		case err != nil:
			return "", err
		case fits(traits):
			return m.Name, nil
		}
	}
	return "", nil
}

// bySuitability puts preferred models first, then the largest of a comfortable size, then the smallest of the rest.
func bySuitability(a, b Model, comfortable int64) int {
	rank := func(m Model) (tier int, size int64) {
		if i := slices.IndexFunc(preferred, func(name string) bool { return SameName(name, m.Name) }); i >= 0 {
			return i, 0
		}
		if m.Size <= comfortable {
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
	switch traits, err := c.traitsOf(ctx, name); {
	case err != nil:
		return err
	case !traits.chats:
		return fmt.Errorf("%s is not a chat model; get one with `console model pull %s`", name, DefaultModel)
	case traits.alwaysThinks:
		return thinks(name)
	}
	return nil
}

// Digest identifies a local model's weights, which change when it is pulled anew under the same name.
func (c *Client) Digest(ctx context.Context, name string) (string, error) {
	listed, err := c.find(ctx, name)
	return listed.Digest, err
}

// find returns a local model. It goes by the server's list, because any request that names a cloud model is itself
// sent to the cloud.
func (c *Client) find(ctx context.Context, name string) (Model, error) {
	if cloudName(name) {
		return Model{}, remote(name)
	}
	models, err := c.Models(ctx)
	if err != nil {
		return Model{}, err
	}
	switch i := slices.IndexFunc(models, func(m Model) bool { return SameName(m.Name, name) }); {
	case i < 0:
		return Model{}, missing(name)
	case models[i].Remote:
		return Model{}, remote(name)
	default:
		return models[i], nil
	}
}

func cloudName(name string) bool {
	name = strings.ToLower(strings.TrimSpace(name))
	return strings.HasSuffix(name, ":cloud") || strings.HasSuffix(name, "-cloud")
}

// SameName compares as the server does, so that x, X:latest and library/x are one model.
func SameName(a, b string) bool { return model.ParseName(a).EqualFold(model.ParseName(b)) }
