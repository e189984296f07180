package stripe

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	api "github.com/stripe/stripe-go/v85"

	"countersign/store"
	"countersign/ui/internal/connect"
)

// keyField is the field of a refund's metadata that has its payout key. Stripe forgets an idempotency key after a day.
const keyField = "countersign_payout_key"

// payment is a charge with all its refunds and disputes.
type payment struct {
	*api.Charge
	refunds  []*api.Refund
	disputes []*api.Dispute
}

// Order reads the payment for an order.
func (c *Client) Order(ctx context.Context, invoice store.Invoice) (connect.Order, error) {
	p, err := c.paymentFor(ctx, invoice)
	if err != nil {
		return connect.Order{}, err
	}
	return p.order(), nil
}

func (c *Client) paymentFor(ctx context.Context, invoice store.Invoice) (payment, error) {
	for _, id := range []string{invoice.PaymentID, invoice.PlatformID, string(invoice.ID)} {
		var p payment
		var err error
		switch prefix, _, _ := strings.Cut(id, "_"); prefix {
		case "ch", "py":
			p, err = c.payment(ctx, id)
		case "pi":
			p, err = c.paymentOfIntent(ctx, id)
		default:
			continue
		}
		if isMissing(err) {
			err = connect.ForPerson("Stripe has no payment %s under this key: it may be another account's, or the other mode's (test or live)", id)
		}
		return p, err
	}
	return payment{}, connect.ForPerson("order %s has no Stripe payment id: refund it where it was paid", invoice.Name())
}

func isMissing(err error) bool {
	refused, ok := errors.AsType[refusal](err)
	return ok && (refused.status == http.StatusNotFound || refused.code == api.ErrorCodeResourceMissing)
}

func (c *Client) payment(ctx context.Context, id string) (payment, error) {
	var charge api.Charge
	if err := c.get(ctx, "/v1/charges/"+url.PathEscape(id), url.Values{"expand[]": {"customer", "refunds"}}, &charge); err != nil {
		return payment{}, err
	}
	return c.complete(ctx, &charge)
}

// paymentOfIntent finds the one charge of a PaymentIntent that didn't fail, or else its last.
func (c *Client) paymentOfIntent(ctx context.Context, id string) (payment, error) {
	charges, err := c.chargesBy(ctx, "payment_intent", id)
	if err != nil {
		return payment{}, err
	}
	if len(charges) == 0 {
		return payment{}, refusal{status: http.StatusNotFound, said: id + " has no charge"}
	}
	good := slices.IndexFunc(charges, func(charge *api.Charge) bool { return charge.Status != api.ChargeStatusFailed })
	return c.complete(ctx, charges[max(good, 0)])
}

func chargesQuery() url.Values {
	return url.Values{"limit": {pageSize}, "expand[]": {"data.customer", "data.refunds"}}
}

func (c *Client) chargesBy(ctx context.Context, field, id string) ([]*api.Charge, error) {
	query := chargesQuery()
	query.Set(field, id)
	return all(ctx, c, "/v1/charges", query, func(charge *api.Charge) string { return charge.ID })
}

// complete reads what doesn't come with a charge: its disputes, and its refunds if there are many.
func (c *Client) complete(ctx context.Context, charge *api.Charge) (p payment, err error) {
	p.Charge = charge
	if charge.Refunds != nil && !charge.Refunds.HasMore {
		p.refunds = charge.Refunds.Data
	} else {
		p.refunds, err = all(ctx, c, "/v1/refunds", url.Values{"charge": {charge.ID}}, func(r *api.Refund) string { return r.ID })
	}
	if err == nil {
		p.refunds, err = c.withoutRelease(ctx, p)
	}
	if err == nil && charge.Disputed {
		p.disputes, err = all(ctx, c, "/v1/disputes", url.Values{"charge": {charge.ID}}, func(d *api.Dispute) string { return d.ID })
	}
	return p, err
}

// withoutRelease leaves out the refund that API versions before 2025-03-31 make for the part of a payment that wasn't
// captured. It is made with the capture. A key that can't read when that was keeps it, and so takes the lower figure.
func (c *Client) withoutRelease(ctx context.Context, p payment) ([]*api.Refund, error) {
	oldest := len(p.refunds) - 1
	if oldest < 0 || p.BalanceTransaction == nil || p.refunds[oldest].Amount != p.Amount-p.AmountCaptured ||
		p.refunds[oldest].Metadata[keyField] != "" {
		return p.refunds, nil
	}
	var capture api.BalanceTransaction
	switch err := c.get(ctx, "/v1/balance_transactions/"+url.PathEscape(p.BalanceTransaction.ID), nil, &capture); {
	case errors.Is(err, connect.ErrAccess):
	case err != nil:
		return nil, err
	case time.Unix(p.refunds[oldest].Created, 0).Sub(time.Unix(capture.Created, 0)).Abs() <= 5*time.Second:
		return p.refunds[:oldest], nil
	}
	return p.refunds, nil
}

