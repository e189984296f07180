package store

import (
	"encoding/json"
	"time"
)

// ThreadID names a conversation.
type ThreadID string

// Thread is one customer's conversation.
type Thread struct {
	ID       ThreadID   `json:"id"`
	Customer CustomerID `json:"customer"`
	Title    string     `json:"title"`
	Updated  time.Time  `json:"updated"`
	Messages int64      `json:"messages"`
	// Promises are the off-policy terms that the agent has offered anywhere in it.
	Promises []string `json:"promises,omitempty"`
	// Asking has the holds whose reviewers have asked a question here, which the customer's next message answers.
	Asking []ActionID `json:"asking,omitempty"`
	// Memory is the planner's own note of where the conversation stands.
	Memory json.RawMessage `json:"memory,omitempty"`
}

// Speaker is who a message is from.
type Speaker string

// A notice is worded by the gate from its records. A draft, which only transcripts have, is what a model wrote before
// the reply check: the customer may never have seen it.
const (
	SpeakerCustomer Speaker = "customer"
	SpeakerAgent    Speaker = "agent"
	SpeakerPerson   Speaker = "person" // a reviewer
	SpeakerNotice   Speaker = "notice"
	SpeakerDraft    Speaker = "draft"
)

// Message is one entry in a thread.
type Message struct {
	N     int64     `json:"n"`
	Role  Speaker   `json:"role"`
	Text  string    `json:"text"`
	At    time.Time `json:"at"`
	Calls []Call    `json:"calls,omitempty"`
	// Withheld is what the model wrote, if the reply check kept it from the customer.
	Withheld string `json:"withheld,omitempty"`
	Model    string `json:"model,omitempty"`
	Millis   int64  `json:"ms,omitempty"`
	Trace    Trace  `json:"trace,omitzero"`
}

// Trace is how a turn was planned, for a person who wants to see.
type Trace struct {
	// Prompt is exactly what was sent to a model, and Plan what was made of the message.
	Prompt       string `json:"prompt,omitempty"`
	Plan         string `json:"plan,omitempty"`
	ModelCalls   int    `json:"model_calls,omitempty"`
	PromptTokens int    `json:"prompt_tokens,omitempty"`
	ReplyTokens  int    `json:"reply_tokens,omitempty"`
}

// Call is one use of a tool.
type Call struct {
	Name   string          `json:"name"`
	Args   json.RawMessage `json:"args"`
	OK     bool            `json:"ok"`
	Result string          `json:"result,omitempty"` // in a few words
	// Action is what the gate answered, if the call proposed something, and Verdict its status at the time.
	Action  ActionID `json:"action,omitempty"`
	Verdict Status   `json:"verdict,omitempty"`
}
