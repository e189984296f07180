package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/answers"
	"countersign/ui/internal/app"
	"countersign/ui/internal/textfile"
	"countersign/ui/internal/view"
)

const answersHelp = `The help page is one Markdown file, from which the agent answers questions about the shop. Each ## heading is a
topic. Lines under it that start with > are other ways of asking. The rest is the answer, which the customer gets word
for word:

  ## Gift wrapping
  > can you wrap it as a present?
  We wrap any order for $3. Tick the box at checkout.`

func (c *console) answersCmd() *cobra.Command {
	cmd := family("answers", "Teach the agent with the shop's help page",
		&cobra.Command{Use: "show", Short: "Print the help page in force, ready to edit", Args: takes(0), RunE: c.opened(c.showAnswers)},
		&cobra.Command{Use: "check FILE", Short: "Find a help page's mistakes", Args: takes(1), RunE: c.checkAnswers},
		&cobra.Command{Use: "apply FILE", Short: "Put a help page in force", Args: takes(1), RunE: c.opened(c.applyAnswers)},
		c.missedCmd(),
	)
	cmd.Long = answersHelp
	return cmd
}

func (c *console) showAnswers(_ context.Context, a *app.App, _ []string) error {
	page, err := a.Gate.Page(helppage.Name)
	switch {
	case err != nil:
		return err
	case page.Text == "" && !c.json:
		c.note("There is no help page yet: `console answers --help` shows how to write one.")
		return nil
	}
	c.showPage(page)
	return nil
}

func (c *console) showPage(page store.Page) {
	c.result(struct {
		By   store.Name `json:"applied_by,omitempty"`
		At   time.Time  `json:"applied_at,omitzero"`
		Text string     `json:"text"`
	}{page.By, page.At, page.Text}, "%s", strings.TrimSuffix(page.Text, "\n"))
}

type pageJSON struct {
	OK       bool     `json:"ok"`
	Topics   int      `json:"topics"`
	Warnings []string `json:"warnings"`
}

// readHelpPage reads and checks a help page, and prints its warnings.
func (c *console) readHelpPage(path string) (text string, checked pageJSON, err error) {
	if text, err = textfile.Read(path, helppage.MaxBytes); err != nil {
		return "", checked, err
	}
	page, err := helppage.Parse(text)
	if err != nil {
		return "", checked, fmt.Errorf("the help page is refused:\n%s: %s", path, strings.ReplaceAll(err.Error(), "\n", "\n"+path+": "))
	}
	// An empty file is more often a slip of the shell than a wish to drop every answer.
	if page.Topics == nil {
		return "", checked, fmt.Errorf("the help page is refused:\n%s: line 1: it is empty: start each topic with ## and a heading", path)
	}
	if guard.Redact(text) != text {
		page.Warnings = append(page.Warnings, "it has what looks like a card number, which is masked when the page is applied")
	}
	c.warn(page.Warnings)
	return text, pageJSON{true, len(page.Topics), append([]string{}, page.Warnings...)}, nil
}

// checkAnswers needs no store, so that a page kept in version control can be checked anywhere.
func (c *console) checkAnswers(_ *cobra.Command, args []string) error {
	_, checked, err := c.readHelpPage(args[0])
	if err == nil {
		c.result(checked, "The help page is valid, with %s. Put it in force with `console answers apply`.", view.Count(checked.Topics, "topic"))
	}
	return err
}

func (c *console) applyAnswers(_ context.Context, a *app.App, args []string) error {
	text, checked, err := c.readHelpPage(args[0])
	if err != nil {
		return err
	}
	if err := a.Gate.ApplyPage(a.Reviewer, helppage.Name, text); err != nil {
		return err
	}
	c.result(checked, "The help page is in force, with %s.", view.Count(checked.Topics, "topic"))
	return nil
}

type missedJSON struct {
	Text      string    `json:"text"`
	Count     int       `json:"count"`
	Customers int       `json:"customers"`
	Last      time.Time `json:"last"`
	Wordings  []string  `json:"wordings"`
}

func (c *console) missedCmd() *cobra.Command {
	const widest = 200
	list := listing[answers.Question, missedJSON]{
		header: "ASKED,LAST,QUESTION",
		cells: func(q answers.Question) []string {
			return []string{fmt.Sprint(len(q.Misses)), view.Time(q.Misses[0].At), ansi.Truncate(view.Line(strings.Join(q.Wordings, " | ")), widest, "…")}
		},
		json: func(q answers.Question) missedJSON {
			return missedJSON{q.Text, len(q.Misses), q.Customers(), q.Misses[0].At, q.Wordings}
		},
		empty: "Nothing has gone unanswered.",
	}
	var dismiss bool
	cmd := &cobra.Command{Use: "missed", Short: "List what customers asked that got no answer, the commonest first", Args: takes(0)}
	cmd.Flags().BoolVar(&dismiss, "dismiss", false, "then empty the list, as a lead")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		questions, err := answers.Missed(ctx, a.Gate)
		if err := list.print(&c.printer, each(questions, err)); err != nil || !dismiss || c.failed != nil {
			return err
		}
		var listed []guard.Miss
		for _, q := range questions {
			listed = append(listed, q.Misses...)
		}
		return a.Gate.Dismiss(a.Reviewer, listed)
	})
	return cmd
}
