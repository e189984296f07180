package cli

import (
	"context"
	"errors"
	"os"
	"strings"

	"countersign/guard"
	"countersign/ui/internal/app"
	"countersign/ui/internal/connect"
	"countersign/ui/internal/connect/shopify"
	"countersign/ui/internal/connect/stripe"
	"countersign/ui/internal/view"
)

// service connects to a billing system, and checks its key before anything rests on that. One that is down is no
// reason not to start watching.
func (c *console) service(ctx context.Context, name string, use connect.Use, watch bool) (service connect.Service, err error) {
	switch config := (connect.Config{Getenv: os.Getenv}); strings.ToLower(name) {
	case "stripe":
		service, err = stripe.New(config)
	case "shopify":
		service, err = shopify.New(config)
	default:
		err = usagef("the connectors are stripe and shopify, and not %q", name)
	}
	if err != nil {
		return nil, err
	}
	warnings, err := service.Check(ctx, use)
	if watch && errors.Is(err, connect.ErrPassing) {
		warnings, err = []string{err.Error()}, nil
	}
	c.warn(warnings)
	return service, err
}

// payerVia is the payer for `payouts --via`.
func (c *console) payerVia(ctx context.Context, a *app.App, name string, watch bool) (guard.Payer, error) {
	service, err := c.service(ctx, name, connect.Paying, watch)
	if err != nil {
		return guard.Payer{}, err
	}
	return connect.Payer(a.Gate, service), nil
}

// previewJSON is what a dry run says of one payout.
type previewJSON struct {
	view.ActionJSON
	Requests []connect.Request `json:"requests"`
	// NotSent says why there are no requests.
	NotSent string `json:"not_sent,omitempty"`
}

// previewVia is `payouts --via --dry-run`. It reads from the billing system, and writes neither there nor here.
func (c *console) previewVia(ctx context.Context, a *app.App, name string) error {
	service, err := c.service(ctx, name, connect.Previewing, false)
	if err != nil {
		return err
	}
	owed := 0
	for item, err := range a.Gate.Outbox() {
		if err != nil {
			return err
		}
		in, err := a.Gate.InstructionFor(item.ID, connect.Payer(a.Gate, service))
		if err != nil {
			return err
		}
		owed++
		preview := previewJSON{ActionJSON: view.Action(in.Action), Requests: []connect.Request{}}
		switch plan, err := connect.Preview(ctx, service, in); {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, connect.ErrAccess), errors.Is(err, connect.ErrPassing):
			return err
		case err != nil:
			preview.NotSent = err.Error()
		case len(plan.Requests) == 0:
			preview.NotSent = service.Name() + " has done it already (" + plan.Ref + "), so it would only be settled"
		default:
			preview.Requests = plan.Requests
		}
		c.preview(preview, in)
	}
	if !c.json && owed == 0 {
		c.note("Nothing is owed.")
	} else if !c.json {
		c.note("This was a dry run: nothing was sent, and nothing was written.")
	}
	return nil
}

func (c *console) preview(preview previewJSON, in guard.Instruction) {
	if c.json {
		c.emit(preview)
		return
	}
	c.say("%s: %s", in.ID, view.Terms(in.Terms))
	if preview.NotSent != "" {
		c.say("  Nothing would be sent: %s.", view.Line(preview.NotSent))
	}
	for _, request := range preview.Requests {
		c.say("  %s %s", request.Method, request.URL)
		if request.IdempotencyKey != "" {
			c.say("  Idempotency key: %s", request.IdempotencyKey)
		}
		c.say("  %s", request.Body)
	}
}
