package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// finding is one of the doctor's checks.
type finding struct {
	Check string `json:"check"`
	// State is ok, note (it works, and could be better) or problem.
	State  string `json:"state"`
	Detail string `json:"detail"`
}

const (
	stateOK      = "ok"
	stateNote    = "note"
	stateProblem = "problem"
)

func (c *console) doctorCmd() *cobra.Command {
	list := listing[finding, finding]{
		header: "CHECK,STATE,DETAIL", json: itself[finding], cells: func(f finding) []string { return []string{f.Check, f.State, f.Detail} },
	}
	return &cobra.Command{
		Use: "doctor", Short: "Check the store and your role, try the models, and change nothing", Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := slices.Concat(c.examineStore(cmd.Context()), c.examineModels(cmd.Context()))
			if err := list.print(&c.printer, each(findings, nil)); err != nil {
				return err
			}
			if i := slices.IndexFunc(findings, func(f finding) bool { return f.State == stateProblem }); i >= 0 {
				return errors.New(findings[i].Detail)
			}
			return nil
		},
	}
}

func (c *console) examineStore(ctx context.Context) []finding {
	if folder, err := app.Folder(c.options); err == nil && c.options.Data == "" && !store.Exists(folder) {
		return []finding{{"store", stateNote, "none yet: `console` makes a DEMO store in " + folder}}
	}
	a, err := app.Open(c.options)
	if err != nil {
		return []finding{{"store", stateProblem, withFlag(err)}}
	}
	overview, err := a.Gate.Overview(a.Reviewer)
	if err != nil {
		return []finding{{"store", stateProblem, err.Error()}}
	}
	place := fmt.Sprintf("%s, format %d, %s waiting", store.Where(a.Data), store.Format, view.Count(overview.Holds, "hold"))
	if overview.Demo {
		place = "DEMO in " + place
	}
	you := finding{"reviewer", stateOK, fmt.Sprintf("%s, %s", a.Reviewer, overview.Role)}
	if overview.Role == "" {
		you = finding{"reviewer", stateNote, fmt.Sprintf("%s can only read: a lead can run `console reviewer add`", a.Reviewer)}
	}
	verdict, err := a.Gate.Verify(ctx, guard.Verification{})
	trail := finding{"trail", stateOK, view.Count(verdict.Records, "record") + " verified"}
	if err != nil {
		trail = finding{"trail", stateProblem, err.Error()}
	} else if verdict.Fault != "" {
		trail = finding{"trail", stateProblem, verdict.Fault + ": run `console restore` with a backup"}
	}
	findings := []finding{{"store", stateOK, place}, trail, you}
	troubles, err := a.Gate.Troubles()
	if err != nil {
		troubles = []string{err.Error()}
	}
	for _, trouble := range troubles {
		findings = append(findings, finding{"store", stateProblem, trouble})
	}
	return append(findings, examineWebhooks(a.Gate)...)
}
