package drill

import (
	"crypto/rand"
	"slices"
	"time"

	"countersign/guard"
	"countersign/store"
)

// comeback is how many other cards pass before a missed case returns.
const comeback = 3

// Run is one trainee's way through a drill. It only keeps count: dealing and marking are the caller's to schedule.
type Run struct {
	Drill   Drill
	Trainee store.Name
	Results []Result
	LeftOut []Unfit

	id    string
	queue []Turn
}

// Turn is a case that is waiting in a run.
type Turn struct {
	Case Case
	// Drill deals it. For a retry it has another seed, so that the amount must be worked out again.
	Drill Drill
	Retry bool
}

// Start begins a run through some of the drill's cases.
func (d Drill) Start(trainee store.Name, cases []Case) *Run {
	r := &Run{Drill: d, Trainee: store.Name(guard.Redact(string(trainee))), id: rand.Text()}
	for _, c := range cases {
		r.queue = append(r.queue, Turn{Case: c, Drill: d})
	}
	return r
}

// Next is the case to deal, unless the run is over.
func (r *Run) Next() (Turn, bool) {
	if len(r.queue) == 0 {
		return Turn{}, false
	}
	return r.queue[0], true
}

// Left counts the cards still to come, the next among them.
func (r *Run) Left() int { return len(r.queue) }

// LeaveOut passes over the next case, which can't be dealt.
func (r *Run) LeaveOut(why Unfit) { r.queue, r.LeftOut = r.queue[1:], append(r.LeftOut, why) }

// Answered scores the next case, and brings it back once if a mark was lost. It returns the result to record.
func (r *Run) Answered(score Score, at time.Time) Result {
	turn := r.queue[0]
	r.queue = r.queue[1:]
	result := r.note(score, at, turn.Retry)
	if !turn.Retry && score.Marks() < FullMarks {
		turn.Retry, turn.Drill.Seed = true, turn.Drill.Seed+1
		r.queue = slices.Insert(r.queue, min(comeback, len(r.queue)), turn)
	}
	return result
}

// Note adds a score that was earned outside the queue, as a script's are.
func (r *Run) Note(score Score, at time.Time) { r.note(score, at, false) }

func (r *Run) note(score Score, at time.Time, retry bool) Result {
	result := Result{
		Run: r.id, At: at.UTC().Truncate(time.Second), Trainee: r.Trainee, Seed: r.Drill.Seed, ShopPolicy: r.Drill.Policy != "",
		Retry: retry, Score: score,
	}
	r.Results = append(r.Results, result)
	return result
}

// Summary totals the first try at each case.
func (r *Run) Summary() Summary { return Summarise(scores(r.Results)) }
