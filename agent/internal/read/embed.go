package read

import (
	"context"
	"math"
	"slices"
	"strings"
)

const (
	// mostEmbedded is how many of an intent's phrases are embedded. More would slow the first start and add little.
	mostEmbedded = 96
	// nearestWeight turns the likeness of a row's nearest phrase into a logit.
	nearestWeight = 6
)

// products stand in for the blanks in a phrase, since an embedding needs real words.
var products = strings.Fields("lamp jacket mug album boots blanket headphones shampoo chair backpack candle shirt kettle")

// dense is the weights of a regression on embeddings: a vector for each row.
type dense [][]float32

func (d dense) score(x []float32, logits odds) {
	for row, weights := range d {
		logits[row] += dot(x, weights)
	}
}

func (d dense) learn(x []float32, errs odds) {
	for row, err := range errs {
		if err != 0 {
			weights := d[row][:len(x)]
			for i, value := range x {
				weights[i] -= err * value
			}
		}
	}
}

func dot(x, y []float32) (sum float32) {
	y = y[:len(x)]
	for i := range x {
		sum += x[i] * y[i]
	}
	return sum
}

// embedReader reads an embedding by a regression, and by how near each row's nearest phrase is. The second matters most
// for a topic that has only a few.
type embedReader struct {
	weights dense
	phrases []example[[]float32]
	mean    []float32
}

// centred takes away what all the phrases share, which is that they are written to a shop.
func (e *embedReader) centred(x []float32) []float32 {
	x = slices.Clone(x)
	for i := range x {
		x[i] -= e.mean[i]
	}
	length := float32(math.Sqrt(float64(dot(x, x)))) + 1e-6
	for i := range x {
		x[i] /= length
	}
	return x
}

func (e *embedReader) read(x []float32) odds {
	x = e.centred(x)
	logits, nearest := make(odds, len(e.weights)), make(odds, len(e.weights))
	e.weights.score(x, logits)
	for _, phrase := range e.phrases {
		nearest[phrase.row] = max(nearest[phrase.row], dot(x, phrase.x))
	}
	for i := range logits {
		logits[i] += nearestWeight * nearest[i]
	}
	return logits.softmax()
}

// learnEmbeddings embeds the table's phrases, or finds them in the cache, and learns from them.
func learnEmbeddings(ctx context.Context, t *Table, cache *phraseCache) (*embedReader, error) {
	var texts []string
	var examples []example[[]float32]
	for row, r := range t.Rows {
		phrases := slices.Concat(r.Phrases, r.Hints)
		count := len(phrases)
		if r.Part != "" {
			count = min(count, mostEmbedded/3)
		} else if r.Role != Topic {
			count = min(count, mostEmbedded)
		}
		for n := range count {
			texts, examples = append(texts, filled(phrases[n*len(phrases)/count])), append(examples, example[[]float32]{row: row})
		}
	}
	vectors, err := cache.embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	e := &embedReader{phrases: examples, mean: make([]float32, len(vectors[0]))}
	for range t.Rows {
		e.weights = append(e.weights, make([]float32, len(e.mean)))
	}
	for _, vector := range vectors {
		for i, value := range vector {
			e.mean[i] += value / float32(len(vectors))
		}
	}
	for i := range examples {
		examples[i].x = e.centred(vectors[i])
	}
	fit(e.weights, len(t.Rows), examples, schedule[[]float32]{passes: 6, rate: 3})
	return e, nil
}

// filled puts a product in each blank. The choice depends only on the phrase, so that the cache keeps finding it.
func filled(phrase string) string {
	words, n := strings.Fields(phrase), hash(0, phrase, "")>>32
	for i, word := range words {
		if rest := strings.TrimLeft(word, anyWord+ownWord); rest != word && len(rest) < 3 {
			words[i], n = products[n%uint64(len(products))]+rest, n+1
		}
	}
	return strings.Join(words, " ")
}
