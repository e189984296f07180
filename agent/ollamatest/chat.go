package ollamatest

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
)

// Answer is what the model does with one chat request.
type Answer struct {
	// Text is streamed a word at a time, unless Pieces gives the chunks.
	Text   string
	Pieces []string
	Calls  []Call
	// Odds are the probabilities of the tokens that could have stood in each chunk's place. With none, it is certain.
	Odds map[string]float64
	// Unfinished ends it at the token limit, and Dies with an error in place of its last chunk.
	Unfinished, Dies bool
}

// Call is a native tool call. Args is a JSON object, or empty for none.
type Call struct{ Name, Args string }

func (s *Server) chat(w http.ResponseWriter, r *http.Request, mode Mode, req request, size int) {
	if s.fail(w, r, mode, api.ChatResponse{Message: api.Message{Role: "assistant", Content: "["}}) {
		return
	}
	answer := s.nextAnswer(req)
	if answer.Pieces == nil {
		answer.Pieces = strings.SplitAfter(answer.Text, " ")
	}
	for _, piece := range answer.Pieces {
		chunk := api.ChatResponse{Model: req.Model, Message: api.Message{Role: "assistant", Content: piece}}
		if req.Logprobs && mode != OldServer {
			chunk.Logprobs = answer.logprobs(piece)
		}
		send(w, chunk)
	}
	if answer.Dies {
		send(w, failure{"model runner has unexpectedly stopped"})
		return
	}
	const bytesPerToken = 4
	last := api.ChatResponse{
		Model: req.Model, Done: true, DoneReason: "stop",
		Metrics: api.Metrics{PromptEvalCount: size / bytesPerToken, EvalCount: len(answer.Pieces)},
	}
	if answer.Unfinished {
		last.DoneReason = "length"
	}
	for _, call := range answer.Calls {
		function := api.ToolCallFunction{Name: call.Name}
		if err := json.Unmarshal([]byte(cmp.Or(call.Args, "{}")), &function.Arguments); err != nil {
			send(w, failure{"error parsing tool call: " + err.Error()})
			return
		}
		last.Message.ToolCalls = append(last.Message.ToolCalls, api.ToolCall{Function: function})
	}
	send(w, last)
}

func (s *Server) nextAnswer(req request) Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answerer != nil {
		return s.answerer(req.Messages)
	}
	if len(s.answers) == 0 {
		return Answer{Text: req.Format.example()}
	}
	answer := s.answers[0]
	if len(s.answers) > 1 {
		s.answers = s.answers[1:]
	}
	return answer
}

func (a Answer) logprobs(piece string) []api.Logprob {
	if a.Odds == nil {
		a.Odds = map[string]float64{piece: 1}
	}
	token := api.Logprob{TokenLogprob: api.TokenLogprob{Token: piece, Logprob: math.Log(cmp.Or(a.Odds[piece], 1))}}
	for _, rival := range slices.Sorted(maps.Keys(a.Odds)) {
		token.TopLogprobs = append(token.TopLogprobs, api.TokenLogprob{Token: rival, Logprob: math.Log(a.Odds[rival])})
	}
	return []api.Logprob{token}
}
