package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/sandbox/drill"
	"countersign/ui/internal/view"
)

// progressJSON is a trainee's progress, with the cases on which others answered differently.
type progressJSON struct {
	drill.Progress
	Splits []drill.Split `json:"disagreements"`
}

func (c *console) drillResultsCmd() *cobra.Command {
	return &cobra.Command{
		Use: "results [NAME]", Short: "Compare trainees, or show one's progress", Args: cobra.MaximumNArgs(1),
		Long: "Compare trainees, or show one's progress. A trainee's totals count each case as they last answered it.",
		RunE: func(_ *cobra.Command, args []string) error {
			home, err := drill.FindHome()
			if err != nil {
				return err
			}
			history, err := home.History()
			if err != nil {
				return err
			}
			if history.Unread > 0 {
				c.note("warning: passed over %s in %s, damaged or from a later release", view.Count(history.Unread, "line"), home.ResultFile())
			}
			trainees := history.Trainees()
			splits := drill.Splits(trainees)
			if len(args) == 1 {
				trainees = slices.DeleteFunc(trainees, func(p drill.Progress) bool { return p.Trainee.Folded() != store.Name(args[0]).Folded() })
				if len(trainees) == 0 {
					return fmt.Errorf("%q has no results: `console drill results` shows who has", args[0])
				}
			}
			return c.printResults(trainees, splits)
		},
	}
}

func (c *console) printResults(trainees []drill.Progress, splits []drill.Split) error {
	totals := func(s drill.Summary) []string {
		return []string{
			fmt.Sprint(s.Cases), fmt.Sprint(s.Percent, "%"), cmp.Or(s.Overpaid.String(), "-"), cmp.Or(s.Refused.String(), "-"), fmt.Sprint(s.Needless),
			cmp.Or(s.Pace(), "-"),
		}
	}
	const header = "CASES,MARKS,OVERPAID,REFUSED,NEEDLESS,A CARD"
	err := listing[drill.Progress, progressJSON]{
		header: "TRAINEE,RUNS," + header + ",PRACTISE", empty: "Nobody has practised yet: start with `console drill`.",
		cells: func(p drill.Progress) []string {
			cells := append([]string{string(p.Trainee), fmt.Sprint(len(p.Runs), " ", p.Trend())}, totals(p.Summary)...)
			return append(cells, p.Weakest())
		},
		json: func(p drill.Progress) progressJSON {
			return progressJSON{p, slices.DeleteFunc(append([]drill.Split{}, splits...), func(s drill.Split) bool { return !s.Has(p.Trainee) })}
		},
	}.print(&c.printer, each(trainees, nil))
	if c.json || err != nil {
		return err
	}
	if len(trainees) == 1 {
		rows := [][]string{strings.Split("RUN,"+header, ",")}
		for _, run := range trainees[0].Runs {
			rows = append(rows, append([]string{view.Time(run.At)}, totals(run.Summary)...))
		}
		c.say("")
		c.table(rows)
	} else if len(splits) > 0 {
		rows := [][]string{{"THEY DIFFER ON", "SKILL", "ANSWERS"}}
		for _, split := range splits {
			rows = append(rows, []string{split.Case, split.Skill, split.Sides()})
		}
		c.say("")
		c.table(rows)
	}
	return nil
}
