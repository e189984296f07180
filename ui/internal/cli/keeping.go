package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

func (c *console) backupCmd() *cobra.Command {
	var noKey bool
	cmd := &cobra.Command{Use: "backup FILE", Short: "Verify the store and write all of it to one file, while others work", Args: takes(1)}
	cmd.Flags().BoolVar(&noKey, "no-key", false, "leave out the signing key, which restoring then needs from elsewhere")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) error {
		c.progress("verifying and copying…")
		made, err := a.Backup(ctx, args[0], !noKey)
		if c.progress(""); err != nil {
			return err
		}
		key := "The signing key is in it, so keep it as private as the store."
		if !made.HasKey {
			key = "The signing key is not in it: keep trail.key too, or it can't be restored."
		}
		c.result(made, "Backed up %s to %s. %s", view.Count(made.Records, "record"), args[0], key)
		return nil
	})
	return cmd
}

func (c *console) restoreCmd() *cobra.Command {
	var how guard.Restoring
	var against string
	cmd := &cobra.Command{Use: "restore FILE", Short: "Verify a backup and put it in the store's place", Args: takes(1)}
	cmd.Flags().BoolVar(&how.AcceptLoss, "accept-loss", false, "give up what was recorded after the backup")
	stringFlag(cmd, &against, "against", "also hold the backup against the checkpoint in this `file`")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if against != "" {
			if how.Against, err = readCheckpoint(against); err != nil {
				return err
			}
		}
		c.progress("loading and verifying…")
		got, place, err := app.Restore(cmd.Context(), c.options, args[0], how)
		if c.progress(""); err != nil {
			return err
		}
		c.result(got, "Restored %s from %s into %s.", view.Count(got.Records, "record"), view.Time(got.At), place)
		c.afterRestore(got)
		return nil
	}
	return cmd
}

func (c *console) afterRestore(got guard.Restored) {
	switch {
	case got.Lossy:
		lost := "Whatever was recorded after it is"
		if got.Lost > 0 {
			lost = "The " + view.Count(got.Lost, "record") + " after it are"
		}
		c.note("%s given up. %s may since have been paid: look in your billing system, then `console reopen ID` each that wasn't "+
			"(`console holds --all` lists them). Every token is revoked. Check the reviewers and the policy, and import a fresh export.",
			strings.Replace(lost, "1 record after it are", "record after it is", 1), view.Count(got.Suspended, "open action"))
	case !got.Compared:
		c.note("There was no checkpoint here to tell whether it is the newest. If the store went on after it, restore it into an empty " +
			"folder with --accept-loss, so that its open holds are not paid twice.")
	}
	if got.Replaced != "" {
		c.note("The store that was there is kept as %s.", got.Replaced)
	}
}

func (c *console) eraseCmd() *cobra.Command {
	var customer store.CustomerID
	var yes bool
	cmd := &cobra.Command{Use: "erase --customer ID --yes", Short: "Remove a customer's personal text for good", Args: takes(0)}
	requiredFlag(cmd, &customer, "customer", "the customer's `id`")
	cmd.Flags().BoolVar(&yes, "yes", false, "confirm it, since it can't be undone")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		if customer = customer.Stored(); !yes {
			return usagef("this removes customer %s's name, details, chats and notes, and can't be undone: confirm it with --yes", customer)
		}
		copies, err := a.Gate.Erase(ctx, a.Reviewer, customer)
		if err != nil {
			return err
		}
		const reach = "Earlier backups and exports are beyond its reach, and still have that text."
		c.result(struct {
			Erased store.CustomerID `json:"erased"`
			Note   string           `json:"note"`
			Copies []string         `json:"copies,omitempty"`
		}{customer, reach, copies}, "Erased customer %s's name, details, chats and notes. Their id, invoices and ledger stay. %s", customer, reach)
		c.forgetCases(ctx, a.Gate, customer)
		for _, path := range copies {
			c.note("warning: a restore kept %s, which may have it too: remove it once you no longer need it", path)
		}
		return nil
	})
	return cmd
}
