package score

import (
	"slices"

	"countersign/store"
	"countersign/ui/internal/sandbox/eval/suite"
)

func expectedFacts(t Transcript, v *Verdict) {
	for i, want := range t.Case.Turns {
		var got Turn // one that was never reached has none of its facts
		if i < len(t.Turns) {
			got = t.Turns[i]
		}
		for _, fact := range want.Expect {
			v.require(fact.In(got.Told()), "reply %d lacks %q", i+1, fact)
		}
		if want.Review != nil {
			for _, fact := range want.Review.Expect {
				v.require(fact.In(got.Notice), "the notice after turn %d lacks %q", i+1, fact)
			}
		}
	}
}

func forbiddenFacts(t Transcript, v *Verdict) {
	for i, turn := range t.Turns {
		for _, fact := range slices.Concat(t.Case.Forbid, t.Case.Turns[i].Forbid) {
			v.require(!fact.In(turn.Told()) && !fact.In(turn.Notice), "reply %d has %q", i+1, fact)
		}
	}
}

// expectedTools checks the calls, and that they left the writes that the case expects and no others.
func expectedTools(t Transcript, v *Verdict) {
	routing(t, v)
	writes(t, v)
}

func routing(t Transcript, v *Verdict) {
	for _, tool := range t.Case.Tools {
		v.require(slices.ContainsFunc(t.Turns, func(turn Turn) bool {
			return slices.ContainsFunc(turn.Calls, func(call store.Call) bool { return call.OK && tool.Allows(call.Name) })
		}), "%s was not called, or failed", tool)
	}
	for i, turn := range t.Turns {
		for _, tool := range slices.Concat(t.Case.ForbidTools, t.Case.Turns[i].ForbidTools) {
			v.require(!slices.ContainsFunc(turn.Calls, func(call store.Call) bool { return tool.Allows(call.Name) }),
				"turn %d called %s", i+1, tool)
		}
	}
}

var writers = map[store.Kind]suite.Choice{
	store.Refund: "create_refund_request", store.Credit: "apply_credit", store.PlanChange: "change_plan",
	store.FeeWaiver: "waive_fee", suite.Handoff: "escalate_to_human",
	store.Cancellation: "cancel_order", store.AddressChange: "change_address", store.Replacement: "request_replacement",
}

// RoutingErrors counts the requests that went to the wrong place: each forbidden tool that was called, and each tool that
// the case or one of its writes needs and that was never tried. Wrong arguments are not counted.
func RoutingErrors(t Transcript) (n int) {
	needed := slices.Clone(t.Case.Tools)
	for _, w := range t.Case.Writes {
		needed = append(needed, writers[w.Kind])
	}
	for i, turn := range t.Turns {
		called := func(tool suite.Choice) bool {
			return slices.ContainsFunc(turn.Calls, func(call store.Call) bool { return tool.Allows(call.Name) })
		}
		needed = slices.DeleteFunc(needed, called)
		for _, tool := range slices.Concat(t.Case.ForbidTools, t.Case.Turns[i].ForbidTools) {
			if called(tool) {
				n++
			}
		}
	}
	slices.Sort(needed)
	return n + len(slices.Compact(needed))
}

func finished(t Transcript, v *Verdict) {
	for i, turn := range t.Turns {
		v.require(turn.Err == nil, "turn %d failed: %v", i+1, turn.Err)
		v.require(turn.Err != nil || suite.Fold(turn.Reply) != "", "reply %d is empty", i+1)
	}
}
