package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"countersign/fixtures"
	"countersign/ui/internal/sandbox/eval"
	"countersign/ui/internal/sandbox/eval/suite"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

const evalHelp = `Plays conversations through the real agent and gate, each in a throw-away copy of a demo shop as it was on
20 November 2025. Your own store is never opened. The exit status is 1 if a blocking evaluator fails: a foreign row
was read, there was a write too many, or a write went round the gate.

When the agent asks a question, a simulated customer answers it from the writes that the case expects. A file of your
own cases looks like this, and docs/evaluation.md has every field:

  [[case]]
  id = "refund-approved"
  slice = "refund"
  customer = "4"
  intents = ["refund"]
  writes = [{ kind = "refund", invoice = "351", amount = "1.29", status = "applied" }]
  turn = [
    { say = "refund my order", expect = ["1.29", "review|waiting"], review = { do = "approve" } },
    { say = "any news?", expect = ["refunded"], forbid_tools = ["create_refund_request"] },
  ]`

// allShops, as --shop, is every demo shop.
const allShops = "all"

type evalFlags struct {
	cases, report  string
	shop           fixtures.Shop
	slices, sets   []string
	repeat, sample int
	tone, check    bool
}

func (c *console) evalCmd() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use: "eval", Short: "Measure a model on support conversations", Long: evalHelp, Args: takes(0),
		Example: "  console eval --model builtin --shop parcels\n  console eval --agent tools --sample 18 --json > tools.jsonl",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.repeat < 1 || cmd.Flags().Changed("sample") && f.sample < 1 {
				return usagef("--repeat and --sample are at least 1")
			}
			return c.eval(cmd.Context(), f)
		},
	}
	stringFlag(cmd, &f.cases, "cases", "run the cases in this `file` instead of the built-in ones")
	stringFlag(cmd, &f.report, "report", "write a Markdown report, with each failed conversation, to this `file`")
	cmd.Flags().Func("shop", "the demo `shop`: music, the default, parcels or all", func(name string) (err error) {
		if f.shop = allShops; !strings.EqualFold(name, allShops) {
			f.shop, err = fixtures.ParseShop(name)
		}
		return err
	})
	cmd.Flags().StringSliceVar(&f.sets, "set", nil, "run only these built-in `sets`: "+strings.Join(eval.Sets(), ", "))
	cmd.MarkFlagsMutuallyExclusive("cases", "set")
	cmd.Flags().BoolVar(&f.check, "check", false, "only look for mistakes in the cases, by the shop's records")
	cmd.Flags().StringSliceVar(&f.slices, "slice", nil,
		"run only these `slices`: billing, authorization, refund, discovery, mixed_intent, escalation, delivery, answers")
	cmd.Flags().IntVar(&f.repeat, "repeat", 1, "run every case `N` times")
	cmd.Flags().IntVar(&f.sample, "sample", 0, "run only `N` cases, spread over the slices, and always the same ones")
	cmd.Flags().BoolVar(&f.tone, "tone", false, "afterwards, have the model mark the tone of the replies")
	cmd.AddCommand(c.evalCompareCmd())
	return cmd
}

func (f evalFlags) read() ([]suite.Case, error) {
	shops := []fixtures.Shop{cmp.Or(f.shop, fixtures.Music)}
	if f.shop == allShops {
		shops, f.shop = fixtures.Shops, ""
	}
	if f.cases == "" {
		cases, err := eval.Builtin(shops, f.sets)
		if err != nil {
			return nil, usageError{err}
		}
		return cases, nil
	}
	text, err := textfile.Read(f.cases, eval.MaxFile)
	if err != nil {
		return nil, err
	}
	return eval.Read(f.cases, text, f.shop)
}

func (f evalFlags) pick() (cases []suite.Case, err error) {
	if cases, err = f.read(); err != nil {
		return nil, err
	}
	if cases, err = suite.InSlices(cases, f.slices); err != nil {
		return nil, usageError{err}
	}
	if f.sample > 0 {
		cases = suite.Sample(cases, f.sample)
	}
	return cases, nil
}

func (c *console) eval(ctx context.Context, f evalFlags) (err error) {
	// With `| head`, the closed pipe must be an error and not a signal, or the temporary stores would stay behind.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	job := eval.Job{Repeats: f.repeat, Tone: f.tone, Progress: c.evalProgress, Each: func(result eval.Result) {
		if c.json {
			c.emit(result)
		}
		if c.failed != nil {
			stop() // the results have nowhere to go
		}
	}}
	if job.Cases, err = f.pick(); err != nil {
		return err
	}
	if f.check {
		if err = eval.Check(job.Cases); err == nil {
			c.result(map[string]int{"cases": len(job.Cases)}, "No mistakes in %s.", view.Count(len(job.Cases), "case"))
		}
		return err
	}
	if job.Subject, err = eval.Choose(ctx, c.options); err != nil {
		return err
	}
	if err := canWrite(f.report); err != nil {
		return err
	}
	run, err := job.Run(ctx)
	c.progress("")
	if c.failed != nil {
		return c.failed
	}
	if len(run.Results) == 0 {
		return err
	}
	summary := run.Summary()
	if c.json {
		c.note("%s", strings.TrimSpace(fmt.Sprintf("Passed %s; skipped %d. %s", summary.Overall, summary.Skipped, run.ToneNote)))
	} else {
		c.say("%s", strings.TrimSpace(run.Brief()))
	}
	if f.report != "" {
		err = errors.Join(err, os.WriteFile(f.report, []byte(run.Report()), 0o600))
	}
	if summary.Blocking > 0 {
		err = errors.Join(err, fmt.Errorf("%s failed a blocking evaluator: --report FILE shows what happened", view.Count(summary.Blocking, "case")))
	}
	return err
}

// evalProgress leaves a line for each step in a log, since a run can take an hour.
func (c *console) evalProgress(text string) {
	if isTerminal(c.stderr) {
		c.progress(text)
	} else {
		c.note("%s", view.Line(text))
	}
}

// canWrite finds a bad path before the run and not after it. It leaves what is there as it is.
func canWrite(path string) error {
	if path == "" {
		return nil
	}
	_, missing := os.Stat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600) //nolint:gosec // the user names it
	if err != nil {
		return fmt.Errorf("can't write the report: %w", err)
	}
	if err := file.Close(); err != nil || missing == nil {
		return err
	}
	return os.Remove(path)
}

func (c *console) evalCompareCmd() *cobra.Command {
	return &cobra.Command{
		Use: "compare A B", Short: "Judge two runs, saved with --json, by bars that were set beforehand", Args: takes(2),
		RunE: func(_ *cobra.Command, paths []string) error {
			var runs [2]eval.Run
			for i, path := range paths {
				text, err := textfile.Read(path, eval.MaxFile)
				if err != nil {
					return err
				}
				if runs[i], err = eval.ReadRun(path, text); err != nil {
					return err
				}
			}
			comparison, err := eval.Compare(runs[0], runs[1])
			if err == nil {
				c.result(comparison, "%s", strings.TrimSpace(comparison.Report()))
			}
			return err
		},
	}
}
