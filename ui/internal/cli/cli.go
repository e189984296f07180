// Package cli is the command line. Everything that the screens do, a script can do here.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/tui"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// console is one run of the command line.
type console struct {
	printer
	options app.Options
	stdin   io.Reader
}

// usageError is a wrong command line that a command finds for itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs a command line, and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := &console{printer: printer{stdout: stdout, stderr: stderr}, stdin: stdin}
	root := c.root()
	// Whatever fails before a command has started is wrong usage.
	started := false
	beforeEach(root, func() error {
		started = true
		return c.checkOptions()
	})
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	_, misused := errors.AsType[usageError](err)
	switch err = cmp.Or(err, c.failed); {
	case err == nil:
		return exitDone
	case misused || !started:
		c.note("console: %v\nRun `%s --help` for usage.", strings.TrimSpace(err.Error()), cmd.CommandPath())
		return exitUsage
	case errors.Is(err, context.Canceled):
		c.note("console: interrupted")
	default:
		c.note("console: %s", withFlag(err))
	}
	return exitFailed
}

// withFlag adds to an error of the gate's the flag that its advice needs.
func withFlag(err error) string {
	for kind, hint := range map[error]string{
		guard.ErrNoKey:       "--key-dir names the folder",
		guard.ErrNotDemo:     "--data names the folder",
		guard.ErrWouldLose:   "--accept-loss accepts it, and --against gives a checkpoint",
		guard.ErrMayHaveLeft: "--checked says that you have looked",
	} {
		if errors.Is(err, kind) {
			return fmt.Sprintf("%v (%s)", err, hint)
		}
	}
	return err.Error()
}

func beforeEach(cmd *cobra.Command, before func() error) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			if err := before(); err != nil {
				return err
			}
			return run(cmd, args)
		}
	}
	for _, child := range cmd.Commands() {
		beforeEach(child, before)
	}
}

func (c *console) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "console",
		Short: "Countersign: a support agent that can't move money without you",
		Long: "Countersign is a support agent on a local model, and the terminal in which people decide what it asks for.\n" +
			"With no command, it opens the console.",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !isTerminal(c.stdin) || !isTerminal(c.stdout) {
				return errors.New("the console needs a terminal: for scripts, `console --help` lists the commands")
			}
			c.options.Impatient = true
			return c.opened(func(ctx context.Context, a *app.App, _ []string) error { return tui.Run(ctx, a) })(cmd, args)
		},
	}
	c.options.OllamaHost = os.Getenv("OLLAMA_HOST")
	flags := root.PersistentFlags()
	fromEnv := func(into *string, name, env, usage string) {
		flags.StringVar(into, name, "", fmt.Sprintf("%s ($%s)", usage, env))
		*into = os.Getenv(env)
	}
	fromEnv(&c.options.Data, "data", "CONSOLE_DATA", "the store's `folder` or postgres:// URL; by default your own store, or else the demo")
	fromEnv(&c.options.KeyDir, "key-dir", "CONSOLE_KEY_DIR", "the `folder` of the signing key and newest checkpoint; by default the store's")
	fromEnv(&c.options.Model, "model", "CONSOLE_MODEL", "an Ollama model's `name`, builtin, or script:FILE; by default the best installed")
	fromEnv(&c.options.EmbedModel, "embed-model", "CONSOLE_EMBED_MODEL", "Ollama's embedding model's `name`, or none; by default the best installed")
	fromEnv(&c.options.Planner, "agent", "CONSOLE_AGENT", "the `way` a language model is used: "+strings.Join(agent.Planners(), ", "))
	flags.StringVar((*string)(&c.options.Reviewer), "as", "", "the reviewer's `name`; by default the OS user")
	flags.BoolVar(&c.json, "json", false, "print JSON Lines")

	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Data", []*cobra.Command{
			c.initCmd(), c.importCmd(), c.syncCmd(), c.customersCmd(), c.invoicesCmd(),
			c.findCmd(), c.ledgerCmd(),
		}},
		{"Agents", []*cobra.Command{
			c.chatCmd(), c.threadsCmd(), c.answersCmd(), c.admitCmd(), c.evalCmd(),
			c.modelCmd(),
		}},
		{"Deciding", []*cobra.Command{
			c.holdsCmd(), c.approveCmd(), c.receiveCmd(), c.rejectCmd(), c.escalateCmd(), c.reopenCmd(),
			c.askCmd(), c.answerCmd(), c.claimCmd(), c.releaseCmd(), c.noteCmd(), c.handoffsCmd(),
		}},
		{"Paying", []*cobra.Command{c.payoutsCmd(), c.settleCmd(), c.voidCmd(), c.retryCmd(), c.confirmCmd(), c.convertCmd()}},
		{"Leading", []*cobra.Command{
			c.policyCmd(), c.wordingCmd(), c.contextCmd(), c.disputeCmd(), c.grantCmd(),
			c.reviewerCmd(), c.reportCmd(), c.auditCmd(),
		}},
		{"Keeping", []*cobra.Command{c.backupCmd(), c.restoreCmd(), c.eraseCmd(), c.reindexCmd()}},
		{"Serving", []*cobra.Command{c.serveCmd(), c.mcpCmd(), c.tokenCmd(), c.webhookCmd()}},
		{"Showing and teaching", []*cobra.Command{c.demoCmd(), c.drillCmd()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(c.doctorCmd(), c.versionCmd(), c.completionCmd())
	return root
}

func (c *console) checkOptions() error {
	if c.options.Reviewer == "" {
		c.options.Reviewer = app.OSUser()
	}
	if planner := c.options.Planner; planner != "" && !slices.Contains(agent.Planners(), planner) {
		return usagef("--agent is one of %s, and not %q", strings.Join(agent.Planners(), ", "), planner)
	}
	for _, warning := range store.Warnings(c.options.Data) {
		c.note("console: warning: %s", warning)
	}
	return nil
}

// opened is the body of a command that needs the store.
func (c *console) opened(run func(ctx context.Context, a *app.App, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		a, err := app.Open(c.options)
		if err != nil {
			return err
		}
		defer a.Gate.Close()
		// A store that can't be written can still be read, and a command that writes will report the cause itself.
		_ = a.Gate.Sweep()
		return run(cmd.Context(), a, args)
	}
}

// family is a command that only has subcommands.
func family(use, short string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.ArbitraryArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		var names []string
		for _, child := range cmd.Commands() {
			names = append(names, child.Name())
		}
		return usagef("%s needs one of: %s", cmd.Name(), strings.Join(names, ", "))
	}}
	cmd.AddCommand(children...)
	return cmd
}

// takes checks that a command has exactly the arguments that its usage line names.
func takes(n int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != n {
			return fmt.Errorf("the usage is: %s", cmd.UseLine())
		}
		return nil
	}
}

func stringFlag[T ~string](cmd *cobra.Command, into *T, name, usage string) {
	cmd.Flags().Func(name, usage, func(value string) error {
		// An empty value is usually an unset shell variable, and must not pass for a flag left out.
		if strings.TrimSpace(value) == "" {
			return errors.New("it is empty")
		}
		*into = T(value)
		return nil
	})
}

func requiredFlag[T ~string](cmd *cobra.Command, into *T, name, usage string) {
	stringFlag(cmd, into, name, usage)
	_ = cmd.MarkFlagRequired(name) // it was just defined
}
