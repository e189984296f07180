package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

const (
	maxAnswers = 4 << 20
	runHelp    = `Put a file of answers through the gate, mark them, and keep the results for the trainee that --as names.

Give the same --shop, --seed, --role, --cases and --shop-policy as you gave to ` + "`console drill list`" + `. The answers are
JSON Lines, one for each case that you answer, in any order:

  {"id": "okafor", "decision": "reject", "reason": "no_fault"}
  {"id": "marek", "decision": "approve", "amount": "4.50", "reason": "goodwill", "seconds": 12}
  {"id": "quispe", "decision": "approve", "lines": [1, 4], "reason": "defective"}
  {"id": "oyelaran", "decision": "approve", "units": {"1": 1}, "reason": "damaged"}

  decision  approve, reject, escalate or ask; on_return approves it for when the goods come back; a lead also has halt,
            and on a blocked card override or exception
  amount    or amount_cents, or lines by id or number: to pay less than was proposed
  units     how many to take of some lines, by id or number; the other lines stay as they were proposed
  reason    a code that ` + "`console reject --help`" + ` lists; a rejection needs one
  seconds   how long the card took, if you timed it

Letter case, spaces and hyphens make no difference. If any line is wrong, nothing is marked or kept. With --json there is
a line for each answer, and then one with "summary": true. Wrong answers are a result: the exit status is 0.`
)

// answered is an answer that fits its card.
type answered struct {
	card   drill.Card
	answer drill.Answer
}

func (c *console) drillRunCmd() *cobra.Command {
	var p app.Practice
	var file string
	cmd := &cobra.Command{Use: "run --answers FILE", Short: "Mark a file of answers", Long: runHelp, Args: takes(0)}
	practiceFlags(cmd, &p, "each case's own", "1")
	requiredFlag(cmd, &file, "answers", "the `file` of answers, or - for standard input")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		home, d, err := c.practice(p)
		if err != nil {
			return err
		}
		answers, err := c.readAnswers(cmd.Context(), d, file)
		if err != nil {
			return err
		}
		run := d.Start(c.options.Reviewer, nil)
		for _, a := range answers {
			debrief, err := a.card.Mark(cmd.Context(), a.answer)
			if err != nil {
				return err
			}
			run.Note(debrief.Score, d.Now)
			c.debrief(debrief)
		}
		if c.json {
			c.emit(struct {
				IsSummary bool `json:"summary"`
				drill.Summary
			}{true, run.Summary()})
		} else {
			c.rows(run.Summary().Rows())
		}
		return home.Record(cmd.Context(), run.Results...)
	}
	return cmd
}

func (c *console) debrief(d drill.Debrief) {
	if c.json {
		c.emit(struct {
			drill.Debrief
			Marks int `json:"marks"`
		}{d, d.Marks()})
		return
	}
	c.say("%s: %s, %d of %d", d.Case, view.Line(d.Skill), d.Marks(), drill.FullMarks)
	c.rows(append(d.Rows(), view.Row{Label: "Gate", Text: d.Gate}, view.Row{Label: "Why", Text: d.Right.Why}))
	for _, fact := range d.Right.Facts {
		c.rows([]view.Row{{Text: fact.Where + ": " + fact.Text}})
	}
	c.say("")
}

// readAnswers checks every line before any is marked, so that a slip costs no marks and leaves no half of a run.
func (c *console) readAnswers(ctx context.Context, d drill.Drill, file string) (answers []answered, err error) {
	input := c.stdin
	if file != "-" {
		text, err := textfile.Read(file, maxAnswers)
		if err != nil {
			return nil, err
		}
		input = strings.NewReader(text)
	}
	var mistakes []error
	lines, seen := readLines(ctx, input, 64<<10, 0), map[string]int{}
	for {
		next, ok, err := nextLine(ctx, lines)
		if err != nil {
			return nil, err
		} else if !ok {
			break
		}
		switch a, err := readAnswer(ctx, d, next, seen); {
		case err == nil:
			answers = append(answers, a)
		case !c.leftOut(err):
			mistakes = append(mistakes, fmt.Errorf("%s:%d: %w", file, next.number, err))
		}
	}
	if mistakes == nil && answers == nil {
		return nil, fmt.Errorf("%s has no answers to mark: `console drill run --help` shows the format", file)
	}
	return answers, errors.Join(mistakes...)
}

func readAnswer(ctx context.Context, d drill.Drill, from line, seen map[string]int) (a answered, err error) {
	written, err := drill.ReadAnswer(from.text)
	if err != nil {
		return a, err
	}
	subject, err := d.Find(written.ID)
	if err != nil {
		return a, err
	}
	if first, ok := seen[subject.ID]; ok {
		return a, fmt.Errorf("case %q is already answered on line %d", subject.ID, first)
	}
	seen[subject.ID] = from.number
	if a.card, err = d.Deal(ctx, subject); err != nil {
		return a, err
	}
	a.answer, err = written.For(a.card)
	return a, err
}
