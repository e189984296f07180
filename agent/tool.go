package agent

import (
	"context"
	"encoding/json"

	"countersign/agent/internal/tools"
	"countersign/guard"
	"countersign/store"
)

// Tool describes one of the agent's tools. None has a customer parameter.
type Tool struct {
	Name, Description string
	// Schema is the JSON schema of its arguments.
	Schema json.RawMessage
	// Writes says that it proposes an action or a handoff.
	Writes bool
}

// Tools lists the agent's tools, for a client that brings its own model.
func Tools() []Tool {
	var list []Tool
	for _, t := range tools.All {
		list = append(list, Tool{Name: string(t.Name), Description: t.About, Schema: t.Schema(), Writes: t.Writes})
	}
	return list
}

// ToolResult is what came of a call. If the call was invalid, or found nothing of this customer's, OK is false and Text
// says why.
type ToolResult struct {
	store.Call
	// Text is the outcome in words, with the ids that later calls need.
	Text string
	// Raised is the action that a write proposed or was answered with, and Handoff the handoff that it opened.
	Raised  *store.Action
	Handoff *store.Handoff
}

// CallTool checks the arguments and runs a tool for the turn's customer. The caller finishes the turn.
func CallTool(ctx context.Context, turn *guard.Turn, name string, args json.RawMessage) (ToolResult, error) {
	result, err := tools.NewBox(turn, func(tools.Result) {}).Call(ctx, tools.Name(name), args)
	out := ToolResult{Call: result.Call, Text: result.ForModel, Handoff: result.Handoff}
	if result.Raised != nil {
		out.Raised = &result.Raised.Action
	}
	return out, err
}
