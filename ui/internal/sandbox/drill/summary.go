package drill

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"countersign/store"
	"countersign/ui/internal/view"
)

// Summary totals some scores.
type Summary struct {
	Cases     int `json:"cases"`
	Decisions int `json:"decisions_right"`
	Amounts   int `json:"amounts_right"`
	Reasons   int `json:"reasons_right"`
	Marks     int `json:"marks"`
	OutOf     int `json:"out_of"`
	Percent   int `json:"percent"`

	Overpaid store.Sums `json:"overpaid"`
	Refused  store.Sums `json:"wrongly_refused"`
	Needless int        `json:"needless_escalations"`
	// Millis is the median time on a card, among those that were timed.
	Millis int64 `json:"ms_a_card"`
	// Practise has the skills in which marks were lost, the most first.
	Practise []string `json:"practise"`
}

// Summarise totals scores.
func Summarise(scores []Score) Summary {
	s := Summary{Cases: len(scores), OutOf: FullMarks * len(scores), Overpaid: store.Sums{}, Refused: store.Sums{}, Practise: []string{}}
	one, lost := map[bool]int{true: 1}, map[string]int{}
	var times []int64
	for _, score := range scores {
		s.Decisions += one[score.DecisionOK]
		s.Amounts += one[score.AmountOK]
		s.Reasons += one[score.ReasonOK]
		s.Needless += one[score.Needless]
		s.Marks += score.Marks()
		if score.Overpaid > 0 {
			s.Overpaid.Add(score.Overpaid, score.Currency)
		}
		if score.Refused > 0 {
			s.Refused.Add(score.Refused, score.Currency)
		}
		if score.Millis > 0 {
			times = append(times, score.Millis)
		}
		if lost[score.Skill] += FullMarks - score.Marks(); lost[score.Skill] > 0 && !slices.Contains(s.Practise, score.Skill) {
			s.Practise = append(s.Practise, score.Skill)
		}
	}
	slices.SortStableFunc(s.Practise, func(a, b string) int { return lost[b] - lost[a] })
	if slices.Sort(times); times != nil {
		s.Millis = (times[len(times)/2] + times[(len(times)-1)/2]) / 2
	}
	s.Percent = 100 * s.Marks / max(s.OutOf, 1)
	return s
}

// Pace is the time on a card in words, or empty if none was timed.
func (s Summary) Pace() string {
	if s.Millis == 0 {
		return ""
	}
	return max((time.Duration(s.Millis) * time.Millisecond).Round(time.Second), time.Second).String()
}

// Weakest names as many skills to practise as anyone can work on at once.
func (s Summary) Weakest() string { return join(s.Practise[:min(len(s.Practise), 4)], "; ") }

// Rows is the end of a drill in words.
func (s Summary) Rows() []view.Row {
	cost := func(label string, some bool, text string) view.Row {
		return view.Row{Label: label, Text: view.Line(text), Tone: map[bool]view.Tone{false: view.Good, true: view.Blocked}[some]}
	}
	pace := "not timed"
	if s.Millis > 0 {
		pace = s.Pace() + " a card, at the median"
	}
	return []view.Row{
		{Label: "Marks", Text: fmt.Sprintf("%d of %d (%d%%) on %s", s.Marks, s.OutOf, s.Percent, view.Count(s.Cases, "case"))},
		{Label: "Right", Text: fmt.Sprintf("%s, %s, %s", view.Count(s.Decisions, "decision"), view.Count(s.Amounts, "amount"), view.Count(s.Reasons, "reason"))},
		cost("Overpaid", len(s.Overpaid) > 0, cmp.Or(s.Overpaid.String(), "nothing")),
		cost("Refused", len(s.Refused) > 0, cmp.Or(s.Refused.String(), "nothing")+" that was due"),
		cost("Needless", s.Needless > 0, view.Count(s.Needless, "escalation")),
		{Label: "Time", Text: pace},
		cost("Practise", len(s.Practise) > 0, cmp.Or(s.Weakest(), "nothing: no marks were lost")),
	}
}
