package read

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"countersign/agent/internal/ollama"
)

// phraseCache keeps the embeddings of example phrases, by model and by a hash of the text. A customer's message never
// comes through here.
type phraseCache struct {
	client     *ollama.Client
	model, dir string

	mu      sync.Mutex
	file    string
	vectors map[[sha256.Size]byte][]float32
}

// saveEvery is how many phrases are embedded between saves, so that a start that is cut short isn't wasted.
const saveEvery = 256

func (c *phraseCache) embed(ctx context.Context, phrases []string) ([][]float32, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.load(ctx); err != nil {
		return nil, err
	}
	key := func(phrase string) [sha256.Size]byte { return sha256.Sum256([]byte(phrase)) }
	missing := slices.DeleteFunc(slices.Clone(phrases), func(p string) bool { return c.vectors[key(p)] != nil })
	for batch := range slices.Chunk(missing, saveEvery) {
		vectors, err := c.client.Embed(ctx, c.model, batch)
		if err != nil {
			return nil, err
		}
		for i, phrase := range batch {
			c.vectors[key(phrase)] = vectors[i]
		}
		_ = c.save() // a cache that can't be written only makes the next start slower
	}
	all := make([][]float32, len(phrases))
	for i, phrase := range phrases {
		if all[i] = c.vectors[key(phrase)]; len(all[i]) != len(all[0]) {
			return nil, fmt.Errorf("%w: the embeddings of %s differ in length", ollama.ErrGarbage, c.model)
		}
	}
	return all, nil
}

// load reads the model's file. It is named by the digest, since a name can come to mean other weights.
func (c *phraseCache) load(ctx context.Context) error {
	if c.vectors != nil {
		return nil
	}
	digest, err := c.client.Digest(ctx, c.model)
	if err != nil {
		return err
	}
	c.vectors = map[[sha256.Size]byte][]float32{}
	if c.dir == "" {
		return nil
	}
	c.file = filepath.Join(c.dir, fmt.Sprintf("phrases-%.8x.gob", sha256.Sum256([]byte(c.model+" "+digest))))
	if file, err := os.Open(c.file); err == nil {
		defer file.Close()
		if gob.NewDecoder(file).Decode(&c.vectors) != nil {
			clear(c.vectors) // damaged, so it is made again
		}
	}
	return nil
}

func (c *phraseCache) save() error {
	if c.file == "" {
		return nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(c.dir, "draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(gob.NewEncoder(draft).Encode(c.vectors), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), c.file)
}
