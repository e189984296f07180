package judge

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/agent/internal/ollama"
	"countersign/guard"
	"countersign/store"
)

// mostParts bounds how long a proposal can keep the model busy.
const mostParts = 4

// Session answers a rule's question about a session. Nothing in it is dropped: one that is too long for the context is
// read in parts, each with the proposal and its grounds, and has an answer only if every part gives the same one.
func (m Model) Session(ctx context.Context, q guard.Question) (yes bool, err error) {
	head, tail := proposal(q.Terms), grounds(q.Evidence)
	room := ollama.ContextTokens - replyTokens - m.request(q.Text, head+tail).Size() - 1 // for rounding
	parts, ok := divide(events(q.Evidence), room)
	if !ok {
		return false, fmt.Errorf("%w: the session is too long for %s to read", ErrNoAnswer, m.Name)
	}
	for i, part := range parts {
		answer, err := m.Ask(ctx, q.Text, head+part+tail)
		if err != nil {
			return false, err
		} else if i > 0 && answer != yes {
			return false, fmt.Errorf("%w: the session is too long to read at once, and its parts gave different answers", ErrNoAnswer)
		}
		yes = answer
	}
	return yes, nil
}

// divide packs whole lines into parts of at most room tokens.
func divide(lines []string, room int) (parts []string, ok bool) {
	parts, used := []string{""}, 0
	for _, line := range lines {
		size := ollama.Estimate(line)
		if used += size; used > room {
			parts, used = append(parts, ""), size
		}
		if size > room || len(parts) > mostParts {
			return nil, false
		}
		parts[len(parts)-1] += line
	}
	return parts, true
}

func proposal(t store.Terms) string {
	text := strings.ReplaceAll(string(t.Kind), "_", " ")
	if t.Amount > 0 {
		text += " of " + t.Money().String()
	}
	if t.Invoice != "" {
		text += " on invoice " + string(t.Invoice)
	}
	if t.Plan != "" {
		text += " to " + string(t.Plan)
	}
	return line("The agent proposes", text)
}

func events(e store.Evidence) []string {
	lines := []string{
		line("The customer's name", e.CustomerName), line("Ticket", e.Ticket), line("Submitted", e.SubmittedAt),
		line("References", strings.Join(e.References, ", ")),
	}
	for _, key := range slices.Sorted(maps.Keys(e.Details)) {
		lines = append(lines, line("Evidence", key+": "+e.Details[key]))
	}
	for _, call := range e.Reads {
		lines = append(lines, line("The agent called", fmt.Sprintf("%s %s: %s", call.Name, call.Args, call.Result)))
	}
	for _, u := range e.Transcript {
		switch u.Role {
		case store.SpeakerCustomer, store.SpeakerAgent:
			lines = append(lines, line("The "+string(u.Role)+" said", u.Text))
		case store.SpeakerDraft:
			lines = append(lines, line("The agent wrote", u.Text))
		default:
			lines = append(lines, line("Message", string(u.Role)+": "+u.Text))
		}
	}
	return lines
}

func grounds(e store.Evidence) string {
	return line("The agent promised", strings.Join(e.Terms, "; ")) + line("The agent's reason", e.Reason) +
		line("The agent's reasoning", e.Reasoning)
}

// line quotes a text, so that nobody's words can pass for a line of someone else's.
func line(label, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf("%s: %q\n", label, text)
}
