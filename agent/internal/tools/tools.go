// Package tools is all that an agent can do. No tool has a customer parameter: each works through the turn, which is
// already one customer's. A tool that would change an account only proposes that to the gate.
package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"countersign/agent/internal/word"
	"countersign/guard"
	"countersign/store"
)

// Limit is the most tool calls in one turn.
const Limit = 12

// Name is a tool's name.
type Name string

// The tools.
const (
	GetInvoices Name = "get_my_invoices"
	GetInvoice  Name = "get_invoice_detail"
	GetSpend    Name = "get_spend_summary"
	Recommend   Name = "recommend_for_me"
	GetRequests Name = "get_my_requests"
	Refund      Name = "create_refund_request"
	Escalate    Name = "escalate_to_human"
	Credit      Name = "apply_credit"
	ChangePlan  Name = "change_plan"
	WaiveFee    Name = "waive_fee"

	GetStatus     Name = "get_order_status"
	Cancel        Name = "cancel_order"
	ChangeAddress Name = "change_address"
	Replace       Name = "request_replacement"
	SearchCatalog Name = "search_catalog"
	SearchAnswers Name = "search_answers"
)

// Tool is one thing that the agent can do.
type Tool struct {
	Name   Name
	About  string
	Params []Param
	// Writes says that it proposes an action or a handoff.
	Writes bool

	run func(context.Context, *Box, Args) (Result, error)
}

// All has every tool, in a fixed order, because the order is part of a model's cached prompt.
var All = []Tool{
	invoicesTool, invoiceTool, spendTool, recommendTool, requestsTool,
	refundTool, escalateTool, creditTool, planTool, waiverTool,
	statusTool, cancelTool, addressTool, replaceTool, catalogTool, answersTool,
}

// Result is a call and what came of it.
type Result struct {
	store.Call
	// Text is the outcome in words for the customer, from the records. ForModel is the same for a model to read.
	Text, ForModel string
	// Raised is the gate's answer to a proposal, and Handoff the row that a handoff wrote.
	Raised  *guard.Result
	Handoff *store.Handoff
	// Orders and Requests are the records that a read is worded from, and Found counts what a search or a list shows.
	Orders   []guard.Invoice
	Requests guard.Requests
	Found    int
}

// failure is a call that went wrong in a way that the model can be told, and that doesn't end the turn.
type failure struct{ why, customer string }

func (f failure) Error() string { return f.why }

func invalid(format string, args ...any) error { return failure{why: fmt.Sprintf(format, args...)} }

// Box runs one turn's calls.
type Box struct {
	// Confidence goes to the gate with each proposal, if the planner sets it.
	Confidence *float64
	// Another says that the next proposal is for further units, and so doesn't repeat a like one that is waiting.
	Another bool
	Results []Result

	turn  *guard.Turn
	done  func(Result)
	offer *guard.Offer
	shop  word.Shop
}

// Shop is what the shop offers, and its words for things. It is read once in a turn.
func (b *Box) Shop() (guard.Offer, word.Shop, error) {
	if b.offer == nil {
		offer, err := b.turn.Offer()
		if err != nil {
			return offer, b.shop, err
		}
		b.offer, b.shop = &offer, word.For(offer, b.turn.Tell)
	}
	return *b.offer, b.shop, nil
}

// NewBox returns the tools for a turn. Each result is passed to done as it comes.
func NewBox(turn *guard.Turn, done func(Result)) *Box { return &Box{turn: turn, done: done} }

// Call runs a tool. Every call gets a result, in order, also when it is invalid or past the limit; an error means that
// the turn can't go on.
func (b *Box) Call(ctx context.Context, name Name, args json.RawMessage) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	if _, _, err := b.Shop(); err != nil {
		return Result{}, err
	}
	if len(args) == 0 || string(args) == "null" {
		args = json.RawMessage("{}")
	}
	args = guard.RedactJSON(args)
	result, err := b.run(ctx, name, args)
	if errors.Is(err, guard.ErrNotFound) {
		err = failure{why: "not found on this account", customer: b.shop.NotFound()}
	}
	if failed, ok := errors.AsType[failure](err); ok {
		result = Result{Call: store.Call{Result: failed.why}, Text: failed.customer, ForModel: "Error: " + failed.why}
	} else if err != nil {
		return Result{}, err
	}
	result.Name, result.Args, result.OK = string(name), args, err == nil
	if result.ForModel == "" {
		result.ForModel = result.Text
	}
	result.Call = b.turn.Called(result.Call)
	b.Results = append(b.Results, result)
	b.done(result)
	return result, nil
}

func (b *Box) run(ctx context.Context, name Name, raw json.RawMessage) (Result, error) {
	if len(b.Results) >= Limit {
		return Result{}, failure{
			why:      fmt.Sprintf("past the limit of %d calls in a turn", Limit),
			customer: "That is more than I can do in one go, so please ask again for the rest.",
		}
	}
	i := slices.IndexFunc(All, func(t Tool) bool { return t.Name == name })
	if i < 0 {
		return Result{}, invalid("there is no such tool")
	}
	args, err := readArgs(All[i].Params, raw)
	if err != nil {
		return Result{}, err
	}
	return All[i].run(ctx, b, args)
}

func found(summary, text string) Result { return Result{Call: store.Call{Result: summary}, Text: text} }
