package read

import (
	"math"
	"math/rand/v2"
	"slices"
)

// odds has a number for each row of a table.
type odds []float32

// layer is the weights of a multinomial logistic regression on inputs of type X.
type layer[X any] interface {
	// score adds each row's logit for x.
	score(x X, logits odds)
	// learn moves the weights against the errors, which are zero for most rows.
	learn(x X, errs odds)
}

// example is an input with the row that it belongs to.
type example[X any] struct {
	x   X
	row int
}

// schedule says how a layer learns.
type schedule[X any] struct {
	passes int
	rate   float32
	// vary changes an input for one step, so that no phrase is learnt by a single odd feature. It may be nil.
	vary func(X, *rand.Rand) X
}

// fit learns by stochastic gradient descent from a fixed seed, so that every start gives the same classifier.
func fit[X any](weights layer[X], rows int, examples []example[X], s schedule[X]) {
	const negligible = 0.004
	order := balanced(examples, rows)
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // it must repeat, not surprise
	errs := make(odds, rows)
	for pass := range s.passes {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for step, i := range order {
			// The rate falls to nothing, so that the last phrases seen leave no mark of their own.
			rate := s.rate * (1 - (float32(pass)+float32(step)/float32(len(order)))/float32(s.passes))
			x, row := examples[i].x, examples[i].row
			if s.vary != nil {
				x = s.vary(x, random)
			}
			clear(errs)
			weights.score(x, errs)
			if errs.softmax(); errs[row] > 1-4*negligible {
				continue
			}
			errs[row]--
			for i, e := range errs {
				if errs[i] = e * rate; e < negligible && e > -negligible {
					errs[i] = 0
				}
			}
			weights.learn(x, errs)
		}
	}
}

// balanced lists the examples for one pass. Those of a row with few are repeated, so that an owner's three phrases
// aren't drowned by an intent's hundred.
func balanced[X any](examples []example[X], rows int) (order []int) {
	const enough, mostRepeats = 32, 4
	counts := make([]int, rows)
	for _, e := range examples {
		counts[e.row]++
	}
	for i, e := range examples {
		for range min(max(enough/counts[e.row], 1), mostRepeats) {
			order = append(order, i)
		}
	}
	return order
}

// softmax turns logits into probabilities.
func (o odds) softmax() odds {
	top := o[0]
	for _, logit := range o {
		if logit > top {
			top = logit
		}
	}
	for i, logit := range o {
		// (1 + x/64)^-64 is near enough to exp(-x), and start-up would feel math.Exp.
		y := 1 / (1 + (top-logit)/64)
		y *= y
		y *= y
		y *= y
		y *= y
		y *= y
		o[i] = y * y
	}
	return o.normalise()
}

func (o odds) normalise() odds {
	var sum float32
	for _, p := range o {
		sum += p
	}
	for i := range o {
		o[i] /= sum
	}
	return o
}

// blend is the geometric mean of two opinions, with weight on the second.
func (o odds) blend(other odds, weight float64) odds {
	const least = 1e-6
	mean := make(odds, len(o))
	for i := range o {
		mean[i] = float32(math.Pow(float64(o[i])+least, 1-weight) * math.Pow(float64(other[i])+least, weight))
	}
	return mean.normalise()
}

func (o odds) best() int { return slices.Index(o, slices.Max(o)) }

// ranked lists the rows, the likeliest first.
func (o odds) ranked() []int {
	rows := make([]int, len(o))
	for i := range rows {
		rows[i] = i
	}
	slices.SortStableFunc(rows, func(a, b int) int {
		switch {
		case o[a] > o[b]:
			return -1
		case o[a] < o[b]:
			return 1
		}
		return 0
	})
	return rows
}
