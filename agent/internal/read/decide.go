package read

import (
	"slices"

	"countersign/agent/internal/text"
)

// Before two readers' probabilities are multiplied, each gets a floor. The model's is the lower, so that a model that is
// sure wins. It rises as the model spreads its probability, so that one that isn't sure does no harm.
const (
	classifierFloor = 0.01
	modelFloor      = 0.001
	doubtFloor      = 0.05
)

// The least probabilities at which a reading is used.
const (
	plausible  = 0.025 // it is offered as a choice
	understood = 0.5   // it is followed, though a change is confirmed first
	sure       = 0.75  // it needs no checking with the customer
)

// These weigh an owner's topic against an intent that it resembles.
const (
	// sameMeaning is the nearness at which a topic adds to an intent, and related that at which it is quoted beside one.
	sameMeaning, related = 0.5, 0.25
	// quotedShare is the part of a reading that a topic needs to be quoted.
	quotedShare = 0.15
	// A general question keeps keptShare of its probability to set against a topic's claim, which grows with nearness.
	keptShare, nearClaim = 0.15, 2
	// leastNearness lets a topic that resembles no general question still answer one.
	leastNearness = 0.1
)

func product(classifier, model odds) odds {
	p := make(odds, len(classifier))
	floor := modelFloor + doubtFloor*(1-slices.Max(model))
	for i := range p {
		p[i] = classifier[i]*(model[i]+floor) + classifierFloor*model[i] // two floors alone are no evidence for a row
	}
	return p.normalise()
}

// humbled flattens the classifier's view of a message whose words are mostly strange to it, as another language's are.
// It takes such a message for nonsense or for a bare name, and would outvote a model that has understood.
func (o odds) humbled(ws text.Words) odds {
	const mostFlattening = 0.9
	known := slices.DeleteFunc(slices.Clone(ws), func(w text.Word) bool { return !w.Everyday && !w.Own && w.Concept == "" })
	strangeness := max(1-2*float64(len(known))/float64(max(len(ws), 1)), 0)
	return o.blend(slices.Repeat(odds{1}, len(o)), mostFlattening*strangeness)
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
			if fit := (classifier[topic] + near*classifier[i]) * (leastNearness + near); fit > bestFit {
				best, bestFit = topic, fit
			}
		}
		if best >= 0 {
			near := t.nearness[best][i]
			claim := classifier[best] + nearClaim*near*near*classifier[i]
			share := p[i] * claim / (claim + keptShare*classifier[i])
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
		if r.Guesses == nil || pooled[i] >= plausible {
			r.Guesses = append(r.Guesses, Guess{&t.Rows[i], float64(pooled[i])})
		}
	}
	top := r.Guesses[0]
	r.Understood = top.P >= understood
	r.Sure = top.P >= sure
}

// topicFor is the owner's topic that goes with a row: itself, or its likeliest twin if that had a share in the reading.
// The twin is all that is wanted if, without the topics, the words wouldn't have been read as the intent.
func (t *Table) topicFor(r *Reading, row int, p odds, pooled float32) (topic *Row, only bool) {
	if t.Rows[row].Role == Topic {
		return &t.Rows[row], true
	}
	best := -1
	for i := len(t.intents.Rows); i < len(t.Rows); i++ {
		if t.nearness[i][row] >= related && (best < 0 || p[i] > p[best]) {
			best = i
		}
	}
	if best < 0 || t.Rows[row].Role == Aside || p[best] < quotedShare*pooled {
		return nil, false
	}
	return &t.Rows[best], p[row] < pooled/2 && t.intents.words.read(r.Words)[row] < sure
}
