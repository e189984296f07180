package view

import (
	"encoding/json"

	"countersign/agent"
	"countersign/store"
)

// TurnJSON is a turn as scripts see it.
type TurnJSON struct {
	Thread  store.ThreadID `json:"thread"`
	Reply   string         `json:"reply"`
	Calls   []CallJSON     `json:"calls"`
	Actions []ActionJSON   `json:"actions"`
	Model   string         `json:"model"`
	Millis  int64          `json:"ms"`
	Notices []string       `json:"notices,omitempty"`
	Trouble string         `json:"trouble,omitempty"`
	// Intents is empty if the message wasn't understood, and ReadBy if the default planner didn't read it.
	Intents []store.Intent     `json:"intents"`
	Answer  string             `json:"answer,omitempty"`
	ReadBy  []store.ReaderName `json:"read_by"`
	Warming []store.ReaderName `json:"warming,omitempty"`
	Asks    *store.Asks        `json:"asks,omitempty"`
}

// CallJSON is a tool call as scripts see it.
type CallJSON struct {
	Name string          `json:"name"`
	Args json.RawMessage `json:"args"`
	OK   bool            `json:"ok"`
}

// Turn gives a turn its public shape.
func Turn(t agent.Turn) TurnJSON {
	out := TurnJSON{
		Thread: t.Thread, Reply: t.Reply.Text, Calls: []CallJSON{}, Actions: []ActionJSON{}, Model: t.Reply.Model,
		Millis: t.Took.Milliseconds(), Notices: t.Notices,
		Intents: append([]store.Intent{}, t.Reply.Intents...), Answer: t.Reply.Answer,
		ReadBy: append([]store.ReaderName{}, t.Reply.ReadBy...), Warming: t.Reply.Warming, Asks: t.Reply.Asks,
	}
	for _, call := range t.Reply.Calls {
		out.Calls = append(out.Calls, CallJSON{call.Name, call.Args, call.OK})
	}
	for _, a := range t.Actions {
		out.Actions = append(out.Actions, Action(a))
	}
	if t.Trouble != nil {
		out.Trouble = t.Trouble.Error()
	}
	return out
}
