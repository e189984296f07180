package app

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"countersign/agent"
	"countersign/guard"
	"countersign/ui/internal/textfile"
)

const (
	maxScript = 16 << 20
	// lookEvery is how often, at most, Ollama is asked for a model that it didn't have.
	lookEvery = time.Second
	// lookPatience is how long a turn waits for its answer. A later answer serves the next turn.
	lookPatience = 250 * time.Millisecond
)

// chosen is an App's agent, once it has been asked for.
type chosen struct {
	mu    sync.Mutex
	agent *agent.Agent
	// lookedAt is when the last look for a better one ended, and looking is set during one.
	lookedAt time.Time
	looking  bool
}

// Agent returns the agent that the options choose. The first call may ask Ollama, so it can take a moment; a failure is
// not remembered. If Ollama starts later, or gains a model, later calls return an agent that uses it.
func (a *App) Agent(ctx context.Context) (*agent.Agent, error) {
	if a.server != nil {
		return a.server.Agent(ctx)
	}
	c := &a.chosen
	if looked := c.lookAgain(context.WithoutCancel(ctx), a); looked != nil {
		select {
		case <-looked:
		case <-time.After(lookPatience):
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.agent == nil {
		first, err := ChooseAgent(ctx, a.Options)
		if err != nil {
			return nil, err
		}
		_ = first.Teach(a.Gate) // a turn reports the same failure
		c.agent, c.lookedAt = first, a.now()
	}
	return c.agent, nil
}

func (a *App) now() time.Time {
	if a.Clock != nil {
		return a.Clock()
	}
	return time.Now()
}

// lookAgain starts a look for a better agent if one is due, and returns a channel that closes when it ends.
func (c *chosen) lookAgain(ctx context.Context, a *App) <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	current := c.agent
	if current == nil || !current.CanImprove() || c.looking || a.now().Sub(c.lookedAt) < lookEvery {
		return nil
	}
	c.looking = true
	looked := make(chan struct{})
	go func() {
		better := current.Better(ctx)
		c.mu.Lock()
		if better != nil {
			_ = better.Teach(a.Gate) // a turn reports the same failure
			c.agent = better
		}
		c.looking, c.lookedAt = false, a.now()
		c.mu.Unlock()
		close(looked)
		if better != nil {
			_ = better.Warm(ctx) // a turn reports the same failure
		}
	}()
	return looked
}

// ChooseAgent returns the agent that the options choose, with no store.
func ChooseAgent(ctx context.Context, o Options) (*agent.Agent, error) {
	path, scripted := strings.CutPrefix(o.Model, "script:")
	if !scripted {
		return agent.Choose(ctx, agent.Options{
			Host: o.OllamaHost, Model: o.Model, Planner: o.Planner, EmbedModel: o.EmbedModel, Impatient: o.Impatient,
			CacheDir: cacheDir(),
		})
	}
	lines, err := textfile.Read(path, maxScript)
	if err != nil {
		return nil, err
	}
	return agent.Scripted(o.Model, lines)
}

// cacheDir is where the embeddings of example phrases are kept. It is empty for a user who has no such folder.
func cacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "countersign")
}

// judge finds the model only when a rule has a question, so that most commands never look for one.
type judge struct{ app *App }

func (j judge) Judge(ctx context.Context, question guard.Question) (bool, string, error) {
	chosen, err := j.app.Agent(ctx)
	if err != nil {
		return false, "", err
	}
	return chosen.Judge(ctx, question)
}
