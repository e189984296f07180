package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// How long a token lasts unless the lead says otherwise.
const (
	customerTokenLasts = 24 * time.Hour
	agentTokenLasts    = 30 * 24 * time.Hour
)

func (c *console) tokenCmd() *cobra.Command {
	var customer store.CustomerID
	var agent store.Name
	var lasts time.Duration
	cmd := &cobra.Command{Use: "token --customer ID | --agent NAME", Short: "Print a signed token for the HTTP routes", Args: takes(0)}
	stringFlag(cmd, &customer, "customer", "let the customer with this `id` chat")
	stringFlag(cmd, &agent, "agent", "let the outside agent with this `name` propose")
	cmd.Flags().DurationVar(&lasts, "ttl", 0, "how long it lasts; by default 24h for a customer and 720h for an agent")
	cmd.MarkFlagsOneRequired("customer", "agent")
	cmd.MarkFlagsMutuallyExclusive("customer", "agent")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		if given := cmd.Flags().Changed("ttl"); !given && agent != "" {
			lasts = agentTokenLasts
		} else if !given {
			lasts = customerTokenLasts
		}
		signed, token, err := a.Gate.IssueToken(a.Reviewer, customer, agent, lasts)
		if err == nil {
			c.result(struct {
				Signed string `json:"token"`
				store.Token
			}{signed, token}, "%s", signed)
		}
		return err
	})
	list := listing[store.Token, store.Token]{
		header: "ID,CUSTOMER,AGENT,EXPIRES", json: itself[store.Token], empty: "No token is in force.",
		cells: func(t store.Token) []string {
			return []string{string(t.ID), string(t.Customer), string(t.Agent), view.Time(t.Expires)}
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use: "list", Short: "List the tokens in force", Args: takes(0),
		RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error { return list.print(&c.printer, a.Gate.Tokens()) }),
	}, &cobra.Command{
		Use: "revoke ID|TOKEN", Short: "End a token at once, on every server", Args: takes(1),
		RunE: c.opened(func(_ context.Context, a *app.App, args []string) error {
			token, err := a.Gate.RevokeToken(a.Reviewer, args[0])
			if err == nil {
				c.result(token, "%s is revoked.", token.ID)
			}
			return err
		}),
	})
	return cmd
}
