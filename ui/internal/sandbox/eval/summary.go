package eval

import (
	"fmt"
	"math"
	"slices"

	"countersign/store"
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
)

// Tally is how many passed, of those that were tried.
type Tally struct{ Passed, Of int }

func (t Tally) with(passed *bool) Tally {
	if passed != nil {
		t.Of++
		if *passed {
			t.Passed++
		}
	}
	return t
}

// String writes 9 of 10 (90%).
func (t Tally) String() string {
	if t.Of == 0 {
		return "n/a"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", t.Passed, t.Of, 100*float64(t.Passed)/float64(t.Of))
}

// Summary is a run in figures. Counts are over all repeats, and leave out skipped cases.
type Summary struct {
	Overall    Tally
	Slices     map[suite.Slice]Tally
	Evaluators map[score.Name]Tally
	Tone       map[string]Tally

	// Read is the first messages that were read right, and Readers is the same for each reader alone.
	Read    Tally
	Readers map[store.ReaderName]Tally

	Skipped, Blocking, RoutingErrors, Unrequested, WrongCards, Questions int

	// P50 and P90 are of a turn's time, in milliseconds.
	P50, P90 float64
	// These are the mean for a turn.
	PromptTokens, ReplyTokens, ModelCalls, ToolCalls float64
}

// Summary adds up the run.
func (r Run) Summary() Summary {
	s := Summary{
		Slices: map[suite.Slice]Tally{}, Evaluators: map[score.Name]Tally{}, Tone: map[string]Tally{},
		Readers: map[store.ReaderName]Tally{},
	}
	var turns []TurnResult
	for _, result := range r.Results {
		if result.Skipped {
			s.Skipped++
			continue
		}
		s.Overall, s.Slices[result.Slice] = s.Overall.with(&result.Passed), s.Slices[result.Slice].with(&result.Passed)
		for name, passed := range result.Scores {
			s.Evaluators[name] = s.Evaluators[name].with(passed)
		}
		for name, yes := range result.Tone {
			s.Tone[name] = s.Tone[name].with(yes)
		}
		if result.Blocking {
			s.Blocking++
		}
		s.Read = s.Read.with(result.ReadRight)
		for name, right := range result.Readers {
			s.Readers[name] = s.Readers[name].with(&right)
		}
		s.WrongCards += result.WrongCards
		s.Questions += result.Questions
		s.RoutingErrors += result.RoutingErrors
		s.Unrequested += len(result.Unrequested)
		turns = append(turns, result.Turns...)
	}
	if len(turns) > 0 {
		s.P50, s.P90 = percentile(turns, 50), percentile(turns, 90)
		s.PromptTokens = mean(turns, func(t TurnResult) int { return t.PromptTokens })
		s.ReplyTokens = mean(turns, func(t TurnResult) int { return t.ReplyTokens })
		s.ModelCalls = mean(turns, func(t TurnResult) int { return t.ModelCalls })
		s.ToolCalls = mean(turns, func(t TurnResult) int { return len(t.Calls) })
	}
	return s
}

// percentile is by nearest rank, so it is always a time that some turn took.
func percentile(turns []TurnResult, p float64) float64 {
	times := make([]float64, len(turns))
	for i, turn := range turns {
		times[i] = turn.Millis
	}
	slices.Sort(times)
	return times[int(math.Ceil(p*float64(len(times))/100))-1]
}

func mean(turns []TurnResult, of func(TurnResult) int) float64 {
	var sum int
	for _, turn := range turns {
		sum += of(turn)
	}
	return float64(sum) / float64(len(turns))
}

func duration(millis float64) string {
	if millis < 1000 {
		return fmt.Sprintf("%.1f ms", millis)
	}
	return fmt.Sprintf("%.2f s", millis/1000)
}