// order words a payment as Stripe's own export of payments is read, so that the two give the same order.
func (p payment) order() connect.Order {
	id := store.InvoiceID(p.ID)
	order := connect.Order{Aliases: []store.InvoiceID{id}, OnlyIfKnown: p.Status == api.ChargeStatusFailed}
	// A PaymentIntent may have failed charges before its good one, and is none of them.
	if p.PaymentIntent != nil && !order.OnlyIfKnown {
		order.Aliases = append(order.Aliases, store.InvoiceID(p.PaymentIntent.ID))
	}
	currency, err := store.ParseCurrency(string(p.Currency))
	order.Unreadable = err
	total := fromStripe(p.Amount, currency)
	order.Invoice = store.Invoice{
		ID: id, PaymentID: p.ID, Date: time.Unix(p.Created, 0).UTC(), Total: total, Currency: currency,
		Lines:         []store.Line{{Kind: store.LineItem, Title: cmp.Or(p.Description, "Payment"), Quantity: 1, Amount: total}},
		PaymentMethod: p.method(),
	}
	order.Invoice.Customer, order.Customer = p.customer()
	if p.Outcome != nil {
		order.Invoice.Risk = risks[p.Outcome.RiskLevel]
	}
	if p.Shipping != nil && p.Shipping.Address != nil {
		to := p.Shipping.Address
		order.Invoice.Text = store.OrderText{
			Address: connect.OneLine(to.Line1, to.Line2, to.City, to.State, to.PostalCode, to.Country),
			Country: to.Country, Tracking: p.Shipping.TrackingNumber,
		}
	}
	switch {
	case p.Status == api.ChargeStatusFailed, !p.Captured && p.Refunded:
		order.Invoice.Payment = store.PaymentVoided
		return order // an authorisation that was let go may be listed as a refund, though no money moved
	case p.Status == api.ChargeStatusPending, !p.Captured:
		order.Invoice.Payment = store.PaymentUnpaid
	case p.AmountCaptured < p.Amount:
		order.Invoice.Payment, order.Invoice.Uncaptured = store.PaymentPartial, total-fromStripe(p.AmountCaptured, currency)
	}
	listing := func(listed string, created, amount int64) store.Listing {
		return store.Listing{
			ID: listed, Invoice: id, At: time.Unix(created, 0).UTC(), Amount: currency.Plain(fromStripe(amount, currency)), Currency: currency,
		}
	}
	for _, r := range slices.Backward(p.refunds) {
		refund := listing(r.ID, r.Created, r.Amount)
		refund.Failed, refund.PayoutKey = failed(r), r.Metadata[keyField]
		order.Refunds = append(order.Refunds, refund)
	}
	for _, d := range p.disputes {
		dispute := listing(d.ID, d.Created, d.Amount)
		dispute.Closed, dispute.Lost = outcome(d)
		if d.Currency != p.Currency {
			dispute.Amount = "" // which means all of it
		}
		order.Disputes = append(order.Disputes, dispute)
	}
	return order
}

var risks = map[string]store.Risk{"normal": store.RiskLow, "elevated": store.RiskMedium, "highest": store.RiskHigh}

func (p payment) customer() (store.CustomerID, store.Profile) {
	customer, billing := cmp.Or(p.Customer, &api.Customer{}), cmp.Or(p.BillingDetails, &api.ChargeBillingDetails{})
	profile := store.Profile{
		Name:  cmp.Or(customer.Name, billing.Name),
		Email: strings.ToLower(strings.TrimSpace(cmp.Or(customer.Email, p.ReceiptEmail, billing.Email))),
	}
	if billing.Address != nil {
		profile.Country = billing.Address.Country
	}
	return store.CustomerID(cmp.Or(profile.Email, customer.ID, "guest-"+p.ID)).Stored(), profile
}

func (p payment) method() string {
	switch details := p.PaymentMethodDetails; {
	case details == nil:
		return ""
	case details.Card != nil && details.Card.Brand != "":
		return string(details.Card.Brand)
	default:
		return string(details.Type)
	}
}

func failed(r *api.Refund) bool {
	return r.Status == api.RefundStatusFailed || r.Status == api.RefundStatusCanceled
}

func outcome(d *api.Dispute) (closed, lost bool) {
	switch d.Status {
	case api.DisputeStatusWon, api.DisputeStatusWarningClosed:
		return true, false
	case api.DisputeStatusLost:
		return true, true
	case api.DisputeStatusPrevented: // by blocking it, or by paying it at once
		var moved int64
		for _, entry := range d.BalanceTransactions {
			moved += entry.Amount
		}
		return true, moved < 0
	}
	return false, false
}
