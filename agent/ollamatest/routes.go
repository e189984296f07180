package ollamatest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/types/model"
)

// request holds the fields that the fake reads, whatever the route.
type request struct {
	Model  string    `json:"model"`
	Format *schema   `json:"format"`
	Tools  api.Tools `json:"tools"`

	Messages []Message `json:"messages"`
	Logprobs bool      `json:"logprobs"`
	Input    []string  `json:"input"`
}

type failure struct {
	Error string `json:"error"`
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var req request
	_ = json.Unmarshal(body, &req) // some routes have no body

	s.mu.Lock()
	s.requests[r.URL.Path] = append(s.requests[r.URL.Path], string(body))
	close(s.arrived)
	s.arrived = make(chan struct{})
	mode, models := s.mode, slices.Clone(s.models)
	s.mu.Unlock()

	switch mode {
	case Down:
		panic(http.ErrAbortHandler)
	case MissingModel:
		models = nil
	}
	named := model.ParseName(req.Model)
	found := slices.IndexFunc(models, func(m Model) bool { return model.ParseName(m.Name).EqualFold(named) })

	switch path := r.URL.Path; {
	case path == "/api/version" && mode == OldServer:
		send(w, map[string]string{"version": "0.12.3"})
	case path == "/api/version":
		send(w, map[string]string{"version": "0.24.0"})
	case path == "/api/tags":
		send(w, tags(models))
	case path == "/api/pull" && mode == MissingModel:
		send(w, failure{"pull model manifest: file does not exist"})
	case path == "/api/pull":
		s.pull(w, r, mode, req.Model, found >= 0)
	case path == "/api/show" && found >= 0:
		send(w, show(models[found]))
	case path == "/api/chat" && found >= 0 && req.Tools != nil && !models[found].Tools:
		w.WriteHeader(http.StatusBadRequest)
		send(w, failure{req.Model + " does not support tools"})
	case path == "/api/chat" && req.Tools != nil && req.Logprobs:
		w.WriteHeader(http.StatusBadRequest)
		send(w, failure{"logprobs is not supported with tools + stream"})
	case path == "/api/chat" && found >= 0 && models[found].Thinks:
		send(w, api.ChatResponse{Message: api.Message{Role: "assistant", Thinking: "Okay, so"}})
		send(w, api.ChatResponse{Done: true, DoneReason: "length"})
	case path == "/api/chat" && found >= 0:
		s.chat(w, r, mode, req, len(body))
	case path == "/api/embed" && found >= 0:
		s.embed(w, r, mode, req.Input)
	default:
		w.WriteHeader(http.StatusNotFound)
		send(w, failure{"model '" + req.Model + "' not found"})
	}
}

func tags(models []Model) api.ListResponse {
	var list api.ListResponse
	for _, m := range models {
		list.Models = append(list.Models, api.ListModelResponse{
			Name: m.Name, Model: m.Name, Size: m.Size, RemoteHost: m.RemoteHost, Digest: fmt.Sprintf("%x", "fake "+m.Name),
		})
	}
	return list
}

func show(m Model) api.ShowResponse {
	if m.Embedding {
		return api.ShowResponse{Capabilities: []model.Capability{model.CapabilityEmbedding}}
	}
	shown := api.ShowResponse{Capabilities: []model.Capability{model.CapabilityCompletion}}
	if m.Tools {
		shown.Capabilities = append(shown.Capabilities, model.CapabilityTools)
	}
	if m.Thinks || m.CanThink {
		shown.Capabilities = append(shown.Capabilities, model.CapabilityThinking)
	}
	if m.Thinks {
		shown.Thinking = &model.Thinking{Values: []any{"low", "high"}, Default: "low"}
	}
	return shown
}

func (s *Server) pull(w http.ResponseWriter, r *http.Request, mode Mode, name string, installed bool) {
	manifest := api.ProgressResponse{Status: "pulling manifest"}
	if s.fail(w, r, mode, manifest) {
		return
	}
	const size = 1_000_000_000
	if !installed {
		s.mu.Lock()
		s.models = append(s.models, Model{Name: name, Size: size, Embedding: strings.Contains(name, "minilm")})
		s.mu.Unlock()
	}
	send(w, manifest)
	send(w, api.ProgressResponse{Status: "pulling weights", Total: size, Completed: size / 2})
	send(w, api.ProgressResponse{Status: "pulling weights", Total: size, Completed: size})
	send(w, api.ProgressResponse{Status: "success"})
}

// fail spoils a stream that would begin with first, if the mode calls for it, and reports whether it did.
func (s *Server) fail(w http.ResponseWriter, r *http.Request, mode Mode, first any) bool {
	switch mode {
	case Slow:
		select {
		case s.stalled <- struct{}{}:
		default:
		}
		select {
		case <-r.Context().Done():
		case <-s.closing:
		}
	case CutStream:
		send(w, first)
	case StreamError:
		send(w, first)
		send(w, failure{"model runner has unexpectedly stopped"})
	case Garbage:
		_, _ = io.WriteString(w, "<html>\x1b[2Jnot a model</html>\n")
	default:
		return false
	}
	return true
}

// send writes one line of JSON. A client that has hung up is no fault of the fake's.
func send(w http.ResponseWriter, value any) {
	_ = json.NewEncoder(w).Encode(value)
	_ = http.NewResponseController(w).Flush()
}
