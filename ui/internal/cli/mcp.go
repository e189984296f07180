package cli

import (
	"context"

	"github.com/spf13/cobra"

	"countersign/ui/internal/app"
	"countersign/ui/internal/mcpd"
)

func (c *console) mcpCmd() *cobra.Command {
	cmd := &cobra.Command{
		Use: "mcp --agent NAME | --customer ID", Short: "Serve an MCP client on standard input and output", Args: takes(0),
		Long: "An MCP client starts this command itself. With --agent it can read orders, propose, and follow what it proposed.\n" +
			"With --customer it gets the support agent's tools for that customer alone, and all that it asks for is held.\n" +
			"No tool decides anything. `console serve` has the same at /mcp.",
	}
	who := callerFlags(cmd)
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		rights, err := who.rights()
		if err != nil {
			return err
		}
		if who.customer != "" && !rights.Orders {
			return usagef("--no-orders leaves a customer's client no tools: leave it out")
		}
		bearer, err := a.Gate.Local(a.Reviewer, who.customer, who.agent, rights)
		if err != nil {
			return err
		}
		if isTerminal(c.stdin) {
			c.note("Waiting for an MCP client. Put this command in your client's settings; ctrl+c ends it.")
		}
		return mcpd.New(mcpd.Options{Log: c.logger(), Version: version(), Stopping: ctx}).Serve(ctx, bearer, c.stdin, c.stdout)
	})
	return cmd
}
