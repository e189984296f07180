package read

import (
	"context"
	"errors"
	"sync"

	"countersign/store"
)

// warmth is how ready the readers are for the table last used. A changed help page starts it afresh.
type warmth struct {
	mu               sync.Mutex
	table            *Table
	embedding, model *job
}

// job is the readying of one reader. Its other fields may be read once done is closed.
type job struct {
	done     chan struct{}
	embedder *embedReader
	err      error
}

func (j *job) finished() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func (j *job) wait(ctx context.Context) error {
	select {
	case <-j.done:
		return j.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// begin returns a reader's job for the table. It starts one if there is none, if the last failed, or if again says so.
func (w *warmth) begin(t *Table, slot **job, again bool, work func(*job)) *job {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.table != t {
		w.table, w.embedding, w.model = t, nil, nil
	}
	last := *slot
	if last != nil && (!last.finished() || last.err == nil && !again) {
		return last
	}
	j := &job{done: make(chan struct{})}
	if last == nil || !again {
		*slot = j
	}
	go func() {
		defer close(j.done)
		work(j)
	}()
	return j
}

func (r *Reader) warmEmbedding(ctx context.Context, t *Table) *job {
	return r.warmth.begin(t, &r.warmth.embedding, false, func(j *job) { j.embedder, j.err = learnEmbeddings(ctx, t, r.cache) })
}

// warmModel has the server load the model and read the prefix. A failure is left for the next turn to meet and report,
// so the job counts as done.
func (r *Reader) warmModel(ctx context.Context, t *Table, again bool, failure *error) *job {
	return r.warmth.begin(t, &r.warmth.model, again, func(*job) {
		_, *failure = r.ask(ctx, t, "Hello", make(odds, len(t.Rows)), new(store.Trace))
	})
}

// Warm readies every reader for the table. Called again, it puts the prompt back in the server's cache.
func (r *Reader) Warm(ctx context.Context, t *Table) error {
	var embedding error
	if r.config.EmbedModel != "" { // first, since it is ready sooner
		embedding = r.warmEmbedding(ctx, t).wait(ctx)
	}
	if r.config.Model == "" {
		return embedding
	}
	var model error
	if err := r.warmModel(ctx, t, true, &model).wait(ctx); err != nil {
		return err
	}
	return errors.Join(model, embedding)
}

// ready notes in the result which readers take part, waiting for them unless the reader is impatient.
func (r *Reader) ready(ctx context.Context, t *Table, result *Result) (embedder *embedReader, err error) {
	c, background := r.config, ctx
	if c.Impatient {
		background = context.WithoutCancel(ctx)
	}
	if c.EmbedModel != "" {
		if j := r.warmEmbedding(background, t); c.Impatient && (!j.finished() || j.err != nil) {
			result.Warming = append(result.Warming, store.ByEmbedding)
		} else if err := j.wait(ctx); err != nil {
			return nil, err
		} else {
			embedder, result.ReadBy = j.embedder, append(result.ReadBy, store.ByEmbedding)
		}
	}
	switch {
	case c.Model == "":
	case c.Impatient && !r.warmModel(background, t, false, new(error)).finished():
		result.Warming = append(result.Warming, store.ByModel)
	default:
		result.ReadBy = append(result.ReadBy, store.ByModel)
	}
	return embedder, nil
}
