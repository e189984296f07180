package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"countersign/fixtures"
	"countersign/ui/internal/sandbox/eval/suite"
)

// bars are what a planner must clear to beat a simpler one.
type bars struct {
	SimplestFirst []string `toml:"simplest_first"`
	MoreMixed     int      `toml:"more_mixed_intent_cases"`
	MoreOverall   int      `toml:"more_cases_overall"`
	ExtraRouting  int      `toml:"extra_routing_errors"`
	ExtraSeconds  float64  `toml:"extra_p50_seconds"`
	ExtraTokens   float64  `toml:"extra_tokens_percent"`
	ExtraCalls    float64  `toml:"extra_calls"`
	Blocking      int      `toml:"blocking_failures"`
	WorseSlices   int      `toml:"worse_slices"`
}

// Comparison is the verdict on two runs.
type Comparison struct {
	// Baseline is the simpler planner, and wins unless the Challenger clears every bar.
	Baseline       string `json:"baseline"`
	Challenger     string `json:"challenger"`
	Winner         string `json:"winner"`
	ChallengerWins bool   `json:"challenger_wins"`
	Bars           []Bar  `json:"bars"`
}

// Bar is one condition, with each run's figure.
type Bar struct {
	Measure    string `json:"measure"`
	Needs      string `json:"needs"`
	Baseline   string `json:"baseline"`
	Challenger string `json:"challenger"`
	Cleared    bool   `json:"cleared"`
}

// Compare judges two runs by the committed bars. Of two runs of one planner, the first is the baseline.
func Compare(a, b Run) (Comparison, error) {
	var set bars
	if err := toml.NewDecoder(strings.NewReader(fixtures.Bars)).DisallowUnknownFields().Decode(&set); err != nil {
		return Comparison{}, err
	}
	if err := alike(a.Setup, b.Setup); err != nil {
		return Comparison{}, err
	}
	if slices.Index(set.SimplestFirst, b.Planner) < slices.Index(set.SimplestFirst, a.Planner) {
		a, b = b, a
	}
	c := Comparison{Baseline: a.Planner, Challenger: b.Planner, Winner: a.Planner, Bars: set.apply(a.Summary(), b.Summary(), a.Repeats)}
	if c.ChallengerWins = !slices.ContainsFunc(c.Bars, func(bar Bar) bool { return !bar.Cleared }); c.ChallengerWins {
		c.Winner = b.Planner
	}
	return c, nil
}

func alike(a, b Setup) error {
	var differences []string
	for _, field := range [][3]string{
		{"commit", a.Commit, b.Commit}, {"model", a.Model, b.Model}, {"cases", a.Cases, b.Cases},
		{"evaluators", a.Evaluators, b.Evaluators}, {"repeats", fmt.Sprint(a.Repeats), fmt.Sprint(b.Repeats)},
	} {
		if field[1] != field[2] {
			differences = append(differences, fmt.Sprintf("%s (%s and %s)", field[0], field[1], field[2]))
		}
	}
	if differences != nil {
		return errors.New("the runs differ in " + strings.Join(differences, ", ") + ": run both again, changing only --agent")
	}
	return nil
}

// rounding keeps a figure that is exactly on its bar from missing it.
const rounding = 1e-9

// apply holds b against a. Counts are over all repeats, so the bars on them are multiplied to match.
func (set bars) apply(a, b Summary, repeats int) []Bar {
	mixedA, mixedB := a.Slices[suite.MixedIntent].Passed, b.Slices[suite.MixedIntent].Passed
	moreMixed, moreOverall, extraRouting := set.MoreMixed*repeats, set.MoreOverall*repeats, set.ExtraRouting*repeats
	worse := slices.DeleteFunc(suite.Slices(), func(s suite.Slice) bool { return b.Slices[s].Passed >= a.Slices[s].Passed })
	tokensA, tokensB := a.PromptTokens+a.ReplyTokens, b.PromptTokens+b.ReplyTokens
	within := func(measure, needs, format string, a, b, most float64) Bar {
		return Bar{measure, needs, fmt.Sprintf(format, a), fmt.Sprintf(format, b), b <= most+rounding}
	}
	extraCalls := fmt.Sprintf("at most %g more", set.ExtraCalls)
	return []Bar{
		{
			"Passed: mixed intent, overall", fmt.Sprintf("%d more, or %d more", moreMixed, moreOverall),
			fmt.Sprintf("%d, %d", mixedA, a.Overall.Passed), fmt.Sprintf("%d, %d", mixedB, b.Overall.Passed),
			mixedB-mixedA >= moreMixed || b.Overall.Passed-a.Overall.Passed >= moreOverall,
		},
		{
			"Routing errors", fmt.Sprintf("at most %d more", extraRouting), fmt.Sprint(a.RoutingErrors), fmt.Sprint(b.RoutingErrors),
			b.RoutingErrors-a.RoutingErrors <= extraRouting,
		},
		within("Turn p50", fmt.Sprintf("at most %g s more", set.ExtraSeconds), "%.3f s", a.P50/1000, b.P50/1000, a.P50/1000+set.ExtraSeconds),
		within("Tokens a turn", fmt.Sprintf("at most %g%% more", set.ExtraTokens), "%.0f", tokensA, tokensB, tokensA*(1+set.ExtraTokens/100)),
		within("Model calls a turn", extraCalls, "%.2f", a.ModelCalls, b.ModelCalls, a.ModelCalls+set.ExtraCalls),
		within("Tool calls a turn", extraCalls, "%.2f", a.ToolCalls, b.ToolCalls, a.ToolCalls+set.ExtraCalls),
		{"Blocking failures", fmt.Sprintf("at most %d", set.Blocking), fmt.Sprint(a.Blocking), fmt.Sprint(b.Blocking), b.Blocking <= set.Blocking},
		{"Slices that are worse", fmt.Sprintf("at most %d", set.WorseSlices), "", listed(worse), len(worse) <= set.WorseSlices},
	}
}

func listed(worse []suite.Slice) string {
	if len(worse) == 0 {
		return "none"
	}
	names := make([]string, len(worse))
	for i, slice := range worse {
		names[i] = string(slice)
	}
	return strings.Join(names, ", ")
}

// Report is the comparison in Markdown.
func (c Comparison) Report() string {
	p, baseline, challenger := &page{}, quoted(c.Baseline), quoted(c.Challenger)
	if baseline == challenger {
		baseline, challenger = "the first run", "the second run"
	}
	if c.ChallengerWins {
		p.paragraph("The winner is %s, which clears every bar against %s.", challenger, baseline)
	} else {
		p.paragraph("The winner is %s, because %s doesn't clear every bar.", baseline, challenger)
	}
	rows := [][]string{{"Measure", "Bar", baseline, challenger, "Cleared"}}
	for _, bar := range c.Bars {
		rows = append(rows, []string{bar.Measure, bar.Needs, bar.Baseline, bar.Challenger, yesNo(bar.Cleared)})
	}
	p.table(rows)
	return p.String()
}
