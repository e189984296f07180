package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/view"
	"countersign/ui/internal/webhook"
)

const noWebhooks = "There are no webhooks: add one with `console webhook add URL`."

func (c *console) webhookCmd() *cobra.Command {
	return family("webhook", "Tell Slack, or a program of yours, what happens at the desk",
		c.webhookAddCmd(), c.webhookListCmd(), c.webhookRemoveCmd(), c.webhookTestCmd(), c.webhookDeliverCmd())
}

func (c *console) webhookAddCmd() *cobra.Command {
	var events string
	var format store.WebhookFormat
	cmd := &cobra.Command{
		Use: "add URL", Short: "Send events to an address from now on, and print the secret that signs them", Args: takes(1),
		Long: "With - for URL, the address is read from standard input, which keeps it out of your shell's history.\n\n" +
			"The events are:\n  " + strings.Join(guard.WebhookTypes(), "\n  "),
		Example: "  console webhook add https://example.com/hooks --events action.held,payout.*",
	}
	stringFlag(cmd, &events, "events", "send only these `types`, separated by commas; by default all")
	stringFlag(cmd, &format, "format", "the body's `form`: standard or slack; by default slack only for hooks.slack.com")
	cmd.RunE = c.opened(func(_ context.Context, a *app.App, args []string) error {
		address := args[0]
		if address == "-" {
			address, _ = bufio.NewReader(io.LimitReader(c.stdin, 64<<10)).ReadString('\n') // what was read is checked below
		}
		types := strings.FieldsFunc(events, func(r rune) bool { return r == ',' || r == ' ' })
		if events != "" && len(types) == 0 {
			return usagef("--events names no event: give one such as action.held")
		}
		hook, err := a.Gate.AddWebhook(a.Reviewer, address, format, types)
		if err != nil {
			return err
		}
		c.result(struct {
			Secret string `json:"secret"`
			webhook.Status
		}{hook.Secret, webhook.Describe(hook)}, "%s", hook.Secret)
		if isTerminal(c.stderr) {
			c.note("Added %s. `console serve` or `console webhook deliver` sends its events, and `console webhook test` tries it.", hook.ID)
		}
		ip, _ := netip.ParseAddr(hook.Host)
		local := ip.IsLoopback() || hook.Host == "localhost"
		if !local && !strings.HasPrefix(strings.ToLower(hook.URL), "https:") {
			c.warn([]string{"its events will cross the network in the clear: use an https address"})
		}
		return nil
	})
	return cmd
}

func (c *console) webhookListCmd() *cobra.Command {
	list := listing[webhook.Status, webhook.Status]{
		header: "ID,URL,FORMAT,EVENTS,DELIVERED,WAITING,STATE", json: itself[webhook.Status], empty: noWebhooks,
		cells: func(s webhook.Status) []string {
			return []string{
				string(s.ID), s.URL, string(s.Format), cmp.Or(strings.Join(s.Events, ","), "all"),
				fmt.Sprint(s.Delivered), s.WaitingText(), s.StateText(),
			}
		},
	}
	return &cobra.Command{
		Use: "list", Short: "List the webhooks, with what waits for each and why", Args: takes(0),
		RunE: c.opened(func(_ context.Context, a *app.App, _ []string) error {
			return list.print(&c.printer, each(webhook.Statuses(a.Gate)))
		}),
	}
}

// webhooksNamed finds webhooks by id or by address, or all of them if none is named.
func webhooksNamed(gate *guard.Gate, names []string) ([]guard.Webhook, error) {
	hooks, err := gate.Webhooks()
	for _, name := range names {
		hooks = slices.DeleteFunc(hooks, func(h guard.Webhook) bool {
			return !strings.EqualFold(string(h.ID), strings.TrimSpace(name)) && (h.URL == "" || h.URL != strings.TrimSpace(name))
		})
	}
	if err == nil && len(hooks) == 0 {
		err = errors.New("there is no such webhook: `console webhook list` shows them, and `console webhook add URL` adds one")
	}
	return hooks, err
}

func (c *console) webhookRemoveCmd() *cobra.Command {
	return &cobra.Command{
		Use: "remove ID|URL", Short: "Stop a webhook, and delete its address and secret", Args: takes(1),
		RunE: c.opened(func(_ context.Context, a *app.App, args []string) error {
			hooks, err := webhooksNamed(a.Gate, args)
			for _, hook := range hooks {
				if err := a.Gate.RemoveWebhook(a.Reviewer, hook.ID); err != nil {
					return err
				}
				c.result(map[string]store.WebhookID{"removed": hook.ID}, "%s is removed.", hook.ID)
			}
			return err
		}),
	}
}

