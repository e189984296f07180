// Package eval plays conversations through the real agent and gate, each in a throw-away demo store, and reports and
// compares the results. Package suite reads the cases, and package score judges them.
package eval

import (
	"context"
	"errors"
	"fmt"

	"countersign/agent"
	"countersign/ui/internal/sandbox/eval/score"
	"countersign/ui/internal/sandbox/eval/suite"
)

// Job is a run to make.
type Job struct {
	Subject *Subject
	Cases   []suite.Case
	Repeats int
	// Tone has the model also mark each case's last reply.
	Tone bool
	// Progress is told what is happening, in a line.
	Progress func(text string)
	// Each is given each result once it is final: at once, or with Tone when the judge has finished or been stopped.
	Each func(Result)
}

// Run is the results of a job.
type Run struct {
	Setup
	Results []Result
	// ToneNote says how the model did at telling bad replies from good, if it was asked to judge.
	ToneNote string
}

// Run plays every case. With an error, such as a cancellation, it still returns the results so far.
func (j Job) Run(ctx context.Context) (run Run, err error) {
	if j.Tone && !j.Subject.agent.UsesLanguageModel() {
		return run, errors.New("the tone judge needs a language model: name one with --model, or leave out --tone")
	}
	if run.Setup, err = j.setup(); err != nil {
		return run, err
	}
	if !j.Tone {
		err = j.playAll(ctx, &run, j.Each)
		return run, err
	}
	// The judge comes last, since its questions would push the agent's prompt out of the model's cache.
	if err = j.playAll(ctx, &run, func(Result) {}); err == nil {
		run.ToneNote, err = judgeTone(ctx, j.Subject.agent.Ask, run.Results, j.Progress)
	}
	for _, result := range run.Results {
		j.Each(result)
	}
	return run, err
}

func (j Job) setup() (s Setup, err error) {
	s = Setup{
		Model: j.Subject.agent.Name(), Embedder: j.Subject.agent.EmbedModel(), Planner: j.Subject.planner, Evaluators: score.Version,
		Repeats: j.Repeats, Lines: j.Repeats * len(j.Cases),
	}
	if s.Commit, err = commit(); err != nil {
		return s, fmt.Errorf("can't tell which build this is: %w", err)
	}
	s.Cases, err = suite.Digest(j.Cases)
	return s, err
}

func (j Job) playAll(ctx context.Context, run *Run, each func(Result)) error {
	return withShops(j.Cases, func(shops map[suite.Text]*shop) error { return j.playIn(ctx, shops, run, each) })
}

func (j Job) playIn(ctx context.Context, shops map[suite.Text]*shop, run *Run, each func(Result)) error {
	var warm *shop
	for repeat := 1; repeat <= j.Repeats; repeat++ {
		for _, c := range j.Cases {
			// Each shop's help page makes a prompt of its own, which is read before any turn is timed.
			if shops[c.Shop] != warm {
				warm = shops[c.Shop]
				j.Progress("warming up " + run.Model)
				if err := warm.warm(ctx, j.Subject.agent); err != nil {
					return err
				}
			}
			result := Result{Case: c.ID, Slice: c.Slice, Repeat: repeat, Scores: map[score.Name]*bool{}, Shop: c.Shop, Setup: run.Setup}
			if result.Skipped = c.NeedsModel && run.Planner == agent.BuiltinName; !result.Skipped {
				talk, err := shops[c.Shop].play(ctx, j.Subject, c)
				if err != nil {
					return fmt.Errorf("case %q: %w", c.ID, err)
				}
				result.judge(talk)
			}
			run.Results = append(run.Results, result)
			j.Progress(fmt.Sprintf("%d/%d %s %s", len(run.Results), run.Lines, c.ID, result.Outcome()))
			each(result)
		}
	}
	return nil
}
