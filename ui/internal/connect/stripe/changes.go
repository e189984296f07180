package stripe

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"time"

	api "github.com/stripe/stripe-go/v85"
	"golang.org/x/sync/errgroup"

	"countersign/ui/internal/connect"
)

const (
	// Stripe keeps events for 30 days. After nearly that long without a sync, every payment is read again.
	eventsKept = 28 * 24 * time.Hour
	// overlap is read twice, because an event can be listed a little after its time.
	overlap = 2 * time.Minute
	// readers is how many payments are read at once, which stays inside the rate limit of a test account.
	readers = 4
)

// position is a place in a pass over every charge or, when Since is set, over the events since then. Charges can't be
// listed by when they changed.
type position struct {
	Since time.Time `json:"since,omitzero"`
	Began time.Time `json:"began,omitzero"`
	After string    `json:"after,omitempty"`
}

// Changes reads a page of payments.
func (c *Client) Changes(ctx context.Context, saved string) (connect.Page, error) {
	var at position
	_ = json.Unmarshal([]byte(saved), &at) // without one, it reads everything
	if at.Since.IsZero() {
		return c.everyCharge(ctx, at)
	}
	return c.changedCharges(ctx, at)
}

// next makes the page that ends at the item named last.
func next[T any](at position, read list[T], last string, orders []connect.Order) (connect.Page, error) {
	if at.Began.IsZero() {
		at.Began = connect.ServerTime(read.LastResponse.Header)
	}
	at.After = last
	done := !read.HasMore || last == ""
	if done {
		at = position{Since: at.Began.Add(-overlap)}
	}
	saved, err := json.Marshal(at)
	return connect.Page{Orders: orders, Next: string(saved), Last: done}, err
}

func (c *Client) everyCharge(ctx context.Context, at position) (connect.Page, error) {
	query := chargesQuery()
	if at.After != "" {
		query.Set("starting_after", at.After)
	}
	var charges list[*api.Charge]
	switch err := c.get(ctx, "/v1/charges", query, &charges); {
	case isMissing(err) && at.After != "": // test data can be deleted
		return c.everyCharge(ctx, position{})
	case err != nil:
		return connect.Page{}, err
	}
	var orders []connect.Order
	var last string
	for _, charge := range charges.Data {
		p, err := c.complete(ctx, charge)
		if err != nil {
			return connect.Page{}, err
		}
		orders, last = append(orders, p.order()), charge.ID
	}
	return next(at, charges, last, orders)
}

var eventTypes = []string{
	"charge.succeeded", "charge.pending", "charge.failed", "charge.captured", "charge.expired", "charge.updated",
	"charge.refunded", "charge.refund.updated", "refund.created", "refund.updated", "refund.failed",
	"charge.dispute.created", "charge.dispute.updated", "charge.dispute.closed",
	"charge.dispute.funds_withdrawn", "charge.dispute.funds_reinstated", "customer.updated",
}

// event says only which payment to read again. Its copy of the object is old, and in the account's own API version.
type event struct {
	ID   string `json:"id"`
	Data struct {
		Object struct {
			ID     string `json:"id"`
			Kind   string `json:"object"`
			Charge string `json:"charge"`
		} `json:"object"`
		Previous map[string]json.RawMessage `json:"previous_attributes"`
	} `json:"data"`
}

func (c *Client) changedCharges(ctx context.Context, at position) (connect.Page, error) {
	query := url.Values{"limit": {pageSize}, "types[]": eventTypes, "created[gte]": {strconv.FormatInt(at.Since.Unix(), 10)}}
	if at.After != "" {
		query.Set("starting_after", at.After)
	}
	var events list[event]
	err := c.get(ctx, "/v1/events", query, &events)
	if isMissing(err) || err == nil && connect.ServerTime(events.LastResponse.Header).Sub(at.Since) > eventsKept {
		return c.everyCharge(ctx, position{})
	}
	if err != nil {
		return connect.Page{}, err
	}
	var ids []string
	var last string
	for _, e := range events.Data {
		changed, err := c.chargesOf(ctx, e)
		if err != nil {
			return connect.Page{}, err
		}
		ids, last = append(ids, changed...), e.ID
	}
	slices.Sort(ids)
	orders, err := c.orders(ctx, slices.Compact(ids))
	if err != nil {
		return connect.Page{}, err
	}
	return next(at, events, last, orders)
}

func (c *Client) chargesOf(ctx context.Context, e event) (ids []string, err error) {
	_, newEmail := e.Data.Previous["email"]
	switch object := e.Data.Object; {
	case object.Kind == "charge":
		return []string{object.ID}, nil
	case object.Charge != "":
		return []string{object.Charge}, nil
	case object.Kind == "customer" && newEmail: // customers are known by email, so all their payments change hands
		charges, err := c.chargesBy(ctx, "customer", object.ID)
		for _, charge := range charges {
			ids = append(ids, charge.ID)
		}
		if !isMissing(err) {
			return ids, err
		}
	}
	return nil, nil
}

func (c *Client) orders(ctx context.Context, ids []string) ([]connect.Order, error) {
	orders := make([]connect.Order, len(ids))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i, id := range ids {
		group.Go(func() error {
			p, err := c.payment(ctx, id)
			if err == nil {
				orders[i] = p.order()
			} else if isMissing(err) { // test data can be deleted
				return nil
			}
			return err
		})
	}
	err := group.Wait()
	return slices.DeleteFunc(orders, func(order connect.Order) bool { return order.Invoice.ID == "" }), err
}
