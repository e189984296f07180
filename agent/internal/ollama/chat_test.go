package ollama_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"countersign/agent/internal/ollama"
	"countersign/agent/ollamatest"
)

var hello = ollama.Request{Model: "tiny", Messages: []ollama.Message{{Role: ollama.User, Text: "hello"}}}

func connect(t *testing.T, url string, options ...ollama.Option) *ollama.Client {
	t.Helper()
	client, err := ollama.New(url, options...)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func wantError(t *testing.T, err, kind error, hint string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), hint) || strings.ContainsAny(err.Error(), "\x1b\n") {
		t.Errorf("got %q, want %q in one clean line with %q", err, kind, hint)
	}
}

// serveChat starts a server that has the model and answers chat with handler.
func serveChat(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.HandleFunc("/api/tags", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"models":[{"name":"tiny:latest"}]}`)
	})
	mux.HandleFunc("/api/show", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, `{}`) })
	mux.HandleFunc("/api/chat", handler)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

func TestChatJoinsTheStreamAndSendsEveryOption(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny:latest"})
	server.Reply("good day to you")
	request := hello
	request.Schema = json.RawMessage(`{"type":"string","enum":["b","a"]}`)

	reply, err := connect(t, server.URL).Chat(t.Context(), request)
	if err != nil || reply.Text != "good day to you" || reply.ReplyTokens != 4 || reply.PromptTokens == 0 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	body := server.Requests("/api/chat")[0]
	for _, want := range []string{
		`"num_ctx":4096`, `"num_predict":256`, `"temperature":0`, `"truncate":false`, `"shift":false`, `"think":false`,
		`"keep_alive":"1h0m0s"`, `"format":` + string(request.Schema),
	} {
		if !strings.Contains(body, want) {
			t.Errorf("the request lacks %s: %s", want, body)
		}
	}
}

func TestChatExplainsEachFailureAndRecovers(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	client := connect(t, server.URL)
	for _, c := range []struct {
		mode ollamatest.Mode
		kind error
		hint string
	}{
		{ollamatest.Down, ollama.ErrDown, "ollama serve"},
		{ollamatest.CutStream, ollama.ErrCut, "try again"},
		{ollamatest.StreamError, ollama.ErrFailed, "runner has unexpectedly stopped"},
		{ollamatest.MissingModel, ollama.ErrMissing, "console model pull tiny"},
		{ollamatest.Garbage, ollama.ErrGarbage, "is an Ollama server"},
	} {
		server.SetMode(c.mode)
		_, err := client.Chat(t.Context(), hello)
		wantError(t, err, c.kind, c.hint)

		server.SetMode(ollamatest.Healthy)
		if _, err := client.Chat(t.Context(), hello); err != nil {
			t.Errorf("after %q: %v", c.kind, err)
		}
	}
}

func TestChatExplainsOddResponses(t *testing.T) {
	for name, c := range map[string]struct {
		status int
		body   string
		kind   error
	}{
		"cut within a line":     {http.StatusOK, `{"message":{"cont`, ollama.ErrCut},
		"JSON of another shape": {http.StatusOK, `{"message":7}`, ollama.ErrGarbage},
		"503 without a body":    {http.StatusServiceUnavailable, "", ollama.ErrCut},
		"full queue":            {http.StatusServiceUnavailable, `{"error":"busy"}`, ollama.ErrSlow},
		"removed just now":      {http.StatusNotFound, `{"error":"not found"}`, ollama.ErrMissing},
		"control characters":    {http.StatusInternalServerError, `{"error":"a\u001b[2J\nb"}`, ollama.ErrFailed},
	} {
		t.Run(name, func(t *testing.T) {
			url := serveChat(t, func(w http.ResponseWriter, _ *http.Request) {
				w.WriteHeader(c.status)
				_, _ = io.WriteString(w, c.body)
			})
			_, err := connect(t, url).Chat(t.Context(), hello)
			wantError(t, err, c.kind, "; ")
		})
	}
}

func TestChatFollowsNoRedirect(t *testing.T) {
	elsewhere := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	url := serveChat(t, http.RedirectHandler(elsewhere.URL+"/api/chat", http.StatusTemporaryRedirect).ServeHTTP)
	if _, err := connect(t, url).Chat(t.Context(), hello); err == nil || len(elsewhere.Requests("/api/chat")) > 0 {
		t.Errorf("the conversation reached another server; error: %v", err)
	}
}

func TestChatGivesUpOnSilence(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	server.SetMode(ollamatest.Slow)
	_, err := connect(t, server.URL, ollama.WithPatience(50*time.Millisecond)).Chat(t.Context(), hello)
	wantError(t, err, ollama.ErrSlow, "smaller model")
}

func TestChatReturnsTheContextsError(t *testing.T) {
	server := ollamatest.New(t, ollamatest.Model{Name: "tiny"})
	server.SetMode(ollamatest.Slow)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		<-server.Stalled()
		cancel()
	}()
	if _, err := connect(t, server.URL).Chat(ctx, hello); !errors.Is(err, context.Canceled) || err.Error() != ctx.Err().Error() {
		t.Errorf("got %v, want the bare cancellation", err)
	}
}
