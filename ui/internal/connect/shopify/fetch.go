package shopify

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"time"

	"countersign/store"
	"countersign/ui/internal/connect"
)

// Order reads an order.
func (c *Client) Order(ctx context.Context, invoice store.Invoice) (connect.Order, error) {
	o, err := c.orderFor(ctx, invoice)
	if err != nil {
		return connect.Order{}, err
	}
	return read(o), nil
}

var digits = regexp.MustCompile(`^\d+$`)

// orderFor finds the order that an invoice is, by Shopify's id or else by its name. Another platform's order may have
// either, and every shop has an order #1001, so the dates must agree too.
func (c *Client) orderFor(ctx context.Context, invoice store.Invoice) (*order, error) {
	same := func(o *order) bool {
		return o != nil && (near(o.ProcessedAt, invoice.Date) || near(o.CreatedAt, invoice.Date))
	}
	id := gidOf("Order", invoice.PlatformID)
	if !digits.MatchString(invoice.PlatformID) {
		found, err := c.search(ctx, "name:"+strconv.Quote(string(invoice.Name())))
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(o *order) bool { return !same(o) || store.InvoiceID(o.Name).Key() != invoice.Name().Key() })
		if len(found) > 1 {
			return nil, connect.ForPerson("%s has %d orders named %s: import an export that has the column Id, then retry it",
				c.shop, len(found), invoice.Name())
		}
		if len(found) == 0 {
			return nil, c.noOrder(invoice)
		}
		id = found[0].ID
	}
	o, err := c.order(ctx, id)
	if err == nil && !same(o) {
		err = c.noOrder(invoice)
	}
	return o, err
}

// near allows for a date that was exported without its time or zone.
func near(a, b time.Time) bool { return a.Sub(b).Abs() <= 48*time.Hour }

func (c *Client) noOrder(invoice store.Invoice) error {
	return connect.ForPerson("%s shows no order %s of %s: it is another shop's, or deleted, or over 60 days old and the app lacks the scope %s",
		c.shop, invoice.Name(), invoice.Date.Format(time.DateOnly), allOrders)
}

// search gives only each order's id, name and dates.
func (c *Client) search(ctx context.Context, search string) ([]*order, error) {
	var found []*order
	for with := (variables{"search": search}); ; {
		var answer struct{ Orders connection[*order] }
		if err := c.query(ctx, searchQuery, with, &answer); err != nil {
			return nil, err
		}
		found = append(found, answer.Orders.Nodes...)
		if !answer.Orders.PageInfo.HasNextPage {
			return found, nil
		}
		with["after"] = answer.Orders.PageInfo.EndCursor
	}
}

// order returns nil if Shopify shows no such order.
func (c *Client) order(ctx context.Context, id gid) (*order, error) {
	var answer struct{ Order *order }
	if err := c.query(ctx, orderQuery, variables{"id": id}, &answer); err != nil || answer.Order == nil {
		return nil, err
	}
	return answer.Order, c.complete(ctx, answer.Order)
}

// complete reads what didn't come with an order: its further lines, and the amounts of its disputes.
func (c *Client) complete(ctx context.Context, o *order) error {
	for lines := &o.LineItems; lines.PageInfo.HasNextPage; {
		var answer struct{ Order *order }
		if err := c.query(ctx, moreLinesQuery, variables{"id": o.ID, "after": lines.PageInfo.EndCursor}, &answer); err != nil {
			return err
		}
		if answer.Order == nil {
			return c.unreadable()
		}
		lines.extend(answer.Order.LineItems)
	}
	for i, r := range o.Refunds {
		for lines := &o.Refunds[i].RefundLineItems; lines.PageInfo.HasNextPage; {
			var answer struct{ Refund *refund }
			if err := c.query(ctx, moreRefundLinesQuery, variables{"id": r.ID, "after": lines.PageInfo.EndCursor}, &answer); err != nil {
				return err
			}
			if answer.Refund == nil {
				return c.unreadable()
			}
			lines.extend(answer.Refund.RefundLineItems)
		}
	}
	for i := range o.Disputes {
		if err := c.completeDispute(ctx, o.ID, &o.Disputes[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *connection[T]) extend(next connection[T]) {
	c.Nodes, c.PageInfo = append(c.Nodes, next.Nodes...), next.PageInfo
}

// completeDispute needs a scope of its own, and goes without if the app hasn't got it.
func (c *Client) completeDispute(ctx context.Context, of gid, d *dispute) error {
	var answer struct {
		Dispute struct {
			dispute
			Order struct{ ID gid }
		}
	}
	err := c.query(ctx, disputeQuery, variables{"id": gidOf("ShopifyPaymentsDispute", d.ID.number())}, &answer)
	if err == nil && answer.Dispute.Order.ID == of {
		d.Amount, d.InitiatedAt = answer.Dispute.Amount, answer.Dispute.InitiatedAt
	}
	if errors.Is(err, connect.ErrAccess) {
		return nil
	}
	return err
}