func (c *console) webhookTestCmd() *cobra.Command {
	return &cobra.Command{
		Use: "test [ID|URL]", Short: "Send a test event to one webhook, or to all", Args: cobra.MaximumNArgs(1),
		RunE: c.opened(func(ctx context.Context, a *app.App, args []string) error {
			hooks, err := webhooksNamed(a.Gate, args)
			failures := []error{err}
			for _, hook := range hooks {
				attempt := webhook.Test(ctx, a.Gate, hook)
				failures = append(failures, c.attempt(attempt))
			}
			return errors.Join(failures...)
		}),
	}
}

func (c *console) webhookDeliverCmd() *cobra.Command {
	var watch bool
	cmd := &cobra.Command{Use: "deliver [--watch]", Short: "Send the events that are waiting, as `serve` does", Args: takes(0)}
	cmd.Flags().BoolVar(&watch, "watch", false, "keep running, and retry failures with a growing wait")
	cmd.RunE = c.opened(func(ctx context.Context, a *app.App, _ []string) error {
		if watch {
			go sweep(ctx, a.Gate, c.logger())
			webhook.Watch(ctx, a.Gate, func(attempt webhook.Attempt) {
				if err := c.attempt(attempt); err != nil {
					c.note("%v", err)
				}
			})
			return nil
		}
		var failures []error
		attempts := 0
		err := webhook.Deliver(ctx, a.Gate, func(attempt webhook.Attempt) {
			attempts, failures = attempts+1, append(failures, c.attempt(attempt))
		})
		if failed := errors.Join(failures...); failed != nil {
			return fmt.Errorf("%w\nNo event is lost: run it again once that is mended", failed)
		}
		if err == nil && attempts == 0 && !c.json {
			c.note("No event was due.")
		}
		return cmp.Or(err, c.noteIdleWebhooks(a.Gate))
	})
	return cmd
}

// noteIdleWebhooks says why nothing was sent, where that isn't for lack of events.
func (c *console) noteIdleWebhooks(gate *guard.Gate) error {
	hooks, err := gate.Webhooks()
	if err == nil && hooks == nil && !c.json {
		c.note(noWebhooks)
	}
	for _, hook := range hooks {
		if hook.Disabled {
			c.note("warning: %s is disabled, and its events wait until `console webhook test %[1]s` gets through", hook.ID)
		}
	}
	return err
}

// attempt prints a delivery, and returns a failure in words.
func (c *console) attempt(a webhook.Attempt) error {
	out := struct {
		Webhook   store.WebhookID   `json:"webhook,omitempty"`
		Event     string            `json:"event,omitempty"`
		Type      store.WebhookType `json:"type,omitempty"`
		About     string            `json:"about,omitempty"`
		Delivered bool              `json:"delivered"`
		Error     string            `json:"error,omitempty"`
	}{Webhook: a.Webhook, Event: a.Event, Type: a.Type, About: a.About, Delivered: a.Err == nil}
	if a.Err == nil {
		c.result(out, "%s took %s", a.Webhook, view.Line(string(a.Type)+" "+a.About))
		return nil
	}
	if out.Error = a.Err.Error(); c.json {
		c.emit(out)
	}
	if a.Webhook == "" {
		return a.Err
	}
	return fmt.Errorf("can't deliver to %s at %s: %w", a.Webhook, a.Host, a.Err)
}

// examineWebhooks gives the doctor a line for each webhook.
func examineWebhooks(gate *guard.Gate) (findings []finding) {
	statuses, err := webhook.Statuses(gate)
	if err != nil {
		return []finding{{"webhook", stateProblem, err.Error()}}
	}
	for _, s := range statuses {
		line := finding{"webhook", stateOK, fmt.Sprintf("%s at %s, %s delivered", s.ID, s.Host, view.Count(s.Delivered, "event"))}
		switch {
		case s.State != webhook.Working:
			line.State = stateProblem
			line.Detail = fmt.Sprintf("%s at %s, with %s waiting, is %s", s.ID, s.Host, s.WaitingText(), s.StateText())
			if s.State != webhook.Unreadable {
				line.Detail += fmt.Sprintf(": mend that, then run `console webhook test %s`", s.ID)
			}
		case s.Neglected(gate.Now()):
			line.State = stateNote
			line.Detail = fmt.Sprintf("%s at %s has %s waiting since %s: run `console serve` or `console webhook deliver --watch`",
				s.ID, s.Host, s.WaitingText(), view.Time(s.WaitingSince))
		}
		findings = append(findings, line)
	}
	lost, _ := gate.LostWebhooks() // the store has just been read, and the signing key from that folder
	for _, path := range lost {
		findings = append(findings, finding{"webhook", stateNote,
			path + " is for a webhook that this store doesn't have: add its address again if you want it, and delete the file"})
	}
	return findings
}
