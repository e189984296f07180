// Package read says what a message asks for. Up to three readers each give a probability for every row of a table: a
// regression on the words, a regression on their embedding, and a language model that writes one token. The first two
// are averaged into the classifier, and that is multiplied by the model. It finds no orders, items or amounts.
package read

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/text"
	"countersign/store"
)

// In the classifier's blend, these are the shares of the clause that asks, and of the embedding. The embedding is the
// weaker reader of intents, which have hundreds of phrases, and an equal share made the two worse than the words alone.
const headWeight, embeddingWeight = 0.4, 0.2

// Config chooses the readers. Its zero value reads by the words alone, and reaches no server.
type Config struct {
	Client *ollama.Client
	// Model and EmbedModel are Ollama's names. A reader whose model is empty is off.
	Model, EmbedModel string
	// CacheDir keeps the embeddings of phrases between runs.
	CacheDir string
	// Impatient leaves out a reader that isn't ready, and readies it in the background.
	Impatient bool
}

// Reader reads messages. It is safe for concurrent use.
type Reader struct {
	config Config
	cache  *phraseCache
	warmth warmth
}

// New returns a reader. It makes no call.
func New(c Config) *Reader {
	return &Reader{config: c, cache: &phraseCache{client: c.Client, model: c.EmbedModel, dir: c.CacheDir}}
}

// Message is what a customer wrote, with its context.
type Message struct {
	Text  string
	Words text.Words
	// Expected names the rows that the thread makes likelier: what was last asked for, or an answer to our question.
	Expected []string
	// StandIns has, for each row that doesn't apply to this shop, the row that takes its probability.
	StandIns map[string]string
}

// Guess is a row and its probability.
type Guess struct {
	*Row
	P float64
}

// Reading is one request.
type Reading struct {
	Text  string
	Words text.Words
	// Guesses has the likeliest row, and then any others that are plausible.
	Guesses []Guess
	// Understood says that the first guess is likely enough to follow, and Sure that it needs no checking with the customer.
	Understood, Sure bool
	// Hedged says that the clause that asks is negated, supposed, or about someone else.
	Hedged bool
	// Reason says that it also tells what went wrong.
	Reason bool
	// Topic is the owner's topic to quote, if there is one. With TopicOnly, that is the whole answer.
	Topic     *Row
	TopicOnly bool
	// Views has each reader's own first choice.
	Views []store.View
}

// Result is what a message says, and how that was found.
type Result struct {
	Requests []Reading
	// Unread says that there were more than [MostRequests].
	Unread          bool
	ReadBy, Warming []store.ReaderName
	// Trace has the model's last prompt and what it cost.
	Trace store.Trace
}

// Read splits a message into its requests, and reads each once. If a model fails, so does Read.
func (r *Reader) Read(ctx context.Context, t *Table, m Message) (Result, error) {
	result := Result{ReadBy: []store.ReaderName{store.ByWords}}
	embedder, err := r.ready(ctx, t, &result)
	if err != nil {
		return Result{}, err
	}
	spans := t.split(m.Words)
	result.Unread = len(spans) > MostRequests
	for _, s := range spans[:min(len(spans), MostRequests)] {
		reading := Reading{Text: m.Text, Words: m.Words[s.from:s.to], Reason: s.reason}
		if len(spans) > 1 {
			reading.Text = reading.Words.In(m.Text)
		}
		reading.Hedged = s.retracted || slices.ContainsFunc(s.heads, text.Words.Hedged) || s.heads == nil && reading.Words.Hedged()
		p, err := r.classify(ctx, t, embedder, s, &reading)
		if err != nil {
			return Result{}, err
		}
		raw := t.expecting(p, m.Expected, len(reading.Words))
		p = t.yielded(raw, raw)
		if slices.Contains(result.ReadBy, store.ByModel) {
			model, err := r.ask(ctx, t, reading.Text, p, &result.Trace)
			switch {
			case errors.Is(err, ollama.ErrNoLogprobs), errors.Is(err, ollama.ErrThinks): // `console doctor` explains these
				result.ReadBy = slices.DeleteFunc(result.ReadBy, func(name store.ReaderName) bool { return name == store.ByModel })
			case err != nil:
				return Result{}, err
			default:
				p = product(p.humbled(reading.Words), t.yielded(t.view(&reading, store.ByModel, model), raw))
			}
		}
		t.decide(&reading, p, m.StandIns)
		result.Requests = append(result.Requests, reading)
	}
	return result, nil
}

// classify is the classifier's view: the words, and the embedding if there is one.
func (r *Reader) classify(ctx context.Context, t *Table, embedder *embedReader, s span, reading *Reading) (odds, error) {
	p := t.words.read(reading.Words)
	if head := t.head(s, reading.Words); head != nil { // the clause that asks counts nearly as much as the whole
		p = p.blend(t.words.read(head), headWeight)
	}
	if t.view(reading, store.ByWords, p); embedder == nil {
		return p, nil
	}
	vectors, err := r.config.Client.Embed(ctx, r.config.EmbedModel, []string{clip(reading.Text, messageLimit)})
	if err != nil {
		return nil, err
	} else if len(vectors[0]) != len(embedder.mean) {
		return nil, fmt.Errorf("%w: %s has changed; start the console again", ollama.ErrGarbage, r.config.EmbedModel)
	}
	return p.blend(t.view(reading, store.ByEmbedding, embedder.read(vectors[0])), embeddingWeight), nil
}

// ask is the model's view.
func (r *Reader) ask(ctx context.Context, t *Table, message string, classifier odds, trace *store.Trace) (odds, error) {
	b := t.ballot(message, classifier)
	next, err := r.config.Client.NextToken(ctx, r.config.Model, b.messages)
	if err != nil {
		return nil, err
	}
	trace.Prompt, trace.PromptTokens = b.String(), trace.PromptTokens+next.PromptTokens
	trace.ModelCalls++
	trace.ReplyTokens++
	return b.count(next.Tokens, len(t.Rows)), nil
}

// expecting makes the rows that the thread leads to more likely, and those that don't suit the length less so.
func (t *Table) expecting(p odds, names []string, words int) odds {
	const boost, short = 2, 6
	for i, row := range t.Rows {
		if row.Short && words > short {
			p[i] /= float32(words - short + 1)
		}
	}
	for _, name := range names {
		if i := t.row(name); i >= 0 {
			p[i] *= boost
		}
	}
	return p.normalise()
}

// view notes a reader's first choice, and returns its probabilities.
func (t *Table) view(reading *Reading, reader store.ReaderName, p odds) odds {
	pooled := t.pooled(t.yielded(p, p))
	best := pooled.best()
	view := store.View{Reader: reader, Intent: store.Intent(t.Rows[best].Name), P: float64(pooled[best])}
	if t.Rows[best].Role == Topic {
		view.Intent, view.Answer = "answer", t.Rows[best].Name
	}
	reading.Views = append(reading.Views, view)
	return p
}
