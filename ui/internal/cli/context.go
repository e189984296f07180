package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/app"
)

func (c *console) contextCmd() *cobra.Command {
	var change store.ContextChange
	apply := func(a *app.App) error {
		warnings, err := a.Gate.ChangeContext(a.Reviewer, change)
		if err != nil {
			return err
		}
		c.warn(warnings)
		return c.showContext(a, change.Agent)
	}
	commands := []*cobra.Command{{
		Use: "show", Short: "Print the context", Args: takes(0),
		RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error { return c.showContext(a, change.Agent) }),
	}, {
		Use: "set KEY=VALUE...", Short: "Set keys, and leave the others as they are", Args: cobra.MinimumNArgs(1),
		Example: "  console context set shift=closed\n  console context set --agent billing-bot daily_budget=200",
		RunE: c.opened(func(_ context.Context, a *app.App, args []string) error {
			change.Set = store.Context{}
			for _, arg := range args {
				key, value, ok := strings.Cut(arg, "=")
				if !ok {
					return usagef("%q is not KEY=VALUE, as in shift=closed", arg)
				}
				change.Set[key] = value
			}
			return apply(a)
		}),
	}, {
		Use: "unset KEY...", Short: "Put keys back to their defaults", Args: cobra.MinimumNArgs(1),
		RunE: c.opened(func(_ context.Context, a *app.App, args []string) error {
			change.Unset = args
			return apply(a)
		}),
	}}
	for _, cmd := range commands {
		stringFlag(cmd, &change.Agent, "agent", "only for the agent with this `name`")
	}
	return family("context", "Change what rules read, such as the shift, with effect at once", commands...)
}

// showContext prints the shared context, then each agent's own; or only one agent's.
func (c *console) showContext(a *app.App, only store.Name) error {
	all, err := a.Gate.Context()
	if err != nil {
		return err
	}
	if c.json {
		c.emit(maps.Collect(maps.All(all[only.Folded()]))) // an object, also when nothing is set
		return nil
	}
	for _, agent := range slices.Sorted(maps.Keys(all)) {
		for _, key := range slices.Sorted(maps.Keys(all[agent])) {
			if agent == "" {
				c.say("%s=%s", key, all[agent][key])
			} else if only == "" || agent == only.Folded() {
				c.say("%s=%s for %s", key, all[agent][key], agent)
			}
		}
	}
	return nil
}
