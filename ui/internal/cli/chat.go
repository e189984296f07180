package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
)

// conversation is one run of `console chat`.
type conversation struct {
	*console
	agent   *agent.Agent
	session *guard.Session
	thread  store.ThreadID
	trace   bool
}

func (c *console) chatCmd() *cobra.Command {
	var customer store.CustomerID
	talk := conversation{console: c}
	cmd := &cobra.Command{
		Use: "chat --customer ID [MESSAGE]", Short: "Chat as a customer: one turn, or one for each line of standard input",
		Example: `  console chat --customer 1 "How much did I spend last year?"`,
	}
	requiredFlag(cmd, &customer, "customer", "the customer's `id`")
	stringFlag(cmd, &talk.thread, "thread", "go on in the thread with this `id`")
	cmd.Flags().BoolVar(&talk.trace, "trace", false, "print each turn's exact prompt and plan on standard error")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, args []string) (err error) {
		if talk.agent, err = a.Agent(ctx); err != nil {
			return err
		}
		if talk.session, err = a.Gate.Play(a.Reviewer, customer); err != nil {
			return err
		}
		if talk.agent.Name() == agent.BuiltinName && a.Model == "" && !c.json {
			c.note("builtin is not a language model: for one, install Ollama and run `console model pull`.")
		}
		if len(args) > 0 {
			return talk.turn(ctx, strings.Join(args, " "))
		}
		return talk.eachLine(ctx)
	})
	return cmd
}

func (c *conversation) eachLine(ctx context.Context) error {
	if isTerminal(c.stdin) {
		c.note("Type a message on each line, and an end of file to stop.")
		go c.agent.Warm(ctx) //nolint:errcheck // the first turn reports the same failure
	}
	lines := readLines(ctx, c.stdin, (guard.MaxMessage+1)*utf8.UTFMax, 0)
	for {
		next, ok, err := nextLine(ctx, lines)
		if !ok {
			return err
		}
		if err := c.turn(ctx, next.text); err != nil {
			return fmt.Errorf("line %d was not sent: %w", next.number, err)
		}
	}
}

func (c *conversation) turn(ctx context.Context, message string) error {
	turn, err := c.agent.Chat(ctx, c.session, c.thread, message, nil)
	if err != nil {
		return err
	}
	c.thread = turn.Thread
	if c.trace {
		c.note("prompt:\n%s\nplan:\n%s", cmp.Or(turn.Reply.Trace.Prompt, "(no model was asked)"), turn.Reply.Trace.Plan)
	}
	if turn.Trouble != nil {
		c.note("warning: the turn was cut short, and its reply is from the records: %v", turn.Trouble)
	}
	if c.json {
		c.emit(view.Turn(turn))
		return c.failed
	}
	for _, notice := range turn.Notices {
		c.say("Notice: %s", notice)
	}
	c.reply(turn.Reply)
	byline := fmt.Sprintf("%s, %s, %s", turn.Reply.Model, turn.Took.Round(time.Millisecond), view.Readers(turn.Reply.Reading))
	c.note("(thread %s, %s)", turn.Thread, strings.TrimSuffix(byline, ", "))
	return c.failed
}

// reply prints what the customer reads on standard output, and the calls behind it on standard error.
func (c *console) reply(message store.Message) {
	for _, call := range message.Calls {
		c.note("  %s", view.Call(call))
	}
	c.say("%s", message.Text)
}

type threadJSON struct {
	ID       store.ThreadID `json:"id"`
	Title    string         `json:"title"`
	Updated  time.Time      `json:"updated"`
	Messages int64          `json:"messages"`
}

type messageJSON struct {
	Role store.Speaker `json:"role"`
	Text string        `json:"text"`
	At   time.Time     `json:"at"`
}

func (c *console) threadsCmd() *cobra.Command {
	var customer store.CustomerID
	threads := listing[store.Thread, threadJSON]{
		header: "ID,UPDATED,MESSAGES,TITLE",
		cells: func(t store.Thread) []string {
			return []string{string(t.ID), view.Time(t.Updated), fmt.Sprint(t.Messages), t.Title}
		},
		json:  func(t store.Thread) threadJSON { return threadJSON{t.ID, t.Title, t.Updated, t.Messages} },
		empty: "This customer has no threads: start one with `console chat`.",
	}
	messages := listing[store.Message, messageJSON]{
		header: "WHEN,FROM,TEXT",
		cells:  func(m store.Message) []string { return []string{view.Time(m.At), string(m.Role), m.Text} },
		json:   func(m store.Message) messageJSON { return messageJSON{m.Role, m.Text, m.At} },
	}
	cmd := &cobra.Command{
		Use: "threads --customer ID [THREAD]", Short: "List a customer's threads, or print one with its notices", Args: cobra.MaximumNArgs(1),
	}
	requiredFlag(cmd, &customer, "customer", "the customer's `id`")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		reader, err := a.Gate.Lookup(customer)
		switch {
		case err != nil:
			return err
		case len(args) == 1:
			return messages.print(&c.printer, each(reader.Messages(store.ThreadID(args[0]), 0)))
		}
		return threads.print(&c.printer, each(reader.Threads()))
	})
	return cmd
}
