package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

func (c *console) policyCmd() *cobra.Command {
	fields := listing[guard.Field, guard.Field]{
		header: "FIELD,TYPE,MEANS", json: itself[guard.Field],
		cells: func(f guard.Field) []string { return []string{f.Name, f.Type, f.Means} },
	}
	return family("policy", "Read, check, try and apply the gate's policy",
		&cobra.Command{Use: "show", Short: "Print the policy in force, ready to edit", Args: takes(0), RunE: c.opened(c.showPolicy)},
		&cobra.Command{Use: "check FILE", Short: "Find a policy's mistakes", Args: takes(1), RunE: c.checkPolicy},
		&cobra.Command{Use: "test FILE", Short: "Replay history under a policy, and write nothing", Args: takes(1), RunE: c.tryPolicy},
		&cobra.Command{Use: "apply FILE", Short: "Put a policy in force", Args: takes(1), RunE: c.opened(c.applyPolicy)},
		&cobra.Command{
			Use: "fields", Short: "List what a rule's condition can read", Args: takes(0),
			RunE: func(*cobra.Command, []string) error { return fields.print(&c.printer, each(guard.PolicyFields(), nil)) },
		},
	)
}

func (c *console) showPolicy(_ context.Context, a *app.App, _ []string) error {
	policy, err := a.Gate.Policy()
	if err != nil {
		return err
	}
	c.result(struct {
		Hash store.PolicyHash `json:"hash"`
		By   store.Name       `json:"applied_by"`
		At   time.Time        `json:"applied_at"`
		Text string           `json:"text"`
	}{policy.Hash, policy.By, policy.At, policy.Text}, "%s", strings.TrimSuffix(policy.Text, "\n"))
	return nil
}

// readPolicy reads and checks a draft against the policy in force, or the default one if inForce is empty.
func (c *console) readPolicy(path, inForce string) (text string, warnings []string, err error) {
	if text, err = textfile.Read(path, guard.MaxPolicy); err != nil {
		return "", nil, err
	}
	if warnings, err = guard.CheckPolicy(text, inForce); err != nil {
		return "", nil, fmt.Errorf("the policy is refused:\n%s: %s", path, strings.ReplaceAll(err.Error(), "\n", "\n"+path+": "))
	}
	return text, warnings, nil
}

type policyJSON struct {
	OK       bool     `json:"ok"`
	Warnings []string `json:"warnings"`
}

// checkPolicy needs no store, so that a policy kept in version control can be checked anywhere.
func (c *console) checkPolicy(_ *cobra.Command, args []string) error {
	var inForce guard.Policy
	if folder, err := app.Folder(c.options); err == nil && store.Exists(folder) {
		a, err := app.Open(c.options)
		if err != nil {
			return err
		}
		if inForce, err = a.Gate.Policy(); err != nil {
			return err
		}
	}
	_, warnings, err := c.readPolicy(args[0], inForce.Text)
	if err != nil {
		return err
	}
	c.warn(warnings)
	c.result(policyJSON{true, append([]string{}, warnings...)}, "The policy is valid. Try it on history with `console policy test`.")
	return nil
}

func (c *console) applyPolicy(_ context.Context, a *app.App, args []string) error {
	text, _, err := c.readPolicy(args[0], "")
	if err != nil {
		return err
	}
	warnings, err := a.Gate.ApplyPolicy(a.Reviewer, text)
	if err != nil {
		return err
	}
	policy, err := a.Gate.Policy()
	if err != nil {
		return err
	}
	c.warn(warnings)
	c.result(policyJSON{true, append([]string{}, warnings...)}, "Policy %s is in force.", view.Hash(policy.Hash))
	return nil
}
