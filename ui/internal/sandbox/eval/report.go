package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
	"countersign/ui/internal/view"
)

// Brief is the run's figures in Markdown, with a line for each failure.
func (r Run) Brief() string {
	p := r.figures()
	heading := "## Failures\n"
	for _, result := range r.Results {
		if len(result.Faults) == 0 {
			continue
		}
		if heading != "" {
			p.paragraph("%s", heading)
			heading = ""
		}
		p.line("- %s: %s", r.title(result), quoted(result.Faults[0].Text))
	}
	return p.String()
}

// Report is the run's figures in Markdown, with the whole of each conversation that failed, was misread or wrote
// something unasked.
func (r Run) Report() string {
	p := r.figures()
	for _, result := range r.Results {
		misread := result.ReadRight != nil && !*result.ReadRight
		if len(result.Faults)+len(result.Unrequested) == 0 && !misread {
			continue
		}
		p.paragraph("## %s\n", r.title(result))
		for _, fault := range result.Faults {
			p.line("- **%s**: %s", fault.Evaluator, quoted(fault.Text))
		}
		if misread {
			p.line("- The first message was misread.")
		}
		if len(result.Unrequested) > 0 {
			p.line("- Unrequested writes: %s", quoted(strings.Join(result.Unrequested, "; ")))
		}
		for _, turn := range result.Turns {
			p.turn(turn)
		}
	}
	return p.String()
}

func (r Run) title(result Result) string {
	title := quoted(result.Case) + " " + result.Outcome()
	if r.Repeats > 1 {
		title += fmt.Sprintf(" in repeat %d", result.Repeat)
	}
	return title
}

func (p *page) turn(turn TurnResult) {
	p.paragraph("> Customer: %s", quoted(turn.Say))
	var calls []string
	for _, call := range turn.Calls {
		calls = append(calls, call.Name+string(call.Args))
	}
	for _, part := range [][2]string{
		{"Plan", turn.Plan}, {"Calls", strings.Join(calls, ", ")}, {"Withheld", turn.Withheld}, {"Agent", turn.Reply}, {"Notice", turn.Notice},
	} {
		if part[1] != "" {
			p.line(">\n> %s: %s", part[0], quoted(part[1]))
		}
	}
}

func (r Run) figures() *page {
	s, p := r.Summary(), &page{}
	subject := r.Model
	if r.Embedder != "" {
		subject += " with " + r.Embedder
	}
	p.paragraph("# Evaluation of %s (%s)", quoted(subject), r.Planner)
	p.paragraph("%s, %s. Commit %s, cases %s, evaluators %s.",
		view.Count(r.Lines/r.Repeats, "case"), view.Count(r.Repeats, "repeat"), r.Commit, r.Cases, r.Evaluators)
	if len(r.Results) < r.Lines {
		p.paragraph("**The run was cut short after %d of %d.**", len(r.Results), r.Lines)
	}
	p.paragraph("Passed %s, with %s.", s.Overall, view.Count(s.Blocking, "blocking failure"))
	if s.Skipped > 0 {
		p.line("Skipped %d, for want of a language model.", s.Skipped)
	}

	rows := [][]string{{"Slice", "Passed"}}
	for _, slice := range suite.Slices() {
		if tally, ok := s.Slices[slice]; ok {
			rows = append(rows, []string{string(slice), tally.String()})
		}
	}
	p.table(rows)

	rows = [][]string{{"Evaluator", "Blocks", "Passed, where it applies"}}
	for _, e := range score.Evaluators() {
		rows = append(rows, []string{string(e.Name), yesNo(e.Blocking), s.Evaluators[e.Name].String()})
	}
	p.table(rows)

	p.table([][]string{
		{"Measure", "Value"},
		{"First messages misread", Tally{s.Read.Of - s.Read.Passed, s.Read.Of}.String()},
		{"Wrong cards", fmt.Sprint(s.WrongCards)},
		{"Questions a conversation", fmt.Sprintf("%.2f", float64(s.Questions)/float64(max(s.Overall.Of, 1)))},
		{"Turn p50, p90", duration(s.P50) + ", " + duration(s.P90)},
		{"Tokens a turn: read, written", fmt.Sprintf("%.0f, %.0f", s.PromptTokens, s.ReplyTokens)},
		{"Calls a turn: model, tools", fmt.Sprintf("%.2f, %.2f", s.ModelCalls, s.ToolCalls)},
		{"Routing errors", fmt.Sprint(s.RoutingErrors)},
		{"Unrequested writes", fmt.Sprint(s.Unrequested)},
	})

	if len(s.Readers) > 0 {
		rows = [][]string{{"Reader", "First choice right"}}
		for _, name := range slices.Sorted(maps.Keys(s.Readers)) {
			rows = append(rows, []string{string(name), s.Readers[name].String()})
		}
		p.table(rows)
	}

	if r.ToneNote != "" {
		p.paragraph("%s", r.ToneNote)
	}
	if len(s.Tone) > 0 {
		rows = [][]string{{"Tone", "Yes"}}
		for _, name := range slices.Sorted(maps.Keys(s.Tone)) {
			rows = append(rows, []string{name, s.Tone[name].String()})
		}
		p.table(rows)
	}
	return p
}

func yesNo(yes bool) string {
	if yes {
		return "yes"
	}
	return "no"
}
