package httpd

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"countersign/agent"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/view"
)

var (
	errOtherCustomer = refuse(http.StatusForbidden, "this token is another customer's: leave the customer out, since the token says who it is")
	errNoThread      = refuse(http.StatusNotFound, "this customer has no such thread: leave it out to start a new one")
)

// session is the token's customer's, unless the request names another. Naming one is never how a customer is chosen.
func session(r *http.Request, b *guard.Bearer, given fields) (*guard.Session, error) {
	other := func(name string, id string, ok bool) bool {
		name = strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name))
		return (name == "customer" || name == "customerid") && (!ok || id != "" && store.CustomerID(id).Stored() != b.Token().Customer)
	}
	for name, values := range r.URL.Query() {
		if slices.ContainsFunc(values, func(id string) bool { return other(name, id, true) }) {
			return nil, errOtherCustomer
		}
	}
	for name, values := range given {
		if slices.ContainsFunc(values, func(value json.RawMessage) bool { id, ok := scalar(value); return other(name, id, ok) }) {
			return nil, errOtherCustomer
		}
	}
	return b.Session()
}

func messages(session *guard.Session, thread store.ThreadID, after int64) ([]store.Message, error) {
	found, err := session.Messages(thread, after)
	if errors.Is(err, guard.ErrNotFound) {
		return nil, errNoThread
	}
	return found, err
}

func (s *server) chat(r *http.Request, b *guard.Bearer) (any, error) {
	given, err := readFields(r, `{"message": "Where is my refund?"}`)
	if err != nil {
		return nil, err
	}
	own, err := session(r, b, given)
	message, messageErr := given.text("message")
	thread, threadErr := given.text("thread")
	switch err = cmp.Or(err, messageErr, threadErr); {
	case err != nil:
		return nil, err
	case strings.TrimSpace(message) == "":
		return nil, refuse(http.StatusBadRequest, "the message is empty: give one")
	case utf8.RuneCountInString(message) > guard.MaxMessage:
		return nil, refuse(http.StatusRequestEntityTooLarge, "the message is over the limit of %d characters: shorten it", guard.MaxMessage)
	case thread != "":
		if _, err := messages(own, store.ThreadID(thread), math.MaxInt64); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(r.Context(), turnTime)
	defer cancel()
	chosen, err := s.app.Agent(ctx)
	if err != nil {
		return nil, err
	}
	giveBack, err := b.TakeTurn(s.Caps)
	if err != nil {
		return nil, err
	}
	turn, err := chosen.Chat(ctx, own, store.ThreadID(thread), message, nil)
	if err != nil {
		if ctx.Err() == nil { // hanging up must not make the model's time free
			giveBack()
		}
		return nil, err
	}
	s.metrics.turns.Observe(turn.Took.Seconds())
	for _, action := range turn.Actions {
		s.metrics.admitted(action)
	}
	return turnFor(turn), nil
}

// turnJSON is a turn as its customer sees it: no rule, reviewer or failure of ours is named in it.
type turnJSON struct {
	Thread  store.ThreadID     `json:"thread"`
	Reply   string             `json:"reply"`
	Calls   []view.CallJSON    `json:"calls"`
	Actions []view.RequestJSON `json:"actions"`
	Model   string             `json:"model"`
	Millis  int64              `json:"ms"`
	Notices []string           `json:"notices,omitempty"`
	Intents []store.Intent     `json:"intents"`
	Answer  string             `json:"answer,omitempty"`
	ReadBy  []store.ReaderName `json:"read_by"`
	Asks    *store.Asks        `json:"asks,omitempty"`
}

func turnFor(turn agent.Turn) turnJSON {
	full, reading := view.Turn(turn), turn.Reply.Reading
	out := turnJSON{
		Thread: full.Thread, Reply: full.Reply, Calls: full.Calls, Actions: []view.RequestJSON{}, Model: full.Model,
		Millis: full.Millis, Notices: full.Notices, Intents: append([]store.Intent{}, reading.Intents...),
		Answer: reading.Answer, ReadBy: append([]store.ReaderName{}, reading.ReadBy...), Asks: reading.Asks,
	}
	if strings.HasPrefix(out.Model, "script:") { // the rest is a path on the server
		out.Model = "script"
	}
	for _, a := range turn.Actions {
		out.Actions = append(out.Actions, view.Request(a))
	}
	return out
}

func (s *server) thread(r *http.Request, b *guard.Bearer) (any, error) {
	own, err := session(r, b, nil)
	if err != nil {
		return nil, err
	}
	after, err := strconv.ParseInt(cmp.Or(r.URL.Query().Get("after"), "0"), 10, 64)
	if err != nil || after < 0 {
		return nil, refuse(http.StatusBadRequest, "after must be the number of a message")
	}
	type messageJSON struct {
		N    int64         `json:"n"`
		Role store.Speaker `json:"role"`
		Text string        `json:"text"`
		At   time.Time     `json:"at"`
	}
	out := struct {
		Thread   store.ThreadID `json:"thread"`
		Messages []messageJSON  `json:"messages"`
	}{store.ThreadID(r.PathValue("id")), []messageJSON{}}
	found, err := messages(own, out.Thread, after)
	for _, m := range found {
		out.Messages = append(out.Messages, messageJSON{m.N, m.Role, m.Text, m.At})
	}
	return out, err
}
