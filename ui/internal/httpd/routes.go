package httpd

import (
	"cmp"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/mcpd"
)

// holder is whose token a route takes.
type holder int

const (
	anyone holder = iota
	customers
	agents
	either
)

// route answers with a value to send as JSON, or with a handler that sends its own.
type route struct {
	pattern string
	token   holder
	answer  func(*http.Request, *guard.Bearer) (any, error)
}

func (s *server) table() []route {
	return []route{
		{"GET /healthz", anyone, s.health},
		{"POST /v1/chat", customers, s.chat},
		{"GET /v1/threads/{id}", customers, s.thread},
		{"POST /v1/actions", agents, s.propose},
		{"GET /v1/actions", agents, s.actions},
		{"GET /v1/actions/{id}", agents, s.await},
		{"POST /v1/actions/{id}/answer", agents, s.answer},
		{"POST /v1/actions/{id}/settle", agents, s.settle},
		{"GET /v1/orders/{id}", agents, s.order},
		{"POST /mcp", either, s.serveMCP},
		{"GET /metrics", agents, func(*http.Request, *guard.Bearer) (any, error) { return s.metrics.handler, nil }},
	}
}

func (s *server) routes() http.Handler {
	mux, methods := http.NewServeMux(), map[string][]string{}
	for _, rt := range s.table() {
		mux.Handle(rt.pattern, s.handle(rt))
		method, path, _ := strings.Cut(rt.pattern, " ")
		methods[path] = append(methods[path], method)
	}
	for path, taken := range methods {
		allow := strings.Join(taken, ", ")
		mux.Handle(path, s.refuse(&refusal{http.StatusMethodNotAllowed, "this route takes only " + allow, [2]string{"Allow", allow}}))
	}
	mux.Handle("/", s.refuse(refuse(http.StatusNotFound, "there is no such route: decisions are made in the console")))
	return mux
}

// refuse tells only someone with a token which routes there are.
func (s *server) refuse(why error) http.Handler {
	return s.handle(route{"other", anyone, func(r *http.Request, _ *guard.Bearer) (any, error) {
		_, err := s.bearer(r, anyone)
		return nil, cmp.Or(err, why)
	}})
}

func (s *server) bearer(r *http.Request, want holder) (*guard.Bearer, error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return nil, guard.ErrBadToken
	}
	b, err := s.app.Gate.Bearer(strings.TrimSpace(token))
	if err == nil && (want == customers && b.Token().Customer == "" || want == agents && b.Token().Agent == "") {
		err = guard.ErrWrongToken
	}
	return b, err
}

// handle logs the route's pattern and the token's id, and nothing that the caller wrote.
func (s *server) handle(rt route) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start := time.Now()
		r.Body = http.MaxBytesReader(w, r.Body, mcpd.MaxMessage)
		var bearer *guard.Bearer
		var answer any
		var err error
		if rt.token != anyone {
			bearer, err = s.bearer(r, rt.token)
		}
		if err == nil {
			answer, err = rt.answer(r, bearer)
		}
		status := send(w, r, answer, err)
		s.metrics.requests.WithLabelValues(rt.pattern, strconv.Itoa(status)).Inc()
		level, attrs := slog.LevelInfo, []slog.Attr{
			slog.String("route", rt.pattern), slog.Int("status", status), slog.Int64("ms", time.Since(start).Milliseconds()),
		}
		if bearer != nil {
			attrs = append(attrs, slog.String("token", string(bearer.Token().ID)))
		}
		if status >= http.StatusInternalServerError && err != nil && r.Context().Err() == nil {
			level, attrs = slog.LevelError, append(attrs, slog.String("cause", guard.Redact(err.Error())))
		}
		s.Log.LogAttrs(r.Context(), level, "request", attrs...)
	}
}

func send(w http.ResponseWriter, r *http.Request, answer any, err error) (status int) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	if own, ok := answer.(http.Handler); ok {
		noted := &statusNoter{w, http.StatusOK}
		own.ServeHTTP(noted, r)
		return noted.status
	}
	if status = http.StatusOK; err != nil {
		no := refusalOf(err)
		if status, answer = no.status, map[string]string{"error": guard.Redact(no.why)}; no.header[0] != "" {
			header.Set(no.header[0], no.header[1])
		}
	}
	data, _ := store.JSON(answer) // our own shapes always encode
	header.Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(data, '\n')) // the client may be gone
	return status
}

// statusNoter keeps the status of an answer that a handler sends itself.
type statusNoter struct {
	http.ResponseWriter
	status int
}

func (w *statusNoter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

func (w *statusNoter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (s *server) health(*http.Request, *guard.Bearer) (any, error) {
	_, err := s.app.Gate.Overview("")
	return map[string]bool{"ok": true}, err
}
