package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/ui/internal/app"
)

func (c *console) findCmd() *cobra.Command {
	var limit uint16
	cmd := &cobra.Command{
		Use: "find TEXT", Short: "Find a customer, order or action by name, email, number, ticket or payment reference",
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().Uint16Var(&limit, "limit", 50, "list at most this `many`")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) error {
		text := strings.TrimSpace(strings.Join(args, " "))
		if text == "" || limit == 0 {
			return usagef("give some text to look for, and a --limit of at least 1")
		}
		c.awaitIndex(ctx, a.Gate)
		matches, err := a.Gate.Find(a.Reviewer, text, int(limit)+1)
		shown := matches[:min(len(matches), int(limit))]
		err = listing[guard.Match, guard.Match]{
			header: "TYPE,ID,CUSTOMER,NAME,MATCHED", json: itself[guard.Match],
			empty: "Nothing matches. Try the start of a name, an email, an order number, a ticket or a payment reference.",
			cells: func(m guard.Match) []string {
				return []string{string(m.Type), m.ID, string(m.Customer), m.Name, m.About}
			},
		}.print(&c.printer, each(shown, err))
		if len(matches) > len(shown) {
			c.note("There are more than these %d: type more, or raise --limit.", limit)
		}
		return err
	})
	return cmd
}

// awaitIndex shows the progress of a store that is getting its index. The read that follows reports any failure.
func (c *console) awaitIndex(ctx context.Context, gate *guard.Gate) {
	_ = gate.Index(ctx, c.indexProgress)
	c.progress("")
}

func (c *console) indexProgress(done, total int64) {
	c.progress(fmt.Sprintf("indexing the store: %d%%", done*100/max(total, 1)))
}

func (c *console) reindexCmd() *cobra.Command {
	cmd := &cobra.Command{Use: "reindex", Short: "Make the index behind searches and reports again", Args: takes(0)}
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		err := a.Gate.Reindex(ctx, c.indexProgress)
		if c.progress(""); err == nil {
			c.result(map[string]bool{"indexed": true}, "The index has been made again from the trail and the imports.")
		}
		return err
	})
	return cmd
}
