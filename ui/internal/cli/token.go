package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// How long a token lasts unless the lead says otherwise.
const (
	customerTokenLasts = 24 * time.Hour
	agentTokenLasts    = 30 * 24 * time.Hour
)

// caller is the flags that say whom a token or an MCP client acts for, and what it may do.
type caller struct {
	cmd                *cobra.Command
	customer           store.CustomerID
	agent              store.Name
	noOrders           bool
	maxHolds, maxReads int
}

func callerFlags(cmd *cobra.Command) *caller {
	who, forAgent, forCustomer := &caller{cmd: cmd}, guard.DefaultRights(false), guard.DefaultRights(true)
	stringFlag(cmd, &who.customer, "customer", "act for the customer with this `id`, and for no other")
	stringFlag(cmd, &who.agent, "agent", "propose as the outside agent with this `name`")
	cmd.Flags().BoolVar(&who.noOrders, "no-orders", false, "withhold the right to read orders; a customer's token can then only chat")
	const usual = "; by default %d for an agent and %d for a customer"
	cmd.Flags().IntVar(&who.maxHolds, "max-holds", 0,
		fmt.Sprintf("the most holds that it may have waiting"+usual, forAgent.MaxHolds, forCustomer.MaxHolds))
	cmd.Flags().IntVar(&who.maxReads, "max-reads", 0,
		fmt.Sprintf("the most reads in an hour"+usual, forAgent.MaxReads, forCustomer.MaxReads))
	cmd.MarkFlagsOneRequired("customer", "agent")
	cmd.MarkFlagsMutuallyExclusive("customer", "agent")
	return who
}

func (who *caller) rights() (store.Rights, error) {
	if flags := who.cmd.Flags(); flags.Changed("max-holds") && who.maxHolds < 1 || flags.Changed("max-reads") && who.maxReads < 1 {
		return store.Rights{}, usagef("--max-holds and --max-reads are 1 or more")
	}
	usual := guard.DefaultRights(who.customer != "")
	return store.Rights{
		Orders: !who.noOrders, MaxHolds: cmp.Or(who.maxHolds, usual.MaxHolds), MaxReads: cmp.Or(who.maxReads, usual.MaxReads),
	}, nil
}

func (c *console) tokenCmd() *cobra.Command {
	var lasts time.Duration
	cmd := &cobra.Command{
		Use: "token --customer ID | --agent NAME", Short: "Print a signed token for the HTTP routes and MCP", Args: takes(0),
	}
	who := callerFlags(cmd)
	cmd.Flags().DurationVar(&lasts, "ttl", 0, "how long it lasts; by default 24h for a customer and 720h for an agent")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, _ []string) error {
		rights, err := who.rights()
		if err != nil {
			return err
		}
		if given := cmd.Flags().Changed("ttl"); !given && who.agent != "" {
			lasts = agentTokenLasts
		} else if !given {
			lasts = customerTokenLasts
		}
		signed, token, err := a.Gate.IssueTokenWith(a.Reviewer, who.customer, who.agent, lasts, rights)
		if err == nil {
			c.result(struct {
				Signed string `json:"token"`
				store.Token
			}{signed, token}, "%s", signed)
		}
		return err
	})
	list := listing[store.Token, store.Token]{
		header: "ID,CUSTOMER,AGENT,EXPIRES,RIGHTS", json: itself[store.Token], empty: "No token is in force.",
		cells: func(t store.Token) []string {
			return []string{string(t.ID), string(t.Customer), string(t.Agent), view.Time(t.Expires), rightsText(t.Rights)}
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

func rightsText(r store.Rights) string {
	text := "reads no orders"
	if r.Orders {
		text = view.Count(r.MaxReads, "read") + " an hour"
	}
	if r.MaxHolds > 0 {
		text += ", " + view.Count(r.MaxHolds, "open hold")
	}
	return text
}
