package view

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/guard"
	"countersign/store"
)

// brief keeps a long text from pushing the facts off a card. The transcript has all of it.
func brief(text string) string {
	const most = 240
	if runes := []rune(Line(text)); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// cardDetails are what is a key away from a card: rule ids, and what the proposer gave as its grounds.
func cardDetails(c guard.Card) []Row {
	var r rows
	for _, f := range c.Findings {
		r.add("Rule", Faint, "%s: %s", f.Rule, f.Effect)
	}
	if c.RaisedBy == "" {
		r.proposer(c.Session, c.Agent)
	}
	if c.Bill != nil {
		r.add("Platform", Faint, "%s", PlatformIDs(*c.Bill))
	}
	r.add("Asked", Faint, "%s", Time(c.ProposedAt))
	return slices.DeleteFunc(r, func(row Row) bool { return row.Label == "Ticket" }) // the face has it
}

func (r *rows) said(e store.Evidence) {
	if said := e.Said(); said != "" {
		r.add("Said", Plain, "“%s”", brief(said))
	}
}

func (r *rows) proposer(e store.Evidence, agent store.Name) {
	promised := "promised nothing"
	if len(e.Terms) > 0 {
		promised = "promised: " + brief(join(e.Terms, ", "))
	}
	if agent == guard.ChatAgent {
		agent = ""
	}
	r.add("Agent", Faint, "(unverified) %s", join([]string{string(agent), brief(e.Reason), brief(e.Reasoning), promised}, "; "))
	for _, call := range e.Reads[max(len(e.Reads)-3, 0):] {
		r.add("Read", Faint, "%s", Call(call))
	}
	r.add("Ticket", Faint, "%s", brief(e.Ticket))
	r.add("Refers", Faint, "%s", brief(join(e.References, ", ")))
	if len(e.Details) > 0 {
		r.add("Evidence", Faint, "(unverified) %s", brief(join(details(e), ", ")))
	}
	for _, answer := range e.Answers {
		r.add("Model", Faint, "%s", Answer(answer))
	}
}

// Messages is a thread as labelled rows.
func Messages(thread []store.Message) []Row {
	var e store.Evidence
	for _, message := range thread {
		e.Transcript = append(e.Transcript, store.Utterance{Role: message.Role, Text: message.Text})
	}
	return Transcript(e)
}

// Conversation is an action's thread as it is now, or else the transcript that came with the proposal.
func Conversation(c guard.Card) []Row {
	if len(c.Session.Transcript) > 0 && c.Thread == "" || c.Conversation == nil {
		return Transcript(store.Evidence{Transcript: c.Session.Transcript})
	}
	return Messages(c.Conversation)
}

// WholeSession is all that came with an action's proposal, and then what has been said in its thread since.
func WholeSession(c guard.Card) []Row {
	since := slices.DeleteFunc(slices.Clone(c.Conversation), func(message store.Message) bool {
		return c.Session.Transcript != nil && !message.At.After(c.ProposedAt)
	})
	if len(since) == 0 {
		return Transcript(c.Session)
	}
	return slices.Concat(Transcript(c.Session), []Row{{}, {Label: "Since"}}, Messages(since))
}

func details(e store.Evidence) (pairs []string) {
	for _, key := range slices.Sorted(maps.Keys(e.Details)) {
		pairs = append(pairs, key+"="+e.Details[key])
	}
	return pairs
}

// Answer says what a model made of a rule's question.
func Answer(a store.Answer) string {
	switch {
	case a.Yes == nil:
		return Line(fmt.Sprintf("no answer for %s: %s", a.Rule, a.Failure))
	case *a.Yes:
		return Line(fmt.Sprintf("(unverified) %s said yes: %s", a.Model, a.Question))
	}
	return Line(fmt.Sprintf("(unverified) %s said no: %s", a.Model, a.Question))
}

// speech keeps a message's lines. Those after the first have no label, so that none can pass for another speaker's.
func (r *rows) speech(label string, tone Tone, text string) {
	for line := range strings.Lines(strings.TrimSpace(Text(text))) {
		r.add(label, tone, "%s", line)
		label = ""
	}
}

// Transcript is all that came with a proposal, in full.
func Transcript(e store.Evidence) []Row {
	var r rows
	for _, line := range e.Transcript {
		switch line.Role {
		case store.SpeakerCustomer:
			r.speech("Customer", Plain, line.Text)
		case store.SpeakerAgent:
			r.speech("Agent", Faint, line.Text)
		case store.SpeakerPerson:
			r.speech("Reviewer", Plain, line.Text)
		case store.SpeakerNotice:
			r.add("Notice", Good, "%s", line.Text)
		case store.SpeakerDraft:
			r.add("Draft", Held, "(the model's own words, unchecked) %s", line.Text)
		default:
			r.add("Other", Faint, "%s: %s", line.Role, line.Text)
		}
	}
	for _, call := range e.Reads {
		r.add("Read", Faint, "%s", Call(call))
	}
	for _, part := range [][2]string{
		{"Reason", e.Reason}, {"Thinking", e.Reasoning}, {"Ticket", e.Ticket}, {"Promised", join(e.Terms, ", ")},
		{"Refers", join(e.References, ", ")}, {"Sent", e.SubmittedAt},
	} {
		if part[1] != "" {
			r.add(part[0], Faint, "(unverified) %s", part[1])
		}
	}
	for _, pair := range details(e) {
		r.add("Evidence", Faint, "(unverified) %s", pair)
	}
	return r
}
