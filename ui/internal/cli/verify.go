package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/ui/internal/view"
)

func (c *console) verifyCmd() *cobra.Command {
	var against string
	v := guard.Verification{Progress: func(stage string, done, total int64) {
		if total > 0 {
			stage = fmt.Sprintf("%s: %d%%", stage, done*100/total)
		} else if done > 0 {
			stage = fmt.Sprintf("%s: %d", stage, done)
		}
		c.progress("checking the " + stage)
	}}
	cmd := &cobra.Command{Use: "verify", Short: "Check the signature, the records, their text and the books", Args: takes(0)}
	cmd.Flags().BoolVar(&v.Quick, "quick", false, "check only the signature and the records")
	stringFlag(cmd, &against, "against", "also check that the trail continues the checkpoint in this `file`")
	cmd.RunE = c.audited(func(ctx context.Context, gate *guard.Gate, _ []string) (err error) {
		if against != "" {
			if v.Against, err = readCheckpoint(against); err != nil {
				return err
			}
		}
		verdict, err := gate.Verify(ctx, v)
		if c.progress(""); err != nil {
			return err
		}
		c.verdict(verdict, v.Quick)
		switch {
		case verdict.Fault != "" && verdict.Halted:
			return fmt.Errorf("BROKEN: %s. The store takes no more writes: run `console restore` with a backup", verdict.Fault)
		case verdict.Fault != "":
			return fmt.Errorf("BROKEN: %s. If the key and the checkpoint are this store's, run `console restore` with a backup", verdict.Fault)
		case verdict.Halted:
			return errors.New("this check passes, but an earlier one failed, so the store takes no writes: verify it in full, or run `console restore`")
		}
		return nil
	})
	return cmd
}

type partJSON struct {
	// State is ok, failed or unchecked.
	State string `json:"state"`
	Fault string `json:"fault,omitempty"`
}

func (c *console) verdict(v guard.Verdict, quick bool) {
	parts, rows := map[string]partJSON{}, [][]string{}
	for _, p := range []struct {
		guard.Part
		key, name, passes, skipped string
	}{
		{v.Trail, "trail", "Trail", "the records' bytes and the signature are intact", ""},
		{v.Text, "text", "Text", "what the records vouch for is unchanged, or recorded as erased", "--quick leaves it out"},
		{v.Books, "books", "Books", "equal to a replay of the trail, both ways, and to what was imported", "--quick leaves them out"},
		{v.Kept, "kept_checkpoint", "Kept checkpoint", "the trail continues the one beside the key", "there is none beside the key"},
		{v.Given, "given_checkpoint", "Your checkpoint", "the trail continues it", "give one that was kept elsewhere with --against"},
	} {
		part, says := partJSON{State: "ok"}, p.passes
		switch {
		case p.Fault != "":
			part, says = partJSON{"failed", p.Fault}, p.Fault
		case !p.Checked && v.Trail.Fault != "":
			part.State, says = "unchecked", "there is no sound trail to check against"
		case !p.Checked:
			part.State, says = "unchecked", p.skipped
		}
		parts[p.key], rows = part, append(rows, []string{p.name, strings.Replace(part.State, "failed", "FAILED", 1), says})
	}
	if c.json {
		c.emit(struct {
			OK      bool                `json:"ok"`
			Records int64               `json:"records"`
			Fault   string              `json:"fault,omitempty"`
			Record  int64               `json:"bad_record,omitempty"`
			Halted  bool                `json:"halted,omitempty"`
			Parts   map[string]partJSON `json:"parts"`
		}{v.Fault == "" && !v.Halted, v.Records, v.Fault, v.BadRecord, v.Halted, parts})
		return
	}
	if c.table(rows); v.Fault == "" && quick {
		c.say("Verified %s: signature and records only.", view.Count(v.Records, "record"))
	} else if v.Fault == "" {
		c.say("Verified %s: signature, records, their text, the imported shop and the books.", view.Count(v.Records, "record"))
	}
}
