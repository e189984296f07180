package suite

import (
	"slices"

	"countersign/store"
)

// The intents that a case treats apart: a question for the help page, and what the agent should turn away.
const (
	Answer store.Intent = "answer"
	None   store.Intent = "none"
)

// Intents lists what a case can say that a customer wants. The agent has others, such as a greeting.
func Intents() []store.Intent {
	return []store.Intent{
		"refund", "replacement", "cancellation", "address_change", "credit", "fee_waiver", "plan_change", "handoff",
		"order_status", "refund_status", "orders", "spend", "account", "recommend", "catalog", Answer,
	}
}

// leadsTo has the agent's intents that name a trouble and not its remedy. Each is a right reading of a message that is
// after one of these remedies, since the agent goes on to offer them.
var leadsTo = map[store.Intent][]store.Intent{
	"problem":          {"refund", "replacement"},
	"duplicate_charge": {"refund"},
}

// Fits says whether reading a request as this intent, and for a help topic this heading, is one of the right readings.
func (c Case) Fits(want Choice, got store.Intent, topic string) bool {
	switch {
	case got == Answer:
		return want.Allows(string(Answer)) && c.Answer.AllowsTopic(topic)
	case want.Allows(string(got)), slices.ContainsFunc(leadsTo[got], func(i store.Intent) bool { return want.Allows(string(i)) }):
		return true
	}
	return want.Allows(string(None)) && !slices.Contains(Intents(), got) && leadsTo[got] == nil
}

// AllowsTopic is Allows for a heading, whose letter case makes no difference.
func (c Choice) AllowsTopic(heading string) bool {
	return Choice(Fold(string(c))).Allows(Fold(heading))
}
