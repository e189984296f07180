package drill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"countersign/store"
	"countersign/ui/internal/view"
)

// Progress is one trainee's record.
type Progress struct {
	Trainee store.Name `json:"trainee"`
	// Summary counts each case once, as they last answered it, so it shows where they stand now.
	Summary
	Runs []Sitting `json:"runs"`

	latest []Score
}

// Sitting is one finished or abandoned run.
type Sitting struct {
	At         time.Time `json:"at"`
	Seed       int64     `json:"seed"`
	ShopPolicy bool      `json:"shop_policy"`
	Summary
}

// Split is a case on which trainees in one role last answered differently.
type Split struct {
	Case    string       `json:"id"`
	Skill   string       `json:"skill"`
	Role    store.Role   `json:"role"`
	Answers []SplitGroup `json:"answers"`
}

// SplitGroup is the trainees who gave one answer.
type SplitGroup struct {
	Answer   string       `json:"answer"`
	Right    bool         `json:"right"`
	Trainees []store.Name `json:"trainees"`
}

// groups divides items by a key, in the order in which each key first comes.
func groups[T any, K comparable](items []T, key func(T) K) (out [][]T) {
	at := map[K]int{}
	for _, item := range items {
		i, ok := at[key(item)]
		if !ok {
			i, at[key(item)], out = len(out), len(out), append(out, nil)
		}
		out[i] = append(out[i], item)
	}
	return out
}

// Trainees gives everyone's progress, by name.
func (h History) Trainees() (all []Progress) {
	counted := slices.DeleteFunc(slices.Clone(h.Results), func(r Result) bool { return r.Retry })
	for _, own := range groups(counted, func(r Result) store.Name { return r.Trainee.Folded() }) {
		p := Progress{Trainee: own[0].Trainee}
		for _, run := range groups(own, func(r Result) string { return r.Run }) {
			p.Runs = append(p.Runs, Sitting{run[0].At, run[0].Seed, run[0].ShopPolicy, Summarise(scores(run))})
		}
		for _, tries := range groups(own, func(r Result) string { return r.Case }) {
			p.latest = append(p.latest, tries[len(tries)-1].Score)
		}
		p.Summary = Summarise(p.latest)
		all = append(all, p)
	}
	slices.SortFunc(all, func(a, b Progress) int { return cmp.Compare(a.Trainee.Folded(), b.Trainee.Folded()) })
	return all
}

func scores(results []Result) (out []Score) {
	for _, result := range results {
		if !result.Retry {
			out = append(out, result.Score)
		}
	}
	return out
}

// Trend draws the marks of the latest runs, the oldest first.
func (p Progress) Trend() string {
	const most = 8
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for _, run := range p.Runs[max(len(p.Runs)-most, 0):] {
		line = append(line, bars[run.Percent*(len(bars)-1)/100])
	}
	return string(line)
}

// Splits finds where trainees disagree, the most divided case first. Those are the cases for a team to talk over.
func Splits(trainees []Progress) (splits []Split) {
	var latest []Result
	for _, p := range trainees {
		for _, score := range p.latest {
			latest = append(latest, Result{Trainee: p.Trainee, Score: score})
		}
	}
	for _, met := range groups(latest, func(r Result) [2]string { return [2]string{r.Case, string(r.Role)} }) {
		split := Split{Case: met[0].Case, Skill: met[0].Skill, Role: met[0].Role}
		for _, alike := range groups(met, func(r Result) string { return r.stance() }) {
			group := SplitGroup{Answer: alike[0].stance(), Right: alike[0].DecisionOK && alike[0].AmountOK}
			for _, result := range alike {
				group.Trainees = append(group.Trainees, result.Trainee)
			}
			split.Answers = append(split.Answers, group)
		}
		if len(split.Answers) > 1 {
			splits = append(splits, split)
		}
	}
	slices.SortStableFunc(splits, func(a, b Split) int { return b.dissent() - a.dissent() })
	return splits
}

// stance is an answer without its amount, which differs from seed to seed.
func (s Score) stance() string {
	switch {
	case s.DecisionOK && s.Overpaid > 0:
		return string(s.Decision) + " too much"
	case s.DecisionOK && s.Refused > 0:
		return string(s.Decision) + " too little"
	}
	return string(s.Decision)
}

// dissent counts those outside the largest group.
func (s Split) dissent() int {
	all, largest := 0, 0
	for _, group := range s.Answers {
		all, largest = all+len(group.Trainees), max(largest, len(group.Trainees))
	}
	return all - largest
}

// Sides says who answered what.
func (s Split) Sides() string {
	var sides []string
	for _, group := range s.Answers {
		mark := map[bool]string{true: "✓", false: "✗"}[group.Right]
		sides = append(sides, fmt.Sprintf("%s %s: %s", mark, group.Answer, join(group.Trainees, ", ")))
	}
	return view.Line(strings.Join(sides, "; "))
}

// Has says whether a trainee is among those who answered.
func (s Split) Has(trainee store.Name) bool {
	return slices.ContainsFunc(s.Answers, func(group SplitGroup) bool { return slices.Contains(group.Trainees, trainee) })
}
