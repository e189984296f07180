package read

import (
	"context"
	"slices"
	"strings"
)

// mostEmbedded is how many of an intent's phrases are embedded. More would slow the first start and add little.
const mostEmbedded = 60

// products stand in for the blanks in a phrase, since an embedding needs real words.
var products = strings.Fields("lamp jacket mug album boots blanket headphones shampoo chair backpack candle shirt kettle")

// embedReader is a regression on embeddings, with a vector of weights for each row.
type embedReader [][]float32

func (e embedReader) score(x []float32, logits odds) {
	for row, weights := range e {
		var a, b, c, d float32 // four sums, which the processor works on at once
		i := 0
		for ; i+4 <= len(x) && i+4 <= len(weights); i += 4 {
			a, b, c, d = a+x[i]*weights[i], b+x[i+1]*weights[i+1], c+x[i+2]*weights[i+2], d+x[i+3]*weights[i+3]
		}
		for ; i < len(x); i++ {
			a += x[i] * weights[i]
		}
		logits[row] += a + b + c + d
	}
}

func (e embedReader) learn(x []float32, errs odds) {
	for row, err := range errs {
		if err != 0 {
			weights := e[row][:len(x)]
			for i, value := range x {
				weights[i] -= err * value
			}
		}
	}
}

func (e embedReader) read(x []float32) odds {
	logits := make(odds, len(e))
	e.score(x, logits)
	for i := range logits {
		logits[i] *= tune.ecaution
	}
	return logits.softmax()
}

// learnEmbeddings embeds the table's phrases, or finds them in the cache, and learns from them.
func learnEmbeddings(ctx context.Context, t *Table, cache *phraseCache) (embedReader, error) {
	var texts []string
	var examples []example[[]float32]
	for row, r := range t.Rows {
		phrases := slices.Concat(r.Phrases, r.Hints)
		count := len(phrases)
		if r.Role != Topic {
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
	e := make(embedReader, len(t.Rows))
	for row := range e {
		e[row] = make([]float32, len(vectors[0]))
	}
	for i := range examples {
		examples[i].x = vectors[i]
	}
	fit(e, len(e), examples, schedule[[]float32]{passes: tune.epasses, rate: tune.erate})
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
