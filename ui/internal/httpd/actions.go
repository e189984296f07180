package httpd

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

// actionJSON is an action as its agent sees it.
type actionJSON struct {
	view.ActionJSON
	// Question is a reviewer's, while it is unanswered.
	Question string `json:"question,omitempty"`
}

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
		s.metrics.verdicts.WithLabelValues(string(result.Action.Status)).Inc()
	}
	return view.Action(result.Action), err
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
	action, question, err := b.Await(ctx, store.ActionID(r.PathValue("id")))
	return actionJSON{view.Action(action), question}, err
}

func (s *server) answer(r *http.Request, b *guard.Bearer) (any, error) {
	return act(r, "text", b.Answer)
}
func (s *server) settle(r *http.Request, b *guard.Bearer) (any, error) {
	return act(r, "ref", b.Settle)
}

func act(r *http.Request, field string, do func(store.ActionID, string) (store.Action, error)) (any, error) {
	given, err := readFields(r, fmt.Sprintf(`{%q: "..."}`, field))
	if err != nil {
		return nil, err
	}
	text, err := given.text(field)
	if err != nil {
		return nil, err
	}
	action, err := do(store.ActionID(r.PathValue("id")), text)
	return view.Action(action), err
}
