package httpd

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/getkin/kin-openapi/routers/legacy"

	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/app"
)

const lead store.Name = "lee"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// door is a server on the demo shop. Every answer that it gives is held against the OpenAPI file.
type door struct {
	*app.App
	t       *testing.T
	url     string
	spec    routers.Router
	elapsed atomic.Int64
	// stop ends the server, and returns its log.
	stop func() string
}

// spec is the OpenAPI file, in which an object may have no field that it doesn't list.
func spec() *openapi3.T {
	doc := must(openapi3.NewLoader().LoadFromFile("../../../docs/openapi.yaml"))
	for _, schema := range doc.Components.Schemas {
		if schema.Value.AdditionalProperties.Schema == nil {
			schema.Value.AdditionalProperties.Has = new(false)
		}
	}
	return doc
}

func open(t *testing.T) *door {
	t.Parallel()
	d := &door{t: t, spec: must(legacy.NewRouter(spec()))}
	morning := time.Now().UTC().Truncate(24 * time.Hour).Add(9 * time.Hour)
	clock := func() time.Time { return morning.Add(time.Duration(d.elapsed.Load())) }
	d.App = must(app.Init(app.Options{Data: t.TempDir(), Reviewer: lead, Model: "builtin", Clock: clock}, true, false))
	d.start(guard.Caps{Token: 20, Day: 500})
	return d
}

func (d *door) start(caps guard.Caps) {
	l := must(net.Listen("tcp", "127.0.0.1:0"))
	ctx, cancel := context.WithCancel(d.t.Context())
	var log strings.Builder
	done := make(chan error)
	go func() {
		done <- Serve(ctx, must(app.Open(d.Options)), l, Options{Log: slog.New(slog.NewTextHandler(&log, nil)), Caps: caps})
	}()
	d.url, d.stop = "http://"+l.Addr().String(), sync.OnceValue(func() string { cancel(); return must("", <-done) + log.String() })
	stop := d.stop
	d.t.Cleanup(func() { stop() })
}

func (d *door) token(customer store.CustomerID, agent store.Name) string {
	signed, _, err := d.Gate.IssueToken(lead, customer, agent, 48*time.Hour)
	return must(signed, err)
}

type answer struct {
	ID, Thread, Question string
	Actions              []struct{ ID store.ActionID }
	header               http.Header
	text                 string
}

// call makes a request such as "GET /healthz", whose answer must have this status and these texts.
func (d *door) call(token, route, body string, status int, texts ...string) (got answer) {
	d.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request := must(http.NewRequestWithContext(d.t.Context(), method, d.url+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	request.Close = true
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	data := must(io.ReadAll(response.Body))
	_, got.header, got.text = json.Unmarshal(data, &got), response.Header, string(data)
	if response.StatusCode != status || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(got.text, text) }) {
		d.t.Errorf("%s %.80s gave %d %s, want %d with %q", route, body, response.StatusCode, data, status, texts)
	}
	found, params, err := d.spec.FindRoute(request)
	if err != nil && status < 400 {
		d.t.Errorf("%s is not in the OpenAPI file", route)
	} else if err == nil {
		options := &openapi3filter.Options{IncludeResponseStatus: true, AuthenticationFunc: openapi3filter.NoopAuthenticationFunc}
		request.Body = io.NopCloser(strings.NewReader(body))
		asked := &openapi3filter.RequestValidationInput{Request: request, PathParams: params, Route: found, Options: options}
		if status == http.StatusOK {
			err = openapi3filter.ValidateRequest(d.t.Context(), asked)
		}
		answered := &openapi3filter.ResponseValidationInput{RequestValidationInput: asked, Status: response.StatusCode, Header: got.header, Options: options}
		if err = cmp.Or(err, openapi3filter.ValidateResponse(d.t.Context(), answered.SetBodyBytes(data))); err != nil {
			d.t.Errorf("%s differs from the OpenAPI file: %v", route, err)
		}
	}
	return got
}

func (d *door) decide(decision guard.Decision) { must(d.Gate.Decide(lead, decision)) }

func (d *door) lacks(text string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			d.t.Errorf("%q is in %s", part, text)
		}
	}
}
