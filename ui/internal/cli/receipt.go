package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

func (c *console) receiptCmds() []*cobra.Command {
	var text bool
	prove := &cobra.Command{Use: "prove ID", Short: "Print one action's receipt, which anyone can check", Args: takes(1)}
	prove.Flags().BoolVar(&text, "text", false, "include the personal text that its records vouch for, private notes too")
	prove.RunE = c.audited(func(_ context.Context, gate *guard.Gate, args []string) error {
		out := bufio.NewWriter(c.stdout)
		return cmp.Or(gate.Prove(out, store.ActionID(args[0]), text), out.Flush())
	})

	var key string
	check := &cobra.Command{Use: "check FILE --key KEY", Short: "Check an export or a receipt, with no store", Args: takes(1)}
	requiredFlag(check, &key, "key", "the public `key` that audit key prints, or a file that has it")
	check.RunE = func(cmd *cobra.Command, args []string) error { return c.check(cmd.Context(), args[0], key) }
	return []*cobra.Command{prove, check}
}

func (c *console) check(ctx context.Context, path, key string) error {
	key, err := readTrailKey(key)
	if err != nil {
		return err
	}
	file := c.stdin
	if path != "-" {
		opened, _, err := textfile.Open(path, math.MaxInt64)
		if err != nil {
			return err
		}
		defer opened.Close()
		file = opened
	}
	found, err := guard.Check(ctx, textfile.Decode(file), key)
	if err != nil {
		return err
	}
	var action store.ActionID
	if found.Receipt != nil {
		action = found.Receipt[0].Action
	}
	switch {
	case c.json:
		c.emit(struct {
			OK      bool           `json:"ok"`
			Records int64          `json:"records"`
			Size    int64          `json:"trail_records"`
			Action  store.ActionID `json:"action,omitempty"`
			Fault   string         `json:"fault,omitempty"`
		}{found.Fault == "", found.Records, found.Size, action, found.Fault})
	case action != "":
		c.say("Verified the receipt for %s: %s, in a signed trail of %d. It says nothing of what came later.",
			action, view.Count(found.Records, "record"), found.Size)
		c.receipt(found.Receipt)
	case found.Fault == "":
		c.say("Verified the export: all %s that its checkpoint signs for, and their text.", view.Count(found.Records, "record"))
	}
	if found.Fault != "" {
		return fmt.Errorf("%s does NOT verify: %s. Ask for a fresh copy, and check where the key came from", path, found.Fault)
	}
	return nil
}

func (c *console) receipt(records []store.Record) {
	rows := [][]string{{"N", "WHEN", "BY", "WHAT", "ABOUT"}}
	terms := cmp.Or(records[0].Terms, &store.Terms{})
	for _, record := range records {
		e := guard.Entry{Record: record, Subject: *terms}
		if record.Type == store.EventApproved {
			terms = cmp.Or(record.Terms, terms)
		}
		event, _ := view.Event(e)
		rows = append(rows, []string{fmt.Sprint(e.N), view.Time(e.At), string(e.Actor), event, view.Summary(e)})
	}
	c.table(rows)
}

// readTrailKey takes the key itself, or a file with what `audit key` printed, with --json or without.
func readTrailKey(given string) (string, error) {
	if _, err := os.Stat(given); err != nil && strings.Contains(given, "+") {
		return strings.TrimSpace(given), nil
	}
	text, err := textfile.Read(given, maxCheckpoint)
	var printed checkpointJSON
	if json.Unmarshal([]byte(text), &printed) == nil {
		text = printed.PublicKey
	}
	return strings.TrimSpace(text), err
}
