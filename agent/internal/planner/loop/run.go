package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/planner"
	"countersign/agent/internal/tools"
	"countersign/guard"
)

// mostRequests bounds the requests to the model in one turn, specialists' included. It leaves room for every tool call
// to come alone.
const mostRequests = tools.Limit + 2*mostDelegations + 2

// nudge follows a useless reply. At temperature 0 the same request would get the same one again.
const nudge = "(That reply was empty or could not be read. Call one of your tools correctly, or answer in plain words.)"

// run is one turn of the loop.
type run struct {
	*Loop
	turn        *planner.Turn
	delegations int
}

// work takes a task to its answer, which is empty if the model gave none.
func (r *run) work(ctx context.Context, t *task) (answer string, err error) {
	var previous []ollama.Call
	for retried := false; r.turn.Trace.ModelCalls < mostRequests; {
		request, fits := t.request(r.model)
		if !fits {
			break
		}
		reply, rest, err := r.hear(ctx, t, request)
		if err != nil {
			return "", err
		}
		text, calls := callsIn(reply)
		if calls == nil {
			if useless := strings.TrimSpace(text) == "" || markup(rest); !useless || retried {
				return finish(t, reply, rest)
			}
		}
		prose, _ := repair(rest)
		if err := r.turn.Draft(prose); err != nil {
			return "", err
		}
		if calls == nil {
			retried, t.steps = true, append(t.steps, ollama.Message{Role: ollama.User, Text: nudge})
			r.note(t.role, "retried")
			continue
		}
		if slices.EqualFunc(calls, previous, sameCall) {
			break
		}
		// Once a model has been told that it is past the limit, its next step is its last.
		told := len(r.turn.Tools.Results) > tools.Limit
		if err := r.callAll(ctx, t, text, calls); err != nil {
			return "", err
		} else if told {
			break
		}
		previous = calls
	}
	r.note(t.role, "stopped without an answer")
	return "", nil
}

// hear gets the model's next reply, passing on each sentence as it ends. The rest is what has not been passed on.
func (r *run) hear(ctx context.Context, t *task, request ollama.Request) (reply ollama.Reply, rest string, err error) {
	trace := &r.turn.Trace
	if trace.ModelCalls++; t.role.name == r.lead.name {
		trace.Prompt = request.String()
	}
	stream := sentences{write: t.write}
	if reply, err = r.client.Stream(ctx, request, stream.add); err != nil {
		return reply, "", err
	}
	trace.PromptTokens += reply.PromptTokens
	trace.ReplyTokens += reply.ReplyTokens
	return reply, stream.pending, stream.err
}

// finish passes on the end of an answer, unless it broke off: half a number would be a wrong one.
func finish(t *task, reply ollama.Reply, rest string) (string, error) {
	if reply.Unfinished {
		return "", nil
	}
	return strings.TrimSpace(guard.Redact(reply.Text)), t.write(strings.TrimRight(rest, " \t\r\n"))
}

// callAll gives every call a result, in order, since a server pairs them by position.
func (r *run) callAll(ctx context.Context, t *task, text string, calls []ollama.Call) error {
	t.steps = append(t.steps, ollama.Message{Role: ollama.Assistant, Text: guard.Redact(text), Calls: calls})
	for _, call := range calls {
		r.note(t.role, fmt.Sprintf("%s %s", call.Name, call.Args))
		result, err := r.call(ctx, t.role, call)
		if err != nil {
			return err
		}
		t.steps = append(t.steps, ollama.Message{Role: ollama.ToolResult, Tool: call.Name, Text: guard.Redact(result)})
	}
	return nil
}

func (r *run) call(ctx context.Context, by role, call ollama.Call) (string, error) {
	if specialist, ok := by.specialist(call.Name); ok {
		return r.delegate(ctx, specialist, call.Args)
	}
	if generalist.has(call.Name) && !by.has(call.Name) {
		r.note(by, "refused: not its tool")
		return "Error: that is not one of your tools", nil
	}
	result, err := r.turn.Tools.Call(ctx, tools.Name(call.Name), call.Args)
	return result.ForModel, err
}

// note adds a line to the turn's plan: who did what.
func (r *run) note(by role, what string) {
	r.turn.Trace.Plan = strings.TrimPrefix(r.turn.Trace.Plan+"\n"+by.name+": "+what, "\n")
}

func sameCall(a, b ollama.Call) bool { return a.Name == b.Name && slices.Equal(a.Args, b.Args) }
