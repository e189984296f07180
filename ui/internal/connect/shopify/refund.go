package shopify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/connect"
)

// refundInput is Shopify's RefundInput. Its transactions alone move money; the rest says what the money is for.
type refundInput struct {
	OrderID         gid                `json:"orderId"`
	Currency        string             `json:"currency"`
	Note            string             `json:"note"`
	Notify          bool               `json:"notify"`
	RefundLineItems []refundLineInput  `json:"refundLineItems,omitempty"`
	Shipping        *shippingInput     `json:"shipping,omitempty"`
	Transactions    []transactionInput `json:"transactions"`
}

type refundLineInput struct {
	LineItemID  gid    `json:"lineItemId"`
	Quantity    int    `json:"quantity"`
	RestockType string `json:"restockType"`
	LocationID  gid    `json:"locationId,omitempty"`
}

type shippingInput struct {
	FullRefund bool `json:"fullRefund"`
}

type transactionInput struct {
	OrderID  gid    `json:"orderId"`
	ParentID gid    `json:"parentId"`
	Kind     string `json:"kind"`
	Gateway  string `json:"gateway"`
	Amount   string `json:"amount"`
}

// planRefund looks for the payout's refund among the order's own, and plans one only if none stands.
func (c *Client) planRefund(ctx context.Context, b books, in guard.Instruction) (connect.Plan, error) {
	var failures []refund
	for _, r := range b.Refunds {
		if r.payoutKey() != in.Key {
			continue
		}
		if !r.failed() {
			return connect.Plan{Ref: r.ID.number()}, r.state()
		}
		failures = append(failures, r)
	}
	if len(failures) >= connect.MaxRefunds {
		return connect.Plan{}, connect.ForPerson("%w, and another won't be sent: pay the customer some other way and settle it, or void it",
			failures[len(failures)-1].state())
	}
	if in.Currency.Code() != b.shop.Code() {
		return connect.Plan{}, connect.ForPerson("it is in %s, and order %s is in %s", in.Currency.Code(), b.Name, b.shop.Code())
	}
	input := refundInput{OrderID: b.ID, Currency: b.presentment.Code(), Note: noteFor(in.ID, in.Key)}
	var err error
	input.Transactions, err = b.allocate(b.shop.Convert(in.Amount, in.Currency))
	// Cancelling takes the units off the order, and so did a refund whose money then failed.
	if err == nil && in.Is(store.Refund) && len(failures) == 0 && b.CancelledAt.IsZero() {
		err = b.addLines(&input, in)
	}
	if err == nil {
		err = c.cancelUnshipped(ctx, b, input.RefundLineItems)
	}
	if err != nil {
		return connect.Plan{}, err
	}
	with := variables{"input": input, "key": connect.IdempotencyKey(in.Key, len(failures))}
	return connect.Plan{Requests: []connect.Request{c.request(refundMutation, with, c.refund)}}, nil
}

// left is what can still go back through a payment, in the presentment currency.
func (b books) left(payment transaction) store.Cents {
	left := b.paid(payment)
	for _, t := range b.Transactions {
		if t.Kind == "REFUND" && !t.failed() && t.ParentTransaction.ID == payment.ID {
			left -= b.paid(t)
		}
	}
	return max(left, 0)
}

// refundable is what can still go back in all, in the presentment currency. It allows for refunds to store credit, which
// belong to no payment.
func (b books) refundable() store.Cents {
	left := b.captured()
	for _, t := range b.Transactions {
		if t.Kind == "REFUND" && !t.failed() {
			left -= b.paid(t)
		}
	}
	return max(left, 0)
}

// allocate spreads an amount in the shop's currency over the order's payments. Gift cards come first, as in Shopify's
// admin, so that a refund never turns one into cash.
func (b books) allocate(amount store.Cents) ([]transactionInput, error) {
	captured, refundable := b.captured(), b.refundable()
	left, due := b.toShop(captured)-b.toShop(captured-refundable), min(b.toPresentment(amount), refundable)
	switch {
	case amount > left:
		return nil, connect.ForPerson("Shopify has only %s left to refund on order %s", b.shop.Format(left), b.Name)
	case amount == left:
		due = refundable
	}
	if due == 0 {
		return nil, connect.ForPerson("%s is less than can be refunded in %s", b.shop.Format(amount), b.presentment.Code())
	}
	var giftCards, others []transaction
	for _, t := range b.Transactions {
		if t.collected() && t.Gateway == "gift_card" {
			giftCards = append(giftCards, t)
		} else if t.collected() {
			others = append(others, t)
		}
	}
	var parts []transactionInput
	for _, payment := range slices.Concat(giftCards, others) {
		part := min(due, b.left(payment))
		if part == 0 {
			continue
		}
		if payment.movedByHand() {
			return nil, connect.ForPerson("order %s was paid by %s, so Shopify would record a refund and move no money: "+
				"pay the customer, record it in Shopify's admin, then settle it", b.Name, cmp.Or(payment.FormattedGateway, payment.Gateway))
		}
		parts = append(parts, transactionInput{b.ID, payment.ID, "REFUND", payment.Gateway, b.presentment.Plain(part)})
		due -= part
	}
	if due > 0 {
		return nil, connect.ForPerson("the payments on order %s don't have %s left between them", b.Name, b.shop.Format(amount))
	}
	return parts, nil
}

func (t transaction) movedByHand() bool {
	return t.Gateway != "gift_card" && (t.ManualPaymentGateway || t.Gateway == "manual" || t.Gateway == "cash")
}

