package read

import "slices"

// Before two readers' probabilities are multiplied, each gets a floor. The model's is the lower, so that a model that is
// sure wins, and one that isn't does no harm.
const (
	classifierFloor = 0.01
	modelFloor      = 0.001
)

// plausible is the least probability at which a row is offered as a choice.
const plausible = 0.1

func product(classifier, model odds) odds {
	p := make(odds, len(classifier))
	floor := modelFloor + tune.doubt*(1-slices.Max(model))
	for i := range p {
		p[i] = (classifier[i] + tune.cfloor) * pow(model[i]+floor, tune.power)
	}
	return p.normalise()
}

// yielded gives a general question's probability to the owner's topic that comes nearest, as far as one does. Which is
// nearest goes by the classifier's probabilities, and by the topics' own phrases.
func (t *Table) yielded(p, classifier odds) odds {
	first, out := len(t.intents.Rows), slices.Clone(p)
	for i, row := range t.intents.Rows {
		if row.Role != General || p[i] == 0 {
			continue
		}
		best, bestFit := -1, float32(0)
		for topic := first; topic < len(t.Rows); topic++ {
			near := t.nearness[topic][i]
			if fit := (classifier[topic] + near*classifier[i]) * (tune.near + near); fit > bestFit {
				best, bestFit = topic, fit
			}
		}
		if best >= 0 {
			near := t.nearness[best][i]
			claim := classifier[best] + tune.claim*near*near*classifier[i]
			share := p[i] * claim / (claim + tune.yield*classifier[i])
			out[i], out[best] = out[i]-share, out[best]+share
		}
	}
	for i, row := range t.intents.Rows {
		if row.Part != "" {
			out[t.row(row.Part)] += out[i]
			out[i] = 0
		}
	}
	return out
}

// pooled gives each topic's probability to the intent that means the same, so that the two don't compete.
func (t *Table) pooled(p odds) odds {
	pooled := slices.Clone(p)
	for topic := len(t.intents.Rows); topic < len(t.Rows); topic++ { // not over the map, so that the sums repeat exactly
		if intent, ok := t.twin[topic]; ok {
			pooled[intent], pooled[topic] = pooled[intent]+pooled[topic], 0
		}
	}
	return pooled
}

// decide says what a request means, from each row's probability. Nothing changes it afterwards.
func (t *Table) decide(r *Reading, p odds, standIns map[string]string) {
	pooled := t.pooled(p)
	best := pooled.best()
	r.Topic, r.TopicOnly = t.topicFor(r, best, p, pooled[best])
	for i, row := range t.intents.Rows {
		if other, ok := standIns[row.Name]; ok {
			pooled[t.row(other)] += pooled[i]
			pooled[i] = 0
		}
	}
	for _, i := range pooled.ranked() {
		if r.Guesses == nil || pooled[i] >= tune.plausible {
			r.Guesses = append(r.Guesses, Guess{&t.Rows[i], float64(pooled[i])})
		}
	}
	top := r.Guesses[0]
	r.Understood = top.P >= float64(tune.sure)
	r.Sure = top.P >= float64(tune.write)
}

// topicFor is the owner's topic that goes with a row: itself, or its likeliest twin if that had a share in the reading.
// The twin is all that is wanted if, without the topics, the words wouldn't have been read as the intent.
func (t *Table) topicFor(r *Reading, row int, p odds, pooled float32) (topic *Row, only bool) {
	if t.Rows[row].Role == Topic {
		return &t.Rows[row], true
	}
	best := -1
	for i := len(t.intents.Rows); i < len(t.Rows); i++ {
		if t.nearness[i][row] >= tune.twin2 && (best < 0 || p[i] > p[best]) {
			best = i
		}
	}
	if best < 0 || t.Rows[row].Role == Aside || p[best] < tune.quote*pooled {
		return nil, false
	}
	return &t.Rows[best], p[row] < pooled/2 && t.intents.words.read(r.Words)[row] < tune.write
}
