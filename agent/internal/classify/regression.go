package classify

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// scores has a number for each label, in the order of labels.
type scores [len(labels)]float32

// example is a phrase and the index of its label.
type example struct {
	features []feature
	label    int
}

// regression is multinomial logistic regression over sparse features.
type regression struct {
	rows    map[uint64]int
	weights []scores
}

// cell is a feature whose row has been looked up.
type cell struct {
	row   int
	value float32
}

// fit learns twice, side by side, and averages the weights. One short descent leaves much to chance, so that a new
// phrase for one label would change how unrelated messages are read.
func fit(examples []example) *regression {
	r := &regression{rows: make(map[uint64]int, 8*len(examples))}
	inputs := make([][]cell, len(examples))
	for i, e := range examples {
		inputs[i] = make([]cell, len(e.features))
		for j, f := range e.features {
			row, ok := r.rows[f.id]
			if !ok {
				row = len(r.rows)
				r.rows[f.id] = row
			}
			inputs[i][j] = cell{row, f.weight}
		}
		scale(inputs[i], 0)
	}
	var twin regression
	var work sync.WaitGroup
	work.Go(func() { twin.descend(examples, inputs, len(r.rows), 2) })
	r.descend(examples, inputs, len(r.rows), 1)
	work.Wait()
	for row := range r.weights {
		for label, weight := range &twin.weights[row] {
			r.weights[row][label] = (r.weights[row][label] + weight) / 2
		}
	}
	return r
}

// descend learns by stochastic gradient descent from a fixed seed, so that every start gives the same classifier. Each
// pass hides some features at random, which stops any one phrase from being learnt by a single odd word.
func (r *regression) descend(examples []example, inputs [][]cell, rows int, seed uint64) {
	const (
		passes     = 4
		firstRate  = 8.5
		hidden     = 256 / 5
		negligible = 0.01
	)
	r.weights = make([]scores, rows)
	random := rand.New(rand.NewPCG(seed, seed)) //nolint:gosec // it must repeat, not surprise
	var shown []cell
	for pass := range passes {
		for step, i := range random.Perm(len(examples)) {
			// The rate falls to nothing, so that the last phrases seen leave no mark of their own.
			rate := firstRate * (1 - (float32(pass)+float32(step)/float32(len(examples)))/passes)
			shown = slices.Grow(shown[:0], len(inputs[i]))[:len(inputs[i])]
			kept := 0
			var dice uint64 // one draw serves eight features
			for n, c := range inputs[i] {
				if dice >>= 8; n%8 == 0 {
					dice = random.Uint64()
				}
				if shown[kept] = c; dice&0xff >= hidden {
					kept++
				}
			}
			shown = shown[:kept]
			errs := r.softmax(shown)
			errs[examples[i].label]--
			for label, e := range errs {
				if e > negligible || e < -negligible {
					change, weights := rate*e, r.weights
					for _, c := range shown {
						weights[c.row][label] -= change * c.value
					}
				}
			}
		}
	}
}

// predict gives each label's probability.
func (r *regression) predict(features []feature) scores {
	// Learning saw only some of each phrase's features, so all of them together would make it too sure.
	const caution = 0.75
	cells := r.cells(features)
	for i := range cells {
		cells[i].value *= caution
	}
	return r.softmax(cells)
}

// cells scales the features to unit length. Those never seen in learning count towards the length, in part, so that
// unfamiliar wording lowers confidence.
func (r *regression) cells(features []feature) []cell {
	const unseenShare = 0.3
	cells := make([]cell, 0, len(features))
	var unseen float32
	for _, f := range features {
		if row, ok := r.rows[f.id]; ok {
			cells = append(cells, cell{row, f.weight})
		} else {
			unseen += unseenShare * f.weight * f.weight
		}
	}
	scale(cells, unseen)
	return cells
}

// scale brings cells to unit length, counting squares as part of that length.
func scale(cells []cell, squares float32) {
	for _, c := range cells {
		squares += c.value * c.value
	}
	norm := float32(math.Sqrt(float64(squares)))
	for i := range cells {
		cells[i].value /= norm
	}
}

func (r *regression) softmax(cells []cell) scores {
	var s scores
	for ; len(cells) >= 4; cells = cells[4:] { // four rows at a time, because learning spends most of its time here
		a, b, c, d := &r.weights[cells[0].row], &r.weights[cells[1].row], &r.weights[cells[2].row], &r.weights[cells[3].row]
		av, bv, cv, dv := cells[0].value, cells[1].value, cells[2].value, cells[3].value
		for label := range s {
			s[label] += (a[label]*av + b[label]*bv) + (c[label]*cv + d[label]*dv)
		}
	}
	for _, c := range cells {
		row := &r.weights[c.row]
		for label := range s {
			s[label] += row[label] * c.value
		}
	}
	top := s[0]
	for _, logit := range s {
		if logit > top {
			top = logit
		}
	}
	for label, logit := range s {
		s[label] = decay(top - logit)
	}
	return s.normalised()
}

// decay approximates exp(-x) for x >= 0, as (1 + x/64)^-64. It is quicker than math.Exp, which start-up would feel.
func decay(x float32) float32 {
	y := 1 / (1 + x/64)
	y *= y
	y *= y
	y *= y
	y *= y
	y *= y
	return y * y
}

func (s scores) normalised() scores {
	var sum float32
	for _, p := range s {
		sum += p
	}
	share := 1 / sum
	for label := range s {
		s[label] *= share
	}
	return s
}
