package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// admitBatch is the most lines in one commit.
const admitBatch = 400

// entry is a proposal from the input, or why a line isn't one.
type entry struct {
	line     int
	proposal guard.Proposal
	err      error
}

func (c *console) admitCmd() *cobra.Command {
	var agent store.Name
	cmd := &cobra.Command{
		Use: "admit", Short: "Put any agent's proposals through the gate: JSON in, JSON out", Args: takes(0),
		Example: `  echo '{"key": "t-81", "kind": "credit", "customer": "1", "amount": "5.00"}' | console admit --agent billing-bot`,
	}
	stringFlag(cmd, &agent, "agent", "the proposing agent's `name`; by default the same as --as")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		if overview, err := a.Gate.Overview(a.Reviewer); err != nil || overview.Role == store.RoleAuditor {
			return cmp.Or(err, fmt.Errorf("%s is an auditor, who only reads: run the agent under another name with --as", a.Reviewer))
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		parsed, invalid := make(chan entry, admitBatch), 0
		var readErr error
		go func() {
			defer close(parsed)
			readErr = parseLines(ctx, readLines(ctx, c.stdin, guard.MaxProposal+1, 16), parsed)
		}()
		// There is no timer, so an agent that sends a proposal and waits gets its answer at once.
		for first := range parsed {
			entries := []entry{first}
			for len(parsed) > 0 && len(entries) < admitBatch {
				entries = append(entries, <-parsed)
			}
			refused, err := c.admit(ctx, a.Gate, cmp.Or(agent, a.Reviewer), entries)
			if invalid += refused; err != nil || c.failed != nil {
				return err
			}
		}
		if readErr == nil && invalid > 0 {
			return fmt.Errorf("%s could not be admitted: each has an \"error\" line in the output", view.Count(invalid, "proposal"))
		}
		return readErr
	})
	return cmd
}

// admit commits the valid entries together, and only then prints a line for each entry, in order.
func (c *console) admit(ctx context.Context, gate *guard.Gate, agent store.Name, entries []entry) (invalid int, err error) {
	var proposals []guard.Proposal
	for _, e := range entries {
		if e.err == nil {
			proposals = append(proposals, e.proposal)
		}
	}
	var results []guard.Result
	if proposals != nil {
		if results, err = gate.AdmitAll(ctx, agent, proposals); err != nil {
			return 0, err
		}
	}
	var answers strings.Builder
	out := printer{stdout: &answers}
	for _, e := range entries {
		result := guard.Result{Err: e.err}
		if e.err == nil {
			result, results = results[0], results[1:]
		}
		if result.Err == nil {
			out.emit(view.Action(result.Action))
			continue
		}
		invalid++
		out.emit(struct {
			Error string `json:"error"`
			Line  int    `json:"line"`
		}{guard.Redact(result.Err.Error()), e.line})
	}
	c.write(answers.String())
	return invalid, out.failed
}

// parseLines runs while the entries before are being committed.
func parseLines(ctx context.Context, lines <-chan line, parsed chan<- entry) error {
	for {
		first, ok, err := nextLine(ctx, lines)
		if !ok {
			return err
		}
		text, err := document(ctx, first, lines)
		for _, e := range parseEntries(first.number, text) {
			select {
			case parsed <- e:
			case <-ctx.Done():
			}
		}
		if err != nil {
			return err
		}
	}
}

// document is a line, or for JSON that is laid out over several, all of them up to the bracket that closes it.
func document(ctx context.Context, first line, lines <-chan line) (string, error) {
	closing, laidOut := map[string]string{"{": "}", "[": "]"}[strings.TrimSpace(first.text)]
	text := []byte(first.text)
	for laidOut {
		next, ok, err := nextLine(ctx, lines)
		if !ok {
			return string(text), err
		}
		text = append(append(text, '\n'), next.text...)
		laidOut = len(text) <= guard.MaxProposal && (!strings.HasSuffix(strings.TrimSpace(next.text), closing) || !json.Valid(text)) &&
			strings.TrimRight(next.text, " \t") != closing
	}
	return string(text), nil
}

func parseEntries(number int, text string) (entries []entry) {
	var items []json.RawMessage
	if json.Unmarshal([]byte(text), &items) != nil || items == nil {
		items = []json.RawMessage{json.RawMessage(text)}
	}
	for _, item := range items {
		e := entry{line: number}
		e.err = e.proposal.UnmarshalJSON(item)
		entries = append(entries, e)
	}
	return entries
}
