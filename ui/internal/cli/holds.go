package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func actionList(now time.Time, empty string) listing[guard.Listed, view.ActionJSON] {
	return listing[guard.Listed, view.ActionJSON]{
		header: "ID,WHAT,CUSTOMER,INVOICE,STANDING,FLAGS",
		cells: func(l guard.Listed) []string {
			return []string{string(l.ID), view.Terms(l.Terms), l.Name, string(l.Invoice), view.Standing(l.Action, now), view.Flags(l.Action)}
		},
		json:  func(l guard.Listed) view.ActionJSON { return view.Action(l.Action) },
		empty: empty,
	}
}

func (c *console) holdsCmd() *cobra.Command {
	var all, blocked, needsMe bool
	cmd := &cobra.Command{Use: "holds", Short: "List the actions that are waiting, the first due first", Args: takes(0)}
	cmd.Flags().BoolVar(&all, "all", false, "list every action instead, the newest first")
	cmd.Flags().BoolVar(&blocked, "blocked", false, "list what a closed shift or a spent budget blocked instead")
	cmd.Flags().BoolVar(&needsMe, "needs-me", false, "list what is waiting for a lead instead")
	cmd.MarkFlagsMutuallyExclusive("all", "blocked", "needs-me")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		list := actionList(a.Gate.Now(), "Nothing is waiting.")
		switch {
		case all:
			list.empty = "Nothing has been proposed yet."
			return list.print(&c.printer, a.Gate.Actions())
		case blocked:
			return list.print(&c.printer, a.Gate.Parked())
		case needsMe:
			return listing[guard.Need, view.ActionJSON]{
				header: "WHY," + list.header, empty: "Nothing needs a lead.",
				cells: func(n guard.Need) []string { return append([]string{n.Why}, list.cells(n.Listed)...) },
				json:  func(n guard.Need) view.ActionJSON { return list.json(n.Listed) },
			}.print(&c.printer, a.Gate.Needs(a.Reviewer))
		}
		return list.print(&c.printer, a.Gate.Holds())
	})
	cmd.AddCommand(c.showCmd())
	return cmd
}

func (c *console) showCmd() *cobra.Command {
	var transcript bool
	cmd := &cobra.Command{Use: "show ID", Short: "Print an action's card, whatever its status", Args: takes(1)}
	cmd.Flags().BoolVar(&transcript, "transcript", false, "add the whole session")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		card, err := a.Gate.Card(a.Reviewer, store.ActionID(args[0]))
		if err != nil {
			return err
		}
		if c.json {
			card.Session.Digest = ""
			c.emit(struct {
				view.ActionJSON
				Name    string         `json:"customer_name"`
				Session store.Evidence `json:"unverified"`
				Signals []guard.Signal `json:"signals"`
				Routine bool           `json:"routine"`
			}{view.Action(card.Action), card.Name, card.Session, append([]guard.Signal{}, card.Signals...), card.Routine()})
			return nil
		}
		c.printCard(card, a.Gate.Now())
		// An outside agent's transcript has no thread to be read in.
		if rows := view.WholeSession(card); rows != nil && (transcript || card.Thread == "" && card.Session.Transcript != nil) {
			c.say("")
			c.rows(rows)
		}
		return nil
	})
	return cmd
}

// printCard prints all of a card. Its items have their lines' ids, which `approve --lines` and `--units` take.
func (c *console) printCard(card guard.Card, now time.Time) {
	laid := view.CardOf(card, now)
	c.say("%s  (%s, version %d)", laid.Title, laid.Standing, card.Version)
	lines, item := view.Lines(card), 0
	for _, row := range laid.Rows {
		if row.Part == view.Item && item < len(lines) {
			row.Aside += "  (line " + string(lines[item].ID) + ")"
			item++
		} else if row.Part == view.Item {
			row.Label = "Ordered"
		}
		c.rows([]view.Row{row})
	}
	c.rows(laid.Details)
}
