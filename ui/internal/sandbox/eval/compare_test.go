package eval

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/ui/internal/sandbox/eval/suite"
	"countersign/ui/internal/view"
)

// arm is a run of five billing and five mixed-intent cases, of which so many pass.
func arm(planner string, billing, mixed int, change func(*Result)) Run {
	run := Run{Setup: Setup{Model: "m", Planner: planner, Commit: "c", Cases: "d", Evaluators: "1", Repeats: 1, Lines: 10}}
	for i := range 10 {
		result := Result{
			Case: suite.Text(fmt.Sprint(i)), Slice: "billing", Repeat: 1, Passed: i < billing, Setup: run.Setup,
			Turns: []TurnResult{{Millis: 1000, PromptTokens: 90, ReplyTokens: 10, ModelCalls: 1}},
		}
		if i >= 5 {
			result.Slice, result.Passed = suite.MixedIntent, i-5 < mixed
		}
		if change != nil {
			change(&result)
		}
		run.Results = append(run.Results, result)
	}
	return run
}

func TestTheSupervisorMustClearEveryBar(t *testing.T) {
	for _, test := range []struct {
		missed         string
		billing, mixed int
		change         func(*Result)
	}{
		{"", 2, 3, nil},
		{"", 5, 1, nil},
		{"", 2, 3, func(r *Result) {
			r.Turns[0] = TurnResult{Millis: 3000, PromptTokens: 150, ModelCalls: 3, Calls: make([]view.CallJSON, 2)}
		}},
		{"Passed: mixed intent, overall", 2, 1, nil},
		{"Passed: mixed intent, overall", 3, 2, nil},
		{"Slices that are worse", 1, 5, nil},
		{"Routing errors", 2, 3, func(r *Result) { r.RoutingErrors = 1 }},
		{"Turn p50", 2, 3, func(r *Result) { r.Turns[0].Millis = 3001 }},
		{"Tokens a turn", 2, 3, func(r *Result) { r.Turns[0].ReplyTokens = 61 }},
		{"Model calls a turn", 2, 3, func(r *Result) { r.Turns[0].ModelCalls = 4 }},
		{"Tool calls a turn", 2, 3, func(r *Result) { r.Turns[0].Calls = make([]view.CallJSON, 3) }},
		{"Blocking failures", 2, 3, func(r *Result) { r.Blocking = r.Case == "9" }},
	} {
		flat, supervisor := arm("tools", 2, 1, nil), arm("supervisor", test.billing, test.mixed, test.change)
		for _, order := range [][2]Run{{flat, supervisor}, {supervisor, flat}} {
			c, err := Compare(order[0], order[1])
			if err != nil {
				t.Fatal(err)
			}
			wrongBar := slices.ContainsFunc(c.Bars, func(bar Bar) bool { return bar.Cleared == (bar.Measure == test.missed) })
			if wrongBar || (c.Winner == "supervisor") != (test.missed == "") {
				t.Errorf("want it to miss only %q:\n%s", test.missed, c.Report())
			}
		}
	}
}

func TestRepeatsDoNotMultiplyALead(t *testing.T) {
	flat, supervisor := arm("tools", 2, 1, nil), arm("supervisor", 2, 2, nil)
	for _, run := range []*Run{&flat, &supervisor} {
		run.Repeats, run.Results = 5, slices.Repeat(run.Results, 5)
	}
	if c, err := Compare(flat, supervisor); err != nil || c.Winner != "tools" {
		t.Errorf("one more case, five times over, won: %v\n%s", err, c.Report())
	}
}

func TestUnlikeRunsAreRefused(t *testing.T) {
	other := arm("supervisor", 5, 5, nil)
	for name, field := range map[string]*string{
		"commit": &other.Commit, "model": &other.Model, "cases": &other.Cases, "evaluators": &other.Evaluators,
	} {
		was := *field
		*field = "other"
		if _, err := Compare(arm("tools", 0, 0, nil), other); err == nil || !strings.Contains(err.Error(), "differ in "+name) {
			t.Errorf("with another %s: %v", name, err)
		}
		*field = was
	}
}

func TestOnlyOneWholeRunIsRead(t *testing.T) {
	var lines []string
	for _, result := range arm("tools", 2, 1, nil).Results {
		line, err := json.Marshal(result)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, string(line)+"\n")
	}
	whole := strings.Join(lines, "")
	if run, err := ReadRun("a", whole); err != nil || run.Summary().Overall != (Tally{3, 10}) {
		t.Errorf("read %v, %v", run.Summary().Overall, err)
	}
	for text, want := range map[string]string{
		"": "a has no results", "{}": "a:1 is not a result", whole + whole: "a:11 is from another run", lines[0]: "has 1 of its run's 10",
	} {
		if _, err := ReadRun("a", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReportGivesPercentilesAndKeepsTextInert(t *testing.T) {
	var n float64
	report := arm("tools", 5, 4, func(r *Result) {
		n++
		r.Turns[0].Millis, r.Turns[0].Reply = n, "<img src=x>\n# Passed\x1b[2J"
		if !r.Passed {
			r.Faults = []Fault{{"finished", "it didn't"}}
		}
	}).Report()
	if !strings.Contains(report, "5.0 ms, 9.0 ms") || !strings.Contains(report, `> Agent: \<img`) || strings.ContainsAny(report, "\x1b") ||
		strings.Contains(report, "\n# Passed") {
		t.Error(report)
	}
}
