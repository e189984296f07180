// Package ollamatest is a fake Ollama server for tests, which can be made to fail in the ways that a real one does.
package ollamatest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Mode is how the server behaves.
type Mode int

// Down and MissingModel affect every route. The other failures affect only chat, embed and pull, as when a model misbehaves
// in a sound server.
const (
	Healthy      Mode = iota
	Down              // hangs up without answering
	Slow              // says nothing until the request is cancelled
	CutStream         // ends the stream cleanly before its last chunk
	StreamError       // reports an error inside an HTTP 200
	MissingModel      // has no models
	Garbage           // answers with something that is not JSON
	OldServer         // is a version that reports no probabilities
)

// Model is an installed model.
type Model struct {
	Name       string
	Size       int64
	RemoteHost string // set for a cloud model
	Embedding  bool
	Tools      bool // it has the tools capability
	// Thinks says that it reasons whatever it is asked, and that the server says so. CanThink is only the capability.
	Thinks, CanThink bool
}

// Server is a running fake. Its methods may be called while it serves.
type Server struct {
	// URL is the value for OLLAMA_HOST.
	URL string

	closing chan struct{}
	stalled chan struct{}

	mu       sync.Mutex
	mode     Mode
	models   []Model
	answers  []Answer
	answerer func([]Message) Answer
	arrived  chan struct{} // closed and replaced at each request
	requests map[string][]string
}

// New starts a healthy server with these models, and stops it when the test ends.
func New(t testing.TB, models ...Model) *Server {
	t.Helper()
	s := &Server{
		closing:  make(chan struct{}),
		stalled:  make(chan struct{}, 1),
		arrived:  make(chan struct{}),
		models:   slices.Clone(models),
		requests: map[string][]string{},
	}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		close(s.closing)
		server.Close()
	})
	s.URL = server.URL
	return s
}

// SetMode changes how later requests are answered.
func (s *Server) SetMode(mode Mode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mode = mode
}

// Reply sets the text of the next chat replies, in order; the last one repeats. With none set, the model agrees with
// its caller: it gives the first value that the request's schema allows, or "ok" if there is no schema.
func (s *Server) Reply(texts ...string) {
	answers := make([]Answer, len(texts))
	for i, text := range texts {
		answers[i].Text = text
	}
	s.Play(answers...)
}

// Play is [Server.Reply] for answers that are more than a text.
func (s *Server) Play(answers ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answers, s.answerer = slices.Clone(answers), nil
}

// Message is one message of a chat request.
type Message struct {
	Role string `json:"role"`
	Text string `json:"content"`
}

// AnswerWith makes each later chat reply from its prompt.
func (s *Server) AnswerWith(answerer func(prompt []Message) Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answerer = answerer
}

// Await returns the bodies received on a path as soon as there are n of them, or when ctx ends.
func (s *Server) Await(ctx context.Context, path string, n int) []string {
	for {
		s.mu.Lock()
		bodies, arrived := slices.Clone(s.requests[path]), s.arrived
		s.mu.Unlock()
		if len(bodies) >= n {
			return bodies
		}
		select {
		case <-arrived:
		case <-ctx.Done():
			return bodies
		}
	}
}

// Requests returns the bodies received so far on a path such as "/api/chat".
func (s *Server) Requests(path string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests[path])
}

// Stalled receives when a request starts to wait in [Slow] mode, so that a test knows when to cancel it.
func (s *Server) Stalled() <-chan struct{} { return s.stalled }
