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
	Reading
}

// Intent is something that a customer can ask for, such as "refund" or "order_status".
type Intent string

// ReaderName is one of the three ways in which a message is read.
type ReaderName string

// The readers.
const (
	ByWords     ReaderName = "words"
	ByEmbedding ReaderName = "embedding"
	ByModel     ReaderName = "model"
)

// Reading is what the agent made of the customer's message. It is kept with the agent's reply.
type Reading struct {
	// Intents is empty if the message wasn't understood.
	Intents []Intent `json:"intents,omitempty"`
	// Answer is the heading of the owner's topic that the reply quotes.
	Answer string       `json:"answer,omitempty"`
	ReadBy []ReaderName `json:"read_by,omitempty"`
	// Warming has the readers that weren't ready, and so were left out.
	Warming []ReaderName `json:"warming,omitempty"`
	Asks    *Asks        `json:"asks,omitempty"`
	// Missed is what the customer asked and got no answer to, in their words. It can be from the message before, if they
	// turned down the agent's guesses.
	Missed string `json:"missed,omitempty"`
}

// About is what a question to the customer is about.
type About string

// What the agent can ask about. The customer answers in their own words, or as each line says.
const (
	AboutIntent  About = "intent"  // a key
	AboutOrder   About = "order"   // a key
	AboutLines   About = "lines"   // one or more keys
	AboutUnits   About = "units"   // a number; the line is the one choice
	AboutText    About = "text"    // any text
	AboutConfirm About = "confirm" // yes or no
)

// Asks is the question with which a reply ends, so that a client can show buttons.
type Asks struct {
	About    About     `json:"about"`
	Choices  []Choice  `json:"choices,omitempty"`
	Proposal *Proposed `json:"proposal,omitempty"`
}

// Choice is one answer to a question. Sending its key picks it.
type Choice struct {
	Key     string    `json:"key"`
	Text    string    `json:"text"`
	Intent  Intent    `json:"intent,omitempty"`
	Answer  string    `json:"answer,omitempty"`
	Invoice InvoiceID `json:"invoice,omitempty"`
	Line    LineID    `json:"line,omitempty"`
}

// Proposed is what a yes would ask for. An offer of a person has the kind "handoff".
type Proposed struct {
	Kind    Kind           `json:"kind"`
	Invoice InvoiceID      `json:"invoice,omitempty"`
	Lines   []LineID       `json:"lines,omitempty"`
	Units   map[LineID]int `json:"units,omitempty"`
	Amount  Cents          `json:"amount_cents"`
}

// Trace is how a turn was planned, for a person who wants to see.
type Trace struct {
	// Prompt is exactly what was sent to a model, and Plan what was made of the message.
	Prompt       string `json:"prompt,omitempty"`
	Plan         string `json:"plan,omitempty"`
	ModelCalls   int    `json:"model_calls,omitempty"`
	PromptTokens int    `json:"prompt_tokens,omitempty"`
	ReplyTokens  int    `json:"reply_tokens,omitempty"`
	// Views has each reader's own first choice, for each request in turn.
	Views Packed[[]View] `json:"views,omitzero"`
}

// View is what one reader alone made of a request.
type View struct {
	// Request counts from 0, in a message that has several.
	Request int        `json:"request,omitempty"`
	Reader  ReaderName `json:"reader"`
	Intent  Intent     `json:"intent"`
	Answer  string     `json:"answer,omitempty"`
	P       float64    `json:"p"`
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
