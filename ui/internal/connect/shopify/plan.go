package shopify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/connect"
)

// Plan reads the order, and plans what hasn't been done yet.
func (c *Client) Plan(ctx context.Context, in guard.Instruction) (connect.Plan, error) {
	plan := c.planRefund
	switch {
	case in.Is(store.Cancellation):
		plan = c.planCancellation
	case in.Is(store.AddressChange):
		plan = c.planAddress
	case !in.Is(store.Refund):
		return connect.Plan{}, connect.ForPerson("only refunds, cancellations and address changes go through Shopify: "+
			"make this %s in its admin, then settle it", strings.ReplaceAll(string(in.Kind), "_", " "))
	}
	o, err := c.orderFor(ctx, in.Order.Invoice)
	if err != nil {
		return connect.Plan{}, err
	}
	b, err := booksOf(o)
	if err != nil {
		return connect.Plan{}, connect.ForPerson("order %s can't be read: %w", o.Name, err)
	}
	return plan(ctx, b, in)
}

// request makes one whose send is given the very body that a dry run shows.
func (c *Client) request(operation string, with variables, send func(ctx context.Context, body string) (string, error)) connect.Request {
	body := requestBody(operation, with)
	key, _ := with["key"].(string)
	return connect.Request{
		Method: http.MethodPost, URL: c.endpoint(), IdempotencyKey: key, Body: body,
		Send: func(ctx context.Context) (string, error) { return send(ctx, body) },
	}
}

// stillHere says why an order is past cancelling or sending elsewhere, if it is.
func (b books) stillHere() error {
	var invoice store.Invoice
	b.readShipments(&invoice)
	switch status := b.DisplayFulfillmentStatus; {
	case invoice.Shipped():
		return connect.ForPerson("order %s has shipped", b.Name)
	case status == "IN_PROGRESS" || status == "PENDING_FULFILLMENT":
		return connect.ForPerson("order %s is already being packed: ask the warehouse to stop it, then retry it", b.Name)
	}
	return nil
}

// planCancellation cancels first, so that no money goes back for an order that then can't be stopped.
func (c *Client) planCancellation(ctx context.Context, b books, in guard.Instruction) (plan connect.Plan, err error) {
	plan.Ref = "cancelled " + b.Name
	if in.Amount > 0 {
		plan, err = c.planRefund(ctx, b, in)
	}
	for i, refund := range plan.Requests {
		plan.Requests[i].Send = func(ctx context.Context) (string, error) {
			ref, err := refund.Send(ctx)
			return ref, afterCancelling(b, err)
		}
	}
	if !b.CancelledAt.IsZero() {
		return plan, afterCancelling(b, err)
	}
	if err != nil {
		return plan, err
	}
	if err := b.stillHere(); err != nil {
		return connect.Plan{}, err
	}
	if left := b.toShop(b.refundable()); in.Amount == 0 && left > 0 {
		return connect.Plan{}, connect.ForPerson("%s has been collected on order %s, and this cancellation returns none of it: "+
			"void it, and raise it again", b.shop.Format(left), b.Name)
	}
	ref := plan.Ref
	cancel := c.request(cancelMutation, variables{"id": b.ID, "note": noteFor(in.ID, in.Key)},
		func(ctx context.Context, body string) (string, error) { return ref, c.cancel(ctx, b.ID, body) })
	plan.Requests = append([]connect.Request{cancel}, plan.Requests...)
	return plan, nil
}

// afterCancelling makes sure that whoever reads of a refund's trouble knows that the order is gone all the same.
func afterCancelling(b books, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("order %s is cancelled, and its refund is still owed: %w", b.Name, err)
}

// cancelJob is Shopify's work on a cancellation, which goes on after it has answered.
type cancelJob struct {
	ID     gid
	Done   bool
	Status string
	Errors userErrors
}

// cancellingTakes is how long Shopify is given to cancel an order, before the payout is left as pending.
const cancellingTakes = 20 * time.Second

func (c *Client) cancel(ctx context.Context, id gid, body string) error {
	var answer struct {
		OrderCancel struct {
			JobResult             cancelJob
			OrderCancelUserErrors userErrors
		}
	}
	if err := c.mutate(ctx, body, &answer); err != nil {
		return err
	}
	job, refused := answer.OrderCancel.JobResult, c.refusal(answer.OrderCancel.OrderCancelUserErrors)
	for waited := time.Duration(0); refused == nil && job.ID != "" && !job.Done && waited < cancellingTakes; waited += time.Second {
		var polled struct{ Node cancelJob }
		err := c.config.Wait(ctx, time.Second)
		if err == nil {
			err = c.query(ctx, cancelJobQuery, variables{"id": job.ID}, &polled)
		}
		if err != nil {
			return connect.Unknown(err)
		}
		job = polled.Node
	}
	// The order has the last word. A cancellation has no idempotency key, so one that was sent twice is refused.
	switch o, err := c.order(ctx, id); {
	case err != nil:
		return connect.Unknown(err)
	case o != nil && !o.CancelledAt.IsZero():
		return nil
	case refused != nil:
		return refused
	case len(job.Errors) > 0:
		return c.refusal(job.Errors)
	case job.Status == "FAILED":
		return connect.ForPerson("Shopify couldn't cancel it, and doesn't say why")
	}
	return connect.Errorf(guard.ErrPending, "Shopify is still cancelling it")
}

func (c *Client) planAddress(_ context.Context, b books, in guard.Instruction) (connect.Plan, error) {
	if b.ShippingAddress == nil {
		return connect.Plan{}, connect.ForPerson("order %s has no shipping address to change", b.Name)
	}
	to, err := parseAddress(in.Address, *b.ShippingAddress)
	if err != nil {
		return connect.Plan{}, connect.ForPerson("the new address %w: change it in Shopify's admin, then settle it", err)
	}
	ref := "readdressed " + b.Name
	if to.same(*b.ShippingAddress) {
		return connect.Plan{Ref: ref}, nil
	}
	if !b.CancelledAt.IsZero() {
		return connect.Plan{}, connect.ForPerson("order %s has been cancelled", b.Name)
	}
	if err := b.stillHere(); err != nil {
		return connect.Plan{}, err
	}
	input := struct {
		ID              gid          `json:"id"`
		ShippingAddress addressInput `json:"shippingAddress"`
	}{b.ID, to}
	send := func(ctx context.Context, body string) (string, error) { return ref, c.readdress(ctx, body) }
	return connect.Plan{Requests: []connect.Request{c.request(addressMutation, variables{"input": input}, send)}}, nil
}

func (c *Client) readdress(ctx context.Context, body string) error {
	var answer struct {
		OrderUpdate struct {
			Order      *struct{ ID gid }
			UserErrors userErrors
		}
	}
	if err := c.mutate(ctx, body, &answer); err != nil {
		return err
	}
	if answer.OrderUpdate.Order == nil && len(answer.OrderUpdate.UserErrors) == 0 {
		return connect.Unknown(errors.New("the answer from Shopify names no order"))
	}
	return c.refusal(answer.OrderUpdate.UserErrors)
}
