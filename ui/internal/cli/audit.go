package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

const maxCheckpoint = 64 << 10

// audited is opened without recording expiries: looking at a trail must not add to it.
func (c *console) audited(run func(context.Context, *guard.Gate, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := app.Open(c.options)
		if err != nil {
			return err
		}
		return run(cmd.Context(), a.Gate, args)
	}
}

func (c *console) auditCmd() *cobra.Command {
	cmd := family("audit", "Verify, read and export the signed trail", c.verifyCmd(),
		&cobra.Command{Use: "checkpoint", Short: "Print the trail's signed head, to keep elsewhere", Args: takes(0), RunE: c.audited(c.checkpoint)},
		&cobra.Command{Use: "export", Short: "Print the trail as JSON Lines", Args: takes(0), RunE: c.audited(c.export)},
		c.logCmd(),
		&cobra.Command{
			Use: "key", Short: "Print the public key", Args: takes(0),
			RunE: c.audited(func(_ context.Context, gate *guard.Gate, _ []string) error {
				c.result(map[string]string{"public_key": gate.PublicKey()}, "%s", gate.PublicKey())
				return nil
			}),
		},
	)
	cmd.AddCommand(c.receiptCmds()...)
	return cmd
}

type checkpointJSON struct {
	Checkpoint string `json:"checkpoint"`
	PublicKey  string `json:"public_key"`
}

// readCheckpoint takes what `audit checkpoint` printed, with --json or without.
func readCheckpoint(path string) ([]byte, error) {
	text, err := textfile.Read(path, maxCheckpoint)
	var printed checkpointJSON
	if json.Unmarshal([]byte(text), &printed) == nil {
		text = printed.Checkpoint
	}
	return append([]byte{}, text...), err // an empty file must fail, and not pass for no checkpoint
}

func (c *console) checkpoint(_ context.Context, gate *guard.Gate, _ []string) error {
	signed, err := gate.Checkpoint()
	if err == nil {
		c.result(checkpointJSON{string(signed), gate.PublicKey()}, "%s", strings.TrimSuffix(string(signed), "\n"))
	}
	return err
}

func (c *console) export(_ context.Context, gate *guard.Gate, _ []string) error {
	out := bufio.NewWriter(c.stdout)
	return cmp.Or(gate.Export(out), out.Flush())
}

func (c *console) logCmd() *cobra.Command {
	var customer store.CustomerID
	var order string
	cmd := &cobra.Command{Use: "log [ID]", Short: "List the trail in words, or one action's story", Args: cobra.MaximumNArgs(1)}
	stringFlag(cmd, &customer, "customer", "only the records about the customer with this `id`")
	stringFlag(cmd, &order, "order", "only the records about the order with this `number`")
	cmd.RunE = c.audited(func(ctx context.Context, gate *guard.Gate, args []string) error {
		const none = "No record is about that: `console find` looks up customers and orders."
		switch {
		case customer != "" && order != "", len(args) == 1 && (customer != "" || order != ""):
			return usagef("give one of an action's id, --customer and --order")
		case len(args) == 1:
			return c.log(gate.Story(store.ActionID(args[0])), "There is no such action: `console holds --all` lists them.")
		case customer != "":
			c.awaitIndex(ctx, gate)
			return c.log(gate.About([]guard.Match{{Type: guard.MatchCustomer, Customer: customer.Stored()}}, 0), none)
		case order != "":
			c.awaitIndex(ctx, gate)
			return c.log(gate.About([]guard.Match{{Type: guard.MatchInvoice, ID: strings.TrimSpace(order)}}, 0), none)
		}
		return c.log(gate.Trail(0), "The trail is empty: run `console audit verify`.")
	})
	return cmd
}

func (c *console) log(entries iter.Seq2[guard.Entry, error], empty string) error {
	return listing[guard.Entry, store.Record]{
		header: "N,WHEN,BY,WHAT,ABOUT", empty: empty,
		json: func(e guard.Entry) store.Record { return e.Record },
		cells: func(e guard.Entry) []string {
			event, _ := view.Event(e)
			return []string{fmt.Sprint(e.N), view.Time(e.At), string(e.Actor), event, view.Summary(e)}
		},
	}.print(&c.printer, entries)
}
