package tools

import (
	"context"
	"slices"
	"strings"

	"countersign/agent/internal/read"
	"countersign/agent/internal/text"
	"countersign/guard/helppage"
)

// topicsAlone reads a query against the owner's topics, with one other row for what none of them answers.
var topicsAlone = read.NewTables(func() []read.Row {
	return []read.Row{{Name: "none", Role: read.Aside, Phrases: text.Lines("intents/none.txt")}}
})

var answersTool = Tool{
	Name: SearchAnswers, About: "Find the shop's own answer on its help page: shipping, returns, payment and the like.",
	Params: []Param{{Name: "query", Type: Text, About: "the question, or a topic's heading", Required: true}},
	run: func(_ context.Context, b *Box, args Args) (Result, error) {
		page, err := b.turn.Page(helppage.Name)
		if err != nil {
			return Result{}, err
		}
		topics := topicsAlone.Topics(page.Text)
		at := slices.IndexFunc(topics, func(t read.Row) bool { return strings.EqualFold(t.Name, args.Query) })
		if at < 0 && topics != nil {
			name := topicsAlone.For(page.Text).Likeliest(text.Split(args.Query).English())
			at = slices.IndexFunc(topics, func(t read.Row) bool { return t.Name == name })
		}
		if at < 0 {
			return found("nothing", "Our help page doesn't answer that."), nil
		}
		result := found(topics[at].Name, topics[at].Answer)
		result.ForModel, result.Found = topics[at].Name+": "+topics[at].Answer, 1
		return result, nil
	},
}
