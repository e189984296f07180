package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

func (c *console) wordingCmd() *cobra.Command {
	return family("wording", "Reword notices, and add saved replies and reasons",
		&cobra.Command{Use: "show", Short: "Print the wording in force, ready to edit", Args: takes(0), RunE: c.opened(c.showWording)},
		&cobra.Command{Use: "check FILE", Short: "Find a page's mistakes", Args: takes(1), RunE: c.checkWording},
		&cobra.Command{Use: "apply FILE", Short: "Put a page of wording in force", Args: takes(1), RunE: c.opened(c.applyWording)},
	)
}

func (c *console) showWording(_ context.Context, a *app.App, _ []string) error {
	page, err := a.Gate.WordingPage()
	if err != nil {
		return err
	}
	c.showPage(page)
	return nil
}

type wordingJSON struct {
	OK      bool `json:"ok"`
	Replies int  `json:"replies"`
	Reasons int  `json:"reasons"`
}

func (w wordingJSON) String() string {
	replies := fmt.Sprint(w.Replies, " saved replies")
	if w.Replies == 1 {
		replies = "1 saved reply"
	}
	return replies + " and " + view.Count(w.Reasons, "reason") + " of your own"
}

func readWording(path string) (string, wordingJSON, error) {
	text, err := textfile.Read(path, guard.MaxWording)
	if err != nil {
		return "", wordingJSON{}, err
	}
	w, err := guard.ParseWording(text)
	if err != nil {
		mistakes := strings.ReplaceAll(err.Error(), "\n", "\n"+path+": ")
		return "", wordingJSON{}, fmt.Errorf("the wording is refused:\n%s: %s", path, mistakes)
	}
	return text, wordingJSON{OK: true, Replies: len(w.Replies()), Reasons: len(w.Reasons("")) - len(guard.Reasons())}, nil
}

func (c *console) checkWording(_ *cobra.Command, args []string) error {
	_, summary, err := readWording(args[0])
	if err != nil {
		return err
	}
	c.result(summary, "The wording is valid, with %s. Put it in force with `console wording apply`.", summary)
	return nil
}

func (c *console) applyWording(_ context.Context, a *app.App, args []string) error {
	text, summary, err := readWording(args[0])
	if err != nil {
		return err
	}
	if err := a.Gate.ApplyWording(a.Reviewer, text); err != nil {
		return err
	}
	c.result(summary, "The wording is in force, with %s.", summary)
	return nil
}