// addLines names the approved units. Shopify takes a refunded unit off the order, so an amount that a reviewer has
// lowered below their price goes as money alone, and the customer keeps the goods.
func (b books) addLines(input *refundInput, in guard.Instruction) error {
	var lines []store.Line
	var price store.Cents
	for _, line := range slices.Concat(in.Order.Lines, in.Order.Removed) {
		if slices.Contains(in.Lines, line.ID) {
			lines = append(lines, line)
			price += line.Price(0, in.UnitsOf(line)) - 1 // another unit of the line may cost a cent less
		}
	}
	if in.Amount < price {
		return nil
	}
	taken := map[gid]int{}
	for _, line := range lines {
		if line.Kind == store.LineShipping {
			input.Shipping = &shippingInput{FullRefund: true}
		}
		if line.Kind != store.LineItem {
			continue
		}
		units := in.UnitsOf(line)
		at := slices.IndexFunc(b.LineItems.Nodes, func(item lineItem) bool { return item.is(line) && item.RefundableQuantity-taken[item.ID] >= units })
		if at < 0 {
			return connect.ForPerson("order %s no longer has %d × %s to refund: staff may have refunded or removed it in Shopify",
				b.Name, units, line.Title)
		}
		item := b.LineItems.Nodes[at]
		// Shopify would take the units from those that have shipped, and still send the rest.
		if item.UnfulfilledQuantity > 0 && item.UnfulfilledQuantity < item.CurrentQuantity {
			return connect.ForPerson("only some of %s on order %s has shipped, so a person must say which units are refunded: "+
				"refund it in Shopify's admin, then settle it", line.Title, b.Name)
		}
		taken[item.ID] += units
		input.RefundLineItems = append(input.RefundLineItems, refundLineInput{LineItemID: item.ID, Quantity: units, RestockType: "NO_RESTOCK"})
	}
	return nil
}

// cancelUnshipped restocks the units of lines that haven't begun to ship, which is what stops them from being sent. That
// takes a location. Goods that have shipped are never restocked, since nobody here has seen them come back.
func (c *Client) cancelUnshipped(ctx context.Context, b books, lines []refundLineInput) error {
	var unshipped []refundLineInput
	for _, line := range lines {
		if slices.ContainsFunc(b.LineItems.Nodes, func(item lineItem) bool {
			return item.ID == line.LineItemID && item.UnfulfilledQuantity >= item.CurrentQuantity
		}) {
			line.RestockType = "CANCEL"
			unshipped = append(unshipped, line)
		}
	}
	if unshipped == nil {
		return nil
	}
	var answer struct {
		Order struct {
			SuggestedRefund struct {
				RefundLineItems []struct{ LineItem, Location struct{ ID gid } }
			}
		}
	}
	err := c.query(ctx, restockQuery, variables{"id": b.ID, "lines": unshipped}, &answer)
	if err != nil && !errors.Is(err, connect.ErrAccess) { // Check has warned of a missing scope
		return err
	}
	for _, suggested := range answer.Order.SuggestedRefund.RefundLineItems {
		// What isn't kept in stock has no location.
		at := slices.IndexFunc(lines, func(line refundLineInput) bool { return line.LineItemID == suggested.LineItem.ID })
		if at >= 0 && suggested.Location.ID != "" {
			lines[at].RestockType, lines[at].LocationID = "CANCEL", suggested.Location.ID
		}
	}
	return nil
}

// is says whether it is a line of the store's. One from an export has no id.
func (item lineItem) is(line store.Line) bool {
	if line.PlatformID != "" {
		return item.ID.number() == line.PlatformID
	}
	return item.Name == line.Title && (line.SKU == "" || item.SKU == line.SKU)
}

// aboutTheKey finds the refusals which say that another request has the same key, and so may have paid.
var aboutTheKey = regexp.MustCompile(`(?i)idempoten|in progress`)

func (c *Client) refund(ctx context.Context, body string) (string, error) {
	var answer struct {
		RefundCreate struct {
			Refund     *refund
			UserErrors userErrors
		}
	}
	if err := c.mutate(ctx, body, &answer); err != nil {
		return "", err
	}
	switch made, refused := answer.RefundCreate.Refund, c.refusal(answer.RefundCreate.UserErrors); {
	case made != nil:
		return made.ID.number(), made.state()
	case refused == nil:
		return "", connect.Unknown(errors.New("the answer from Shopify names no refund"))
	case aboutTheKey.MatchString(refused.Error()):
		return "", connect.Unknown(errors.New(refused.Error()))
	default:
		return "", refused
	}
}

// state is nil once all of a refund's money has gone back, and otherwise says how it stands.
func (r refund) state() error {
	payments := r.payments()
	failure := slices.IndexFunc(payments, transaction.failed)
	switch id := r.ID.number(); {
	case len(payments) == 0:
		return connect.ForPerson("Shopify made refund %s and moved no money for it: look at the order there", id)
	case r.failed():
		return fmt.Errorf("refund %s failed at Shopify (%s)", id, strings.ToLower(cmp.Or(payments[0].ErrorCode, "unknown")))
	case slices.ContainsFunc(payments, func(t transaction) bool { return !t.succeeded() && !t.failed() }):
		return connect.Errorf(guard.ErrPending, "refund %s is pending at Shopify", id)
	case failure >= 0:
		return connect.Errorf(guard.ErrOutcomeUnknown, "refund %s went back to one payment and failed on another: "+
			"pay the rest by hand, then settle it", id)
	}
	return nil
}
