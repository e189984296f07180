package stripetest

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"countersign/ui/internal/connect/fake"
)

// replay is the first answer under an idempotency key, whatever it was.
type replay struct {
	form   string
	status int
	body   []byte
	at     time.Time
}

func (s *Server) postRefund(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
	_ = r.ParseForm() // what can't be read is missing, and refused as such
	form, key := r.PostForm, r.Header.Get("Idempotency-Key")
	s.Write(w, func(fault fake.Fault) (int, []byte) {
		first, seen := s.replays[key]
		switch {
		case !seen || key == "" || s.Now().Sub(first.at) >= fake.KeyLasts:
			status, answer := s.createRefund(form, fault)
			first = replay{form.Encode(), status, encode(answer), s.Now()}
			s.replays[key] = first
		case first.form != form.Encode():
			return http.StatusBadRequest, encode(object{"error": object{"type": "idempotency_error", "message": "The key had other parameters."}})
		default:
			w.Header().Set("Idempotent-Replayed", "true")
		}
		return first.status, first.body
	})
}

func (s *Server) createRefund(form url.Values, fault fake.Fault) (int, object) {
	broken := object{"error": object{"type": "api_error", "message": "Something went wrong."}}
	c := s.charge(form.Get("charge"))
	if c == nil {
		return refusal(http.StatusNotFound, "resource_missing", "No such charge: "+form.Get("charge"))
	}
	amount := s.left(c)
	if form.Has("amount") {
		amount, _ = strconv.ParseInt(form.Get("amount"), 10, 64)
	}
	switch d := s.disputeOf(c.ID); {
	case fault == fake.ErrorBefore:
		return http.StatusInternalServerError, broken
	case d != nil && d.status != "won" && !strings.HasPrefix(d.status, "warning_"):
		return refusal(http.StatusBadRequest, "charge_disputed", "The charge has been charged back.")
	case s.left(c) == 0:
		return refusal(http.StatusBadRequest, "charge_already_refunded", "The charge has already been refunded.")
	case amount <= 0:
		return refusal(http.StatusBadRequest, "parameter_invalid_integer", "The amount must be a positive integer.")
	case amount > s.left(c):
		return refusal(http.StatusBadRequest, "amount_too_large", "The amount is more than is left on the charge.")
	}
	metadata := map[string]string{}
	for field := range form {
		if name, ok := strings.CutPrefix(field, "metadata["); ok {
			metadata[strings.TrimSuffix(name, "]")] = form.Get(field)
		}
	}
	made := s.refund(c.ID, amount, "succeeded", metadata)
	switch fault {
	case fake.Pend:
		made.Status = "pending"
	case fake.Decline:
		made.Status = "failed"
	case fake.ErrorAfter:
		return http.StatusInternalServerError, broken
	}
	return http.StatusOK, s.showRefund(made)
}
