package shopify

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"countersign/ui/internal/connect"
)

// overlap is read twice, because Shopify's search learns of a change a little after it is made.
const overlap = 2 * time.Minute

// position is a place in a pass over the orders that were updated since a time.
type position struct {
	Since time.Time `json:"since,omitzero"`
	Began time.Time `json:"began,omitzero"`
	After string    `json:"after,omitempty"`
	// Disputed are the orders that had an open dispute at the end of the last pass, and Lost those that had a lost one.
	Disputed []gid `json:"disputed,omitempty"`
	Lost     []gid `json:"lost,omitempty"`
}

// Changes reads a page of orders, the least recently updated first.
func (c *Client) Changes(ctx context.Context, saved string) (page connect.Page, err error) {
	var at position
	_ = json.Unmarshal([]byte(saved), &at) // without one, it reads everything
	with := variables{}
	if !at.Since.IsZero() {
		with["search"] = "updated_at:>='" + at.Since.UTC().Format(time.RFC3339) + "'"
	}
	if at.After != "" {
		with["after"] = at.After
	}
	orders, err := c.ordersPage(ctx, with)
	if err != nil {
		return page, err
	}
	if at.After = orders.PageInfo.EndCursor; at.Began.IsZero() {
		at.Began = c.serverTime
		if orders.PageInfo.HasNextPage {
			page.Expected = c.count(ctx, with)
		}
	}
	for _, o := range orders.Nodes {
		if err := c.complete(ctx, o); err != nil {
			return page, err
		}
		page.Orders = append(page.Orders, read(o))
		if slices.ContainsFunc(o.Disputes, dispute.open) && !slices.Contains(at.Disputed, o.ID) {
			at.Disputed = append(at.Disputed, o.ID)
		}
	}
	if page.Last = !orders.PageInfo.HasNextPage; page.Last {
		changed, disputed, err := c.changedDisputes(ctx, at.Disputed)
		if err != nil {
			return page, err
		}
		taken, lost, err := c.newlyLost(ctx, at)
		if err != nil {
			return page, err
		}
		page.Orders = slices.Concat(page.Orders, changed, taken)
		at = position{Since: at.Began.Add(-overlap), Disputed: disputed, Lost: lost}
	}
	next, err := json.Marshal(at)
	page.Next = string(next)
	return page, err
}

func (c *Client) ordersPage(ctx context.Context, with variables) (connection[*order], error) {
	for {
		var answer struct{ Orders connection[*order] }
		with["first"] = c.pageSize
		err := c.query(ctx, ordersQuery, with, &answer)
		if !errors.Is(err, errTooCostly) || c.pageSize == 1 {
			return answer.Orders, err
		}
		c.pageSize /= 2
	}
}

// count is only for showing progress, so a failure gives 0.
func (c *Client) count(ctx context.Context, with variables) int {
	var answer struct{ OrdersCount struct{ Count int } }
	_ = c.query(ctx, countQuery, variables{"search": with["search"]}, &answer)
	return answer.OrdersCount.Count
}

// newlyLost reads the orders whose dispute was opened and lost between two passes. It also returns all that have a lost one.
func (c *Client) newlyLost(ctx context.Context, at position) (changed []connect.Order, lost []gid, err error) {
	found, err := c.search(ctx, "chargeback_status:lost OR chargeback_status:accepted")
	if err != nil {
		return nil, nil, err
	}
	for _, o := range found {
		if lost = append(lost, o.ID); slices.Contains(at.Lost, o.ID) || slices.Contains(at.Disputed, o.ID) {
			continue
		}
		if o, err = c.order(ctx, o.ID); err != nil {
			return nil, nil, err
		} else if o != nil {
			changed = append(changed, read(o))
		}
	}
	return changed, lost, nil
}

// changedDisputes reads the orders whose dispute has opened or closed, since that needn't change when an order was
// updated. It also returns those that have an open one now.
func (c *Client) changedDisputes(ctx context.Context, before []gid) (changed []connect.Order, now []gid, err error) {
	found, err := c.search(ctx, "chargeback_status:needs_response OR chargeback_status:under_review")
	if err != nil {
		return nil, nil, err
	}
	for _, o := range found {
		now = append(now, o.ID)
	}
	for _, id := range slices.Concat(before, now) {
		if slices.Contains(before, id) && slices.Contains(now, id) {
			continue
		}
		o, err := c.order(ctx, id)
		if err != nil {
			return nil, nil, err
		}
		if o == nil {
			continue
		}
		changed = append(changed, read(o))
		if slices.ContainsFunc(o.Disputes, dispute.open) && !slices.Contains(now, id) { // the search passes over it
			now = append(now, id)
		}
	}
	return changed, now, nil
}
