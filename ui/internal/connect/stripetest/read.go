package stripetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// object is one of Stripe's, as JSON.
type object map[string]any

func encode(o object) []byte {
	data, _ := json.Marshal(o) // it holds only strings, numbers and more objects
	return data
}

func refusal(status int, code, message string) (int, object) {
	return status, object{"error": object{"type": "invalid_request_error", "code": code, "message": message}}
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/refunds", s.postRefund)
	for pattern, read := range map[string]func(*http.Request) (int, object){
		"/v1/charges": s.listCharges, "/v1/charges/{id}": s.getCharge, "/v1/refunds": s.listRefunds,
		"/v1/disputes": s.listDisputes, "/v1/events": s.listEvents, "/v1/balance_transactions/{id}": s.getCapture,
		"/v1/customers": func(*http.Request) (int, object) { return http.StatusOK, object{"object": "list", "data": []object{}} },
	} {
		mux.HandleFunc("GET "+pattern, func(w http.ResponseWriter, r *http.Request) {
			s.Lock()
			defer s.Unlock()
			status, answer := read(r)
			w.WriteHeader(status)
			_, _ = w.Write(encode(answer))
		})
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status, answer := s.authorize(r); answer != nil {
			w.WriteHeader(status)
			_, _ = w.Write(encode(answer)) //nolint:gosec // JSON, for tests on loopback
			return
		}
		mux.ServeHTTP(w, r)
	})
}

// authorize quotes the key, in full where Stripe would show a part, so that a test can see whether it leaks.
func (s *Server) authorize(r *http.Request) (int, object) {
	s.Lock()
	defer s.Unlock()
	resource, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/v1/"), "/")
	switch key := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); {
	case key != Key:
		return refusal(http.StatusUnauthorized, "", "Invalid API Key provided: "+key)
	case slices.Contains(s.denied, r.Method+" "+resource):
		return refusal(http.StatusForbidden, "", fmt.Sprintf("The key '%s' may not use this endpoint.", key))
	}
	return 0, nil
}

// page lists the items that are wanted, the newest first.
func page[T any](query url.Values, items []T, id func(T) string, wanted func(T) bool, show func(T) object) (int, object) {
	limit, _ := strconv.Atoi(cmp.Or(query.Get("limit"), "10"))
	if limit < 1 || limit > 100 {
		return refusal(http.StatusBadRequest, "parameter_invalid_integer", "The limit is from 1 to 100.")
	}
	if after := query.Get("starting_after"); after != "" {
		at := slices.IndexFunc(items, func(item T) bool { return id(item) == after })
		if at < 0 {
			return refusal(http.StatusBadRequest, "resource_missing", "No such object: "+after)
		}
		items = items[:at]
	}
	data, more := []object{}, false
	for _, item := range slices.Backward(items) {
		if !wanted(item) {
			continue
		}
		if more = len(data) == limit; more {
			break
		}
		data = append(data, show(item))
	}
	return http.StatusOK, object{"object": "list", "data": data, "has_more": more}
}

func matches(query url.Values, field, value string) bool {
	return !query.Has(field) || query.Get(field) == value
}

func (s *Server) listCharges(r *http.Request) (int, object) {
	q := r.URL.Query()
	return page(q, s.charges, func(c *Charge) string { return c.ID },
		func(c *Charge) bool {
			return matches(q, "payment_intent", c.PaymentIntent) && matches(q, "customer", c.Customer)
		},
		func(c *Charge) object { return s.showCharge(c, q["expand[]"], "data.") })
}

func (s *Server) getCharge(r *http.Request) (int, object) {
	c := s.charge(r.PathValue("id"))
	if c == nil {
		return refusal(http.StatusNotFound, "resource_missing", "No such charge: "+r.PathValue("id"))
	}
	return http.StatusOK, s.showCharge(c, r.URL.Query()["expand[]"], "")
}

// getCapture gives the balance transaction of a charge, which is captured as soon as it is made.
func (s *Server) getCapture(r *http.Request) (int, object) {
	c := s.mustCharge(strings.TrimPrefix(r.PathValue("id"), "txn_"))
	return http.StatusOK, object{"id": r.PathValue("id"), "object": "balance_transaction", "created": c.Created.Unix()}
}

func (s *Server) showCharge(c *Charge, expand []string, prefix string) object {
	o := object{
		"id": c.ID, "object": "charge", "created": c.Created.Unix(), "currency": c.Currency, "status": c.Status,
		"amount": c.Amount, "amount_captured": c.captured(), "amount_refunded": s.refunded(c.ID), "captured": c.captured() > 0,
		"refunded": s.refunded(c.ID) == c.Amount, "disputed": s.disputeOf(c.ID) != nil, "description": c.Description,
		"balance_transaction":    "txn_" + c.ID,
		"outcome":                object{"risk_level": cmp.Or(c.Risk, "normal")},
		"payment_method_details": object{"type": "card", "card": object{"brand": "visa", "last4": "4242"}},
	}
	switch {
	case c.Customer == "":
		o["billing_details"] = object{"email": c.Email, "name": c.Name}
	case slices.Contains(expand, prefix+"customer"):
		o["customer"] = object{"id": c.Customer, "object": "customer", "email": c.Email, "name": c.Name}
	default:
		o["customer"] = c.Customer
	}
	if slices.Contains(expand, prefix+"refunds") {
		_, o["refunds"] = s.refundsPage(url.Values{"charge": {c.ID}})
	}
	if c.PaymentIntent != "" {
		o["payment_intent"] = c.PaymentIntent
	}
	if c.Destination != "" {
		o["transfer_data"] = object{"destination": c.Destination}
	}
	return o
}

func (s *Server) listRefunds(r *http.Request) (int, object) { return s.refundsPage(r.URL.Query()) }

func (s *Server) refundsPage(q url.Values) (int, object) {
	return page(q, s.refunds, func(r *Refund) string { return r.ID }, func(r *Refund) bool { return matches(q, "charge", r.Charge) }, s.showRefund)
}

func (s *Server) showRefund(r *Refund) object {
	o := object{
		"id": r.ID, "object": "refund", "charge": r.Charge, "amount": r.Amount, "currency": s.charge(r.Charge).Currency,
		"status": r.Status, "metadata": r.Metadata, "created": r.Created.Unix(),
	}
	if r.Status == "failed" {
		o["failure_reason"] = cmp.Or(r.FailureReason, "declined")
	}
	return o
}

func (s *Server) listDisputes(r *http.Request) (int, object) {
	q := r.URL.Query()
	return page(q, s.disputes, func(d *dispute) string { return d.id }, func(d *dispute) bool { return matches(q, "charge", d.charge) },
		func(d *dispute) object {
			return object{
				"id": d.id, "object": "dispute", "charge": d.charge, "amount": d.amount, "currency": s.charge(d.charge).Currency,
				"status": d.status, "created": d.created.Unix(),
			}
		})
}

func (s *Server) listEvents(r *http.Request) (int, object) {
	q := r.URL.Query()
	if len(q["types[]"]) > 20 {
		return refusal(http.StatusBadRequest, "", "There may be at most 20 types.")
	}
	from, _ := strconv.ParseInt(q.Get("created[gte]"), 10, 64)
	from = max(from, s.Now().Add(-30*24*time.Hour).Unix())
	return page(q, s.events, func(e event) string { return e.id },
		func(e event) bool {
			return e.created.Unix() >= from && (!q.Has("types[]") || slices.Contains(q["types[]"], e.kind))
		},
		func(e event) object {
			return object{"id": e.id, "object": "event", "type": e.kind, "created": e.created.Unix(), "data": e.data}
		})
}
