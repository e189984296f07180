// Package understand is the first step of a turn: it names what a customer's message asks for, by the classifier alone
// or together with a language model. It finds no invoices, lines or amounts.
package understand

import (
	"context"

	"countersign/agent/internal/classify"
)

// Exchange is one earlier turn of the thread.
type Exchange struct{ Customer, Agent string }

// Intent is one thing that the customer asks for.
type Intent struct {
	Label classify.Label // never classify.Fragment
	// Text is the part of the message that asks for it, with any reasons given.
	Text string
	// Confidence is between 0.5 and 1: anything less is a doubt instead.
	Confidence float64
	// Because is the problem given as the reason, if any, such as a duplicate charge behind a refund request.
	Because classify.Label
	// Unfamiliar says that it has words from outside the shop, and Strange that they outweigh the shop's own.
	Unfamiliar, Strange bool
}

// Plan is what a message asks for. With no intents, doubt or refusal, the message is a fragment that leans on the turn
// before it.
type Plan struct {
	// Text is the message as it was read, which is in English if Glossed.
	Text    string
	Glossed bool
	// Foreign says that the message is in a language that the classifier lacks, and Unfamiliar that it has words from
	// outside the shop.
	Foreign, Unfamiliar bool
	Intents             []Intent
	// Doubt has the best guesses, likeliest first, when the customer should be asked instead. It can stand beside
	// intents, when only one part of the message is unclear.
	Doubt []classify.Label
	// Declined is what the customer said they do not want.
	Declined []classify.Label
	// Usage is what the language model spent, if one was asked.
	Usage Usage
	// Prompt is exactly what the model was sent, and Answer what it wrote.
	Prompt, Answer string
}

// Usage counts a model's work.
type Usage struct{ Calls, PromptTokens, ReplyTokens int }

// Reader understands messages.
type Reader interface {
	// Read plans for a message that follows thread, which is oldest first.
	Read(ctx context.Context, thread []Exchange, message string) (Plan, error)
}
