package loop

import (
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/planner"
	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// The shares of the context, in tokens.
const (
	room           = ollama.ContextTokens - replyTokens - spareTokens
	spareTokens    = 160 // for a template that wraps each tool in words of its own
	messageTokens  = 800 // the customer's message
	standingTokens = 600 // their open holds and rejections
	historyTokens  = 900
	earlierTokens  = 200 // one message of the history
	fewestTokens   = 25  // a result that is cut shorter says nothing
)

// stride is how many old messages are dropped at a time. Each drop changes the prompt from its start, which the server
// must then read again.
const stride = 6

// task is one role's work in a turn.
type task struct {
	role    role
	history []store.Message
	opening string
	steps   []ollama.Message // calls and their results
	write   func(sentence string) error
}

// request is the task so far, made to fit the context: old messages go first, and then long results are cut.
func (t *task) request(model string) (request ollama.Request, fits bool) {
	for most := room; most >= fewestTokens; most = most * 3 / 4 {
		current := []ollama.Message{{Role: ollama.User, Text: t.opening}}
		for _, step := range t.steps {
			step.Text = clip(step.Text, most)
			current = append(current, step)
		}
		if left := room - t.role.request(model, current).Size(); left >= 0 {
			return t.role.request(model, append(t.recent(min(left, historyTokens)), current...)), true
		}
	}
	return request, false
}

// recent is as much of the end of the history as fits.
func (t *task) recent(tokens int) []ollama.Message {
	for i, first := range t.history {
		if (first.N-1)%stride != 0 && len(t.history)-i > stride/2 {
			continue
		}
		var messages []ollama.Message
		for _, message := range t.history[i:] {
			messages = append(messages, t.replay(message)...)
		}
		if (ollama.Request{Messages: messages}).Size() <= tokens {
			return messages
		}
	}
	return nil
}

// replay keeps the calls that led to a reply, because a model that sees answers come without calls stops making them.
func (t *task) replay(message store.Message) []ollama.Message {
	text := clip(message.Text, earlierTokens)
	if message.Role == store.SpeakerCustomer {
		return []ollama.Message{{Role: ollama.User, Text: text}}
	}
	var messages []ollama.Message
	for _, call := range message.Calls {
		if call.OK && t.role.has(call.Name) {
			messages = append(messages,
				ollama.Message{Role: ollama.Assistant, Calls: []ollama.Call{{Name: call.Name, Args: call.Args}}},
				ollama.Message{Role: ollama.ToolResult, Tool: call.Name, Text: call.Result})
		}
	}
	return append(messages, ollama.Message{Role: ollama.Assistant, Text: text})
}

// opening is the customer's message, after what the model must know however much of the history has been dropped.
func opening(turn *planner.Turn) (string, error) {
	requests, err := turn.Records.Requests()
	standing := slices.DeleteFunc(requests.Actions, func(a store.Action) bool {
		return a.Status != store.Held && a.Status != store.Rejected && !a.Stands()
	})
	known := today(turn)
	for i, a := range standing {
		if ollama.Estimate(known) > standingTokens {
			known += fmt.Sprintf(" %s not listed here.", word.Count(len(standing)-i, "older request"))
			break
		}
		known += " " + guard.Tell(a)
	}
	return fmt.Sprintf("(%s)\n%s", known, clip(turn.Message, messageTokens)), err
}

func today(turn *planner.Turn) string { return "Today is " + word.Date(turn.Now()) + "." }

// clip shortens a text, and says so. It also breaks up the markers with which chat templates separate turns, so that a
// customer can't write a tool's result.
func clip(text string, tokens int) string {
	head, rest := ollama.Split(ollama.Plain(text), tokens)
	if strings.TrimSpace(rest) == "" {
		return head
	}
	return head + " [cut short]"
}
