package stripe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	api "github.com/stripe/stripe-go/v85"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/connect"
)

// Plan looks for the payout's refund among the charge's own, and plans one only if none stands.
func (c *Client) Plan(ctx context.Context, in guard.Instruction) (connect.Plan, error) {
	if !in.Is(store.Refund) {
		return connect.Plan{}, connect.ForPerson("Stripe carries out only refunds: make this %s in your shop, then settle it",
			strings.ReplaceAll(string(in.Kind), "_", " "))
	}
	p, err := c.paymentFor(ctx, in.Order.Invoice)
	if err != nil {
		return connect.Plan{}, err
	}
	amount, exact := toStripe(in.Money())
	var failures []*api.Refund // the newest first
	left := p.AmountCaptured
	for _, r := range p.refunds {
		switch ours := r.Metadata[keyField] == in.Key; {
		case ours && failed(r):
			failures = append(failures, r)
		case ours && r.Amount != amount:
			return connect.Plan{}, connect.ForPerson("Stripe's refund %s has this payout's key and another amount: look at it there", r.ID)
		case ours:
			return connect.Plan{Ref: r.ID}, state(r)
		case !failed(r):
			left -= r.Amount
		}
	}
	switch {
	case len(failures) >= connect.MaxRefunds || len(failures) > 0 && final(failures[0]):
		err = connect.ForPerson("%w, and another won't be sent: pay the customer some other way and settle it, or void it", state(failures[0]))
	case !strings.EqualFold(string(p.Currency), in.Currency.Code()):
		err = connect.ForPerson("it is in %s, and the payment was in %s", in.Currency.Code(), strings.ToUpper(string(p.Currency)))
	case !exact || amount <= 0:
		err = connect.ForPerson("Stripe can't refund exactly %s", in.Money())
	case !p.Captured || p.Status != api.ChargeStatusSucceeded:
		err = connect.ForPerson("Stripe hasn't collected payment %s, so there is nothing to refund", p.ID)
	case amount > left:
		err = connect.ForPerson("Stripe has only %s left to refund on payment %s", in.Currency.Format(fromStripe(max(left, 0), in.Currency)), p.ID)
	case p.TransferData != nil || p.ApplicationFeeAmount > 0:
		err = connect.ForPerson("payment %s was shared with another account through Stripe Connect, so a person must say who bears the refund", p.ID)
	}
	if err != nil {
		return connect.Plan{}, err
	}
	form := url.Values{
		"charge": {p.ID}, "amount": {strconv.FormatInt(amount, 10)}, "reason": {"requested_by_customer"},
		"metadata[" + keyField + "]": {in.Key}, "metadata[countersign_action]": {string(in.ID)},
	}
	key := connect.IdempotencyKey(in.Key, len(failures))
	return connect.Plan{Requests: []connect.Request{{
		Method: http.MethodPost, URL: c.url + "/v1/refunds", IdempotencyKey: key, Body: form.Encode(),
		Send: func(ctx context.Context) (string, error) { return c.refund(ctx, form, key) },
	}}}, nil
}

func (c *Client) refund(ctx context.Context, form url.Values, key string) (string, error) {
	var made api.Refund
	err := c.call(http.MethodPost, "/v1/refunds", form, &api.Params{Context: ctx, IdempotencyKey: &key}, &made)
	refused, isRefusal := errors.AsType[refusal](err)
	switch {
	case err == nil && made.ID == "":
		return "", connect.Unknown(errors.New("the answer from Stripe names no refund"))
	case err == nil:
		return made.ID, state(&made)
	case errors.Is(err, connect.ErrAccess):
		return "", err
	case !isRefusal:
		return "", connect.Unknown(err)
	case refused.replayed:
		err = fmt.Errorf("%w (it repeats its first answer for a day)", err)
	}
	if refused.status == http.StatusTooManyRequests || refused.code == api.ErrorCodeBalanceInsufficient {
		return "", err
	}
	return "", connect.ForPerson("%w", err)
}

// final says whether a failed refund is not to be tried again: the card has gone, somebody stopped it, or the customer
// has disputed the payment.
func final(r *api.Refund) bool {
	return r.Status == api.RefundStatusCanceled || slices.Contains([]api.RefundFailureReason{
		"lost_or_stolen_card", "expired_or_canceled_card", "charge_for_pending_refund_disputed", "merchant_request",
	}, r.FailureReason)
}

// state is nil once a refund has succeeded, and otherwise says how it stands.
func state(r *api.Refund) error {
	switch r.Status {
	case api.RefundStatusSucceeded:
		return nil
	case api.RefundStatusFailed:
		return fmt.Errorf("refund %s failed at Stripe (%s)", r.ID, cmp.Or(r.FailureReason, "unknown"))
	case api.RefundStatusCanceled:
		return fmt.Errorf("refund %s was cancelled at Stripe", r.ID)
	case api.RefundStatusRequiresAction:
		return connect.Errorf(guard.ErrPending, "refund %s waits for the customer to give Stripe their bank details", r.ID)
	}
	return connect.Errorf(guard.ErrPending, "refund %s is pending at Stripe (%s)", r.ID, cmp.Or(r.PendingReason, "processing"))
}
