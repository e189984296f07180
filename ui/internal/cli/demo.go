package cli

import (
	"context"
	"errors"
	"fmt"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"countersign/store"
	"countersign/ui/internal/sandbox/demo"
	"countersign/ui/internal/tui"
	"countersign/ui/internal/view"
)

const demoHelp = `Opens the console on a throw-away copy of a demo shop, with a guide that plays five steps, one key each. Each step
runs through the real agent and gate, and is then checked from the store. Your own store is never opened.

  ctrl+g or f5         play the step, or hurry it on
  shift+right or f7    skip to the next step
  shift+left or f6     go back a step
  ctrl+r or f9         reset the store and the tour

Every other key is the console's own, so you can type at any time.`

func (c *console) demoCmd() *cobra.Command {
	var full, printed bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Give a three-minute guided tour, in a throw-away store", Long: demoHelp, Args: takes(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if printed = printed || c.json; !printed && (!isTerminal(c.stdin) || !isTerminal(c.stdout)) {
				return errors.New("the tour needs a terminal: `console demo --print` runs it without one")
			}
			// A closed pipe must not end the process before the store is removed.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGPIPE)
			defer stop()
			stage, err := demo.Open(c.options)
			if err != nil {
				return err
			}
			defer stage.Close()
			if printed {
				return c.printDemo(ctx, stage)
			}
			return tui.Tour(ctx, stage, demo.Steps(c.options.Shop, full))
		},
	}
	shopFlag(cmd, &c.options.Shop, "whose story to tell, by `shop`")
	cmd.Flags().BoolVar(&full, "full", false, "give all eight steps")
	cmd.Flags().BoolVar(&printed, "print", false, "run all eight steps without a terminal, and exit 1 if one doesn't go as told")
	return cmd
}

type stepJSON struct {
	Step   string     `json:"step"`
	Title  string     `json:"title"`
	OK     bool       `json:"ok"`
	Error  string     `json:"error,omitempty"`
	Millis int64      `json:"ms"`
	Beats  []beatJSON `json:"beats"`
}

type beatJSON struct {
	Caption  string           `json:"caption"`
	Said     string           `json:"said,omitempty"`
	Calls    []view.CallJSON  `json:"calls,omitempty"`
	Reply    string           `json:"reply,omitempty"`
	Model    string           `json:"model,omitempty"`
	Scripted bool             `json:"scripted,omitempty"`
	Action   *view.ActionJSON `json:"action,omitempty"`
	Found    string           `json:"found,omitempty"`
}

func (c *console) printDemo(ctx context.Context, stage *demo.Stage) error {
	model, err := stage.App().Agent(ctx)
	if err != nil {
		return err
	}
	steps, began := demo.Steps(c.options.Shop, true), time.Now()
	var failed []string
	for i, step := range steps {
		start := time.Now()
		c.progress(fmt.Sprintf("step %d of %d, on %s", i+1, len(steps), model.Name()))
		played, err := stage.Play(ctx, step)
		if c.progress(""); ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failed = append(failed, step.Name)
		}
		if c.json {
			c.emit(stepShape(step, played, err, time.Since(start)))
		} else {
			c.printStep(i+1, step, played, err)
		}
	}
	if failed != nil {
		return fmt.Errorf("%d of %d steps did not go as told on %s: %s", len(failed), len(steps), model.Name(), strings.Join(failed, ", "))
	}
	if !c.json {
		c.say("All %d steps went as told on %s, in %.1f s.", len(steps), model.Name(), time.Since(began).Seconds())
	}
	return nil
}

func (c *console) printStep(n int, step demo.Step, played []demo.Played, failure error) {
	row := func(label, text string) {
		for line := range strings.Lines(text) {
			c.say("   %-9s %s", label, view.Line(line))
			label = ""
		}
	}
	c.say("%d. %s\n   %s", n, step.Title, step.Intro)
	for _, beat := range played {
		c.say("\n   %s", beat.Caption)
		switch {
		case beat.Spoke:
			row("Customer", beat.Said.Text)
			for _, message := range beat.Between {
				row(map[bool]string{true: "Customer", false: "Agent"}[message.Role == store.SpeakerCustomer], message.Text)
			}
			for _, call := range beat.Reply.Calls {
				row("Call", view.Call(call))
			}
			if beat.Scripted {
				row("Model", beat.Reply.Model)
			}
			row("Agent", beat.Reply.Text)
		case beat.Scene == demo.Card:
			row("Card", beat.Card.Title+" ("+beat.Card.Standing+")")
			for _, fact := range beat.Card.Rows {
				row(fact.Label, strings.TrimSpace(fact.Text+" "+fact.Aside))
			}
		case beat.Scene == demo.Receipt:
			for _, fact := range beat.Receipt {
				row(fact.Label, fact.Text)
			}
		default:
			row("Notice", beat.Notice.Text)
			row("Fault", beat.Verdict.Fault)
		}
		row("Checked", beat.Found)
	}
	if failure != nil {
		row("FAILED", failure.Error())
	}
	c.say("")
}

func stepShape(step demo.Step, played []demo.Played, failure error, took time.Duration) stepJSON {
	shape := stepJSON{Step: step.Name, Title: step.Title, OK: failure == nil, Millis: took.Milliseconds(), Beats: []beatJSON{}}
	if failure != nil {
		shape.Error = failure.Error()
	}
	for _, p := range played {
		beat := beatJSON{Caption: p.Caption, Scripted: p.Scripted, Found: p.Found}
		if p.Spoke {
			beat.Said, beat.Reply, beat.Model, beat.Calls = p.Said.Text, p.Reply.Text, p.Reply.Model, callShapes(p.Reply.Calls)
		}
		if p.Action.ID != "" {
			beat.Action = new(view.Action(p.Action))
		}
		shape.Beats = append(shape.Beats, beat)
	}
	return shape
}

func callShapes(calls []store.Call) (shapes []view.CallJSON) {
	for _, call := range calls {
		shapes = append(shapes, view.CallJSON{Name: call.Name, Args: call.Args, OK: call.OK})
	}
	return shapes
}
