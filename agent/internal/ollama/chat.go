package ollama

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/ollama/ollama/api"
)

// ContextTokens is the room for a prompt and its reply. It never varies, because a change reloads the model.
const ContextTokens = 4096

const (
	defaultMaxTokens = 256
	keepAlive        = time.Hour
)

// Role says who wrote a message.
type Role string

// The roles in a chat.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one message of a prompt.
type Message struct {
	Role  Role
	Text  string
	Calls []Call // an assistant's
	Tool  string // whose result it is
}

// Request asks a model for one reply.
type Request struct {
	Model     string
	Messages  []Message
	Schema    json.RawMessage // optional; some servers ignore it, so validate the reply
	MaxTokens int             // 256 unless positive
	Tools     []Tool          // not with a Schema, which would keep any call from coming out
	Rivals    int             // how many of the likeliest tokens to report at each place
}

// Reply is a model's whole answer.
type Reply struct {
	Text         string
	Calls        []Call
	Unfinished   bool // it ran into MaxTokens
	Reasoned     bool // it thought aloud first, which Text leaves out
	PromptTokens int  // cached ones included
	ReplyTokens  int
	// Tokens is the reply piece by piece. It is empty on servers that don't report probabilities.
	Tokens []Token
}

// Token is a piece of a reply, with how likely the model thought it before any schema narrowed its choice.
type Token struct {
	Text    string
	LogProb float64
	Rivals  []Token // the likeliest tokens at its place, if the request asked for them
}

// Chat returns the model's reply at temperature 0. A prompt that does not fit is an error, never silently shortened.
func (c *Client) Chat(ctx context.Context, request Request) (Reply, error) {
	return c.Stream(ctx, request, func(string) {})
}

// Chats counts the requests begun so far. While it stays the same, this client has not replaced the cached prompt.
func (c *Client) Chats() int64 { return c.chatCount.Load() }

// Stream is [Client.Chat], passing each piece of the reply's text to heard as it comes. A model's reasoning is never
// passed on, so the text of one that can reason comes in one piece, once it is known where the answer starts.
func (c *Client) Stream(ctx context.Context, request Request, heard func(piece string)) (Reply, error) {
	c.chatCount.Add(1)
	traits, err := c.traitsOf(ctx, request.Model)
	if err != nil {
		return Reply{}, err
	}
	each := heard
	if traits.mayThink {
		each = func(string) {}
	}
	reply, err := c.receive(ctx, request, each)
	if err != nil {
		return Reply{}, err
	}
	reasoning, _, ended := strings.Cut(reply.Text, thinkEnd)
	reply.Reasoned = ended && strings.TrimSpace(strings.Replace(reasoning, thinkStart, "", 1)) != ""
	var answered bool
	if reply.Text, answered = answerIn(reply.Text); !answered {
		return Reply{}, thinks(request.Model)
	}
	// One that ran out of tokens may still have been reasoning.
	if traits.mayThink && !reply.Unfinished {
		heard(reply.Text)
	}
	return reply, nil
}

func (c *Client) receive(ctx context.Context, request Request, heard func(piece string)) (reply Reply, err error) {
	var (
		text strings.Builder
		done bool
	)
	err = c.watch(ctx, c.patience, func(ctx context.Context, alive func()) error {
		err := c.api.Chat(ctx, request.wire(), func(chunk api.ChatResponse) error {
			alive()
			if strings.TrimSpace(chunk.Message.Thinking) != "" {
				return thinks(request.Model)
			}
			text.WriteString(chunk.Message.Content)
			for _, p := range chunk.Logprobs {
				reply.Tokens = append(reply.Tokens, tokenOf(p))
			}
			for _, call := range chunk.Message.ToolCalls {
				reply.Calls = append(reply.Calls, callOf(call))
			}
			heard(chunk.Message.Content)
			if chunk.Done {
				done, reply.PromptTokens, reply.ReplyTokens = true, chunk.PromptEvalCount, chunk.EvalCount
				reply.Unfinished = chunk.DoneReason == "length"
			}
			return nil
		})
		if err == nil && !done { // a stream can end cleanly halfway
			return ErrCut
		}
		return orMissing(err, request.Model)
	})
	reply.Text = text.String()
	return reply, err
}

func tokenOf(p api.Logprob) Token {
	token := Token{Text: p.Token, LogProb: p.Logprob}
	for _, rival := range p.TopLogprobs {
		token.Rivals = append(token.Rivals, Token{Text: rival.Token, LogProb: rival.Logprob})
	}
	return token
}

// wire spells out every option whose default would hurt: the server otherwise drops old messages without a sign,
// thinks aloud, samples at random, writes without limit and unloads the model after five minutes.
func (r Request) wire() *api.ChatRequest {
	messages := make([]api.Message, len(r.Messages))
	for i, m := range r.Messages {
		messages[i] = api.Message{Role: string(m.Role), Content: m.Text, ToolCalls: wireCalls(m.Calls), ToolName: m.Tool}
	}
	if r.MaxTokens <= 0 {
		r.MaxTokens = defaultMaxTokens
	}
	return &api.ChatRequest{
		Model:       r.Model,
		Messages:    messages,
		Format:      r.Schema,
		KeepAlive:   &api.Duration{Duration: keepAlive},
		Think:       &api.ThinkValue{Value: false},
		Truncate:    new(false),
		Shift:       new(false),
		Tools:       wireTools(r.Tools),
		Logprobs:    r.Tools == nil, // llama-server refuses a streamed request that has both
		TopLogprobs: r.Rivals,
		Options:     map[string]any{"num_ctx": ContextTokens, "num_predict": r.MaxTokens, "temperature": 0, "repeat_penalty": 1},
	}
}
