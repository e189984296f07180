package httpd

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

func (s *server) propose(r *http.Request, b *guard.Bearer) (any, error) {
	data, err := body(r, guard.MaxProposal)
	if err != nil {
		return nil, err
	}
	var proposal guard.Proposal
	if err := proposal.UnmarshalJSON(data); err != nil {
		return nil, refuse(http.StatusBadRequest, "%v", err)
	}
	ctx, cancel := context.WithTimeout(r.Context(), turnTime)
	defer cancel()
	result, err := b.Propose(ctx, proposal)
	if err == nil && !result.Repeat {
		s.metrics.admitted(result.Action)
	}
	return followed(b, result.Action, err)
}

func (s *server) actions(r *http.Request, b *guard.Bearer) (any, error) {
	query := r.URL.Query()
	limit, err := strconv.Atoi(cmp.Or(query.Get("limit"), "0"))
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "limit must be a whole number, such as 50")
	}
	page, next, err := b.Actions(guard.ActionQuery{
		Status: store.Status(query.Get("status")), Customer: store.CustomerID(query.Get("customer")),
		Before: store.ActionID(query.Get("before")), Limit: limit,
	})
	return view.Actions(page, next), err
}

func (s *server) order(r *http.Request, b *guard.Bearer) (any, error) {
	order, err := b.Order(store.InvoiceID(r.PathValue("id")))
	return view.Invoice(order), err
}

func (s *server) serveMCP(_ *http.Request, b *guard.Bearer) (any, error) {
	if token := b.Token(); token.Customer != "" && !token.Orders {
		return nil, refuse(http.StatusForbidden, "this customer's token can only chat: ask a lead for a new one from `console token`")
	}
	return s.mcp.Handler(b), nil
}

func (s *server) await(r *http.Request, b *guard.Bearer) (any, error) {
	text := cmp.Or(r.URL.Query().Get("wait"), "0")
	wait, err := time.ParseDuration(text)
	if err != nil {
		wait, err = time.ParseDuration(text + "s")
	}
	if err != nil || wait < 0 {
		return nil, refuse(http.StatusBadRequest, "wait must be a length of time, such as 30s")
	}
	ctx, cancel := context.WithTimeout(r.Context(), min(wait, maxWait))
	defer cancel()
	defer context.AfterFunc(s.stopping, cancel)()
	action, _, err := b.Await(ctx, store.ActionID(r.PathValue("id")))
	return followed(b, action, err)
}

func followed(b *guard.Bearer, a store.Action, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return view.Followed(b.Follow(a)), nil
}

func (s *server) answer(r *http.Request, b *guard.Bearer) (any, error) {
	return act(r, b, "text", b.Answer)
}
func (s *server) settle(r *http.Request, b *guard.Bearer) (any, error) {
	return act(r, b, "ref", b.Settle)
}

func act(r *http.Request, b *guard.Bearer, field string, do func(store.ActionID, string) (store.Action, error)) (any, error) {
	given, err := readFields(r, fmt.Sprintf(`{%q: "..."}`, field))
	if err != nil {
		return nil, err
	}
	text, err := given.text(field)
	if err != nil {
		return nil, err
	}
	action, err := do(store.ActionID(r.PathValue("id")), text)
	return followed(b, action, err)
}
