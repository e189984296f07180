package shopifytest

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"path"
	"slices"
	"strconv"
	"time"

	"countersign/ui/internal/connect/fake"
)

func (s *Server) mutations(fault fake.Fault) object {
	return object{
		"refundCreate": s.needs("write_orders", func(args object) any { return s.refundCreate(args, fault) }),
		"orderCancel":  s.needs("write_orders", s.orderCancel),
		"orderUpdate":  s.needs("write_orders", s.orderUpdate),
	}
}

func userErrors(err error) []object {
	if err == nil {
		return nil
	}
	return []object{{"message": err.Error()}}
}

var errNoOrder = errors.New("the order does not exist")

// replay is the refund that was made under an idempotency key.
type replay struct {
	input  string
	refund int
	at     time.Time
}

type refundInput struct {
	OrderID, Currency, Note string
	RefundLineItems         []struct {
		LineItemID, RestockType, LocationID string
		Quantity                            int
	}
	Shipping     struct{ FullRefund bool }
	Transactions []struct{ ParentID, Kind, Gateway, Amount string }
}

func (s *Server) refundCreate(args object, fault fake.Fault) any {
	key, _ := args["@key"].(string)
	if key == "" {
		return problem{"BAD_REQUEST", "The @idempotent directive is required."}
	}
	refuse := func(err error) object { return object{"refund": nil, "userErrors": userErrors(err)} }
	input, text := decode[struct{ Input refundInput }](args).Input, string(encode(args))
	o := s.visible(input.OrderID)
	if o == nil {
		return refuse(errNoOrder)
	}
	first, seen := s.replays[key]
	if !seen || s.Now().Sub(first.at) >= fake.KeyLasts {
		made, err := s.newRefund(o, input, map[fake.Fault]string{fake.Pend: "PENDING", fake.Decline: "FAILURE"}[fault])
		if err != nil {
			return refuse(err)
		}
		first = replay{text, len(o.Refunds), s.Now()}
		o.Refunds, s.replays[key] = append(o.Refunds, made), first
		s.touch(o)
	}
	if first.input != text {
		return refuse(errors.New("the idempotency key was used with other parameters"))
	}
	return object{"refund": o.showRefund(o.Refunds[first.refund]), "userErrors": userErrors(nil)}
}

func (s *Server) newRefund(o *Order, input refundInput, status string) (Refund, error) {
	r := Refund{ID: s.NextID(), Note: input.Note, Units: map[string]int{}, Shipping: input.Shipping.FullRefund, At: s.Now()}
	switch {
	case cmp.Or(input.Currency, o.Currency) != o.Presentment:
		return r, errors.New("the currency must be the presentment currency")
	case r.Shipping && (o.Shipping == 0 || slices.ContainsFunc(o.Refunds, func(r Refund) bool { return r.Shipping })):
		return r, errors.New("no shipping is left to refund")
	case o.dispute != nil && o.dispute.status != "WON":
		return r, errors.New("an order with a chargeback can't be refunded")
	}
	for _, item := range input.RefundLineItems {
		id := path.Base(item.LineItemID)
		at := slices.IndexFunc(o.Lines, func(line Line) bool { return gid("LineItem", line.ID) == item.LineItemID })
		if r.Units[id] += item.Quantity; at < 0 || item.Quantity < 1 || r.Units[id] > o.unitsLeft(o.Lines[at]) {
			return r, errors.New("more items than were bought can't be refunded")
		}
		if item.RestockType == "CANCEL" {
			if r.Restocked += item.Quantity; o.shipped() || item.LocationID != location {
				return r, errors.New("only unfulfilled items can be cancelled, and only to a location")
			}
		}
	}
	taken := map[string]int64{}
	for _, t := range input.Transactions {
		payment, found := o.payment(path.Base(t.ParentID))
		whole, _ := strconv.ParseFloat(t.Amount, 64)
		amount := int64(math.Round(whole * 100))
		if !found || t.Kind != "REFUND" || t.Gateway != payment.Gateway {
			return r, errors.New("a transaction must refund one of the order's payments, through its gateway")
		}
		if taken[payment.ID] += amount; amount <= 0 || taken[payment.ID] > o.left(payment) {
			return r, errors.New("the amount is more than is left on the payment")
		}
		r.Transactions = append(r.Transactions, Transaction{s.NextID(), payment.ID, cmp.Or(status, "SUCCESS"), amount})
	}
	return r, nil
}

// job is a cancellation under way.
type job struct {
	order  *Order
	refund bool
	polls  int
	done   bool
	err    error
}

func (s *Server) orderCancel(args object) any {
	input := decode[struct {
		OrderID      string
		RefundMethod struct{ OriginalPaymentMethodsRefund bool }
	}](args)
	o := s.visible(input.OrderID)
	if err := cancellable(o); err != nil {
		return object{"jobResult": nil, "orderCancelUserErrors": userErrors(err)}
	}
	id := gid("OrderCancelJobResult", s.NextID())
	s.jobs[id] = &job{order: o, refund: input.RefundMethod.OriginalPaymentMethodsRefund, polls: s.CancelPolls}
	return object{"jobResult": s.poll(id), "orderCancelUserErrors": userErrors(nil)}
}

func cancellable(o *Order) error {
	switch {
	case o == nil:
		return errNoOrder
	case !o.Cancelled.IsZero():
		return errors.New("the order has already been cancelled")
	case o.shipped():
		return errors.New("the order has fulfillments that can't be cancelled")
	}
	return nil
}

func (s *Server) poll(id string) any {
	j := s.jobs[id]
	if j == nil {
		return nil
	}
	if j.polls--; j.polls < 0 && !j.done {
		if j.done, j.err = true, cancellable(j.order); j.err == nil {
			s.cancel(j.order, j.refund)
		}
	}
	status := "STARTED"
	if j.err != nil {
		status = "FAILED"
	} else if j.done {
		status = "SUCCEEDED"
	}
	return object{"id": id, "done": j.done, "status": status, "errors": userErrors(j.err)}
}

// cancel takes every unit off the order with a refund, which has money only if that was asked for.
func (s *Server) cancel(o *Order, withMoney bool) {
	r := Refund{ID: s.NextID(), Units: map[string]int{}, At: s.Now()}
	for _, line := range o.Lines {
		r.Units[line.ID] = o.unitsLeft(line)
	}
	for _, payment := range o.Payments {
		if left := o.left(payment); withMoney && left > 0 {
			r.Transactions = append(r.Transactions, Transaction{s.NextID(), payment.ID, "SUCCESS", left})
		}
	}
	o.Refunds, o.Cancelled = append(o.Refunds, r), s.Now()
	s.touch(o)
}

func (s *Server) orderUpdate(args object) any {
	input := decode[struct {
		Input struct {
			ID              string
			ShippingAddress map[string]string
		}
	}](args).Input
	o := s.visible(input.ID)
	if o == nil {
		return object{"order": nil, "userErrors": userErrors(errNoOrder)}
	}
	o.Address = maps.Clone(o.Address)
	maps.Copy(o.Address, input.ShippingAddress) // a field that isn't sent keeps its value
	o.Address["countryCodeV2"] = cmp.Or(input.ShippingAddress["countryCode"], o.Address["countryCodeV2"])
	s.touch(o)
	return object{"order": o.show(), "userErrors": userErrors(nil)}
}
