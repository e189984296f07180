package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"countersign/guard/internal/policy"
	"countersign/store"
)

// outcome is what a blocking rule with this condition does: true blocks, doubt holds, and false leaves no finding.
func outcome(t *testing.T, when string, in policy.Input) string {
	t.Helper()
	for _, f := range parse(t, rule+"when = '"+when+"'").Evaluate(in).Findings {
		if f.Rule == "r" && f.Effect == store.Held && f.Doubt != "" {
			return "doubt"
		} else if f.Rule == "r" && f.Effect == store.Blocked {
			return "true"
		}
	}
	return "false"
}

func checkAll(t *testing.T, in policy.Input, want map[string][]string) {
	t.Helper()
	for result, conditions := range want {
		for _, when := range conditions {
			if got := outcome(t, when, in); got != result {
				t.Errorf("%s is %s, want %s", when, got, result)
			}
		}
	}
}

func TestDoubtSpreadsUnlessTheOtherSideSettlesTheAnswer(t *testing.T) {
	const unsure = "left > 0"
	checkAll(t, policy.Input{}, map[string][]string{
		"doubt": {
			unsure, "not (" + unsure + ")", "left != 0", "left + 1 > 0", "1 / 0 > 0", "left > confidence", `evidence.region != "EU"`,
			"true and " + unsure, unsure + " and true", "false or " + unsure, unsure + " or false", unsure + " or not (" + unsure + ")",
		},
		"true":  {"true or " + unsure, unsure + " or true", "not (false and " + unsure + ")"},
		"false": {"false and " + unsure, unsure + " and false"},
	})
}

func TestAnOptionalValueLeftOutIsNotInDoubt(t *testing.T) {
	checkAll(t, policy.Input{}, map[string][]string{
		"false": {"confidence < 0.5", "confidence >= 0.5", "confidence == 0", "confidence * 2 < 1"},
		"true":  {"confidence != 1", "not (confidence >= 0.5)"},
	})
}

func TestArithmeticIsExactAndInTheCurrencysOwnUnits(t *testing.T) {
	in := policy.Input{Terms: store.Terms{Amount: 4999, Currency: store.USD}, Facts: store.Facts{Confidence: new(0.3)}}
	checkAll(t, in, map[string][]string{
		"true": {
			"amount == 49.99", "amount + 0.01 == 50", "0.1 + 0.2 == confidence", "1 / 3 * 3 == 1", "-amount < 0", "49 < amount < 50",
			"9223372036854775807 + 9223372036854775807 > 0", "1.1 * 100 == 110",
		},
		"false": {"amount > 49.99", "amount == 4999"},
	})
	in.Terms.Currency = "JPY"
	checkAll(t, in, map[string][]string{"true": {"amount == 4999", `currency == "jpy"`}})
}

func TestEvidenceIsReadAsWhatItIsComparedWith(t *testing.T) {
	in := policy.Input{Evidence: store.Evidence{
		Reason:  "Chargeback THREAT",
		Details: map[string]string{"total": "9.90", "gift": "True", "skus": "a, B", "order.region": "eu"},
	}}
	checkAll(t, in, map[string][]string{
		"true": {
			"evidence.total == 9.9", "evidence.gift", `"b" in evidence.skus`, `evidence.Order.Region in ["EU"]`,
			`evidence["total"] < 10`, `reason contains "threat"`, `reason startsWith "charge"`, `reason not endsWith "x"`,
		},
		"false": {"evidence.gift == false", `evidence.order.region != "EU"`},
		"doubt": {"evidence.skus > 1", "evidence.total and true", "evidence.order == 1"},
	})
}

func TestEveryFieldCanBeReadWithNoFactsAtAll(t *testing.T) {
	for _, field := range policy.Fields {
		p := parse(t, rule+"when = 'true'\ncard = '<{"+field.Name+"}>'")
		if text := p.Evaluate(policy.Input{}).Findings[0].Text; !strings.HasPrefix(text, "<") || strings.Contains(text, "{") {
			t.Errorf("%s reads as %q", field.Name, text)
		}
	}
}

func TestFiguresAreRecordedAndPersonalTextIsNot(t *testing.T) {
	p := parse(t, rule+`when = 'amount > 1 and reason != "" and evidence.email != "" and evidence.n > 1'`+"\ncard = '{amount} for {customer_name}'")
	finding := p.Evaluate(policy.Input{
		Terms:    store.Terms{Amount: 250, Currency: store.USD},
		Evidence: store.Evidence{Reason: "Ada", CustomerName: "Ada", Details: map[string]string{"email": "Ada@example.com", "n": "2"}},
	}).Findings[0]
	if got := fmt.Sprint(finding); strings.Contains(got, "Ada") || !strings.Contains(got, "{amount $2.50}") || !strings.Contains(got, "{evidence.n 2}") {
		t.Errorf("the finding is %s", got)
	}
}

func TestAContextValueThatThePolicyNoLongerListsHolds(t *testing.T) {
	p := parse(t, rule+"when = 'context.shift == \"closed\"'\n[context]\nshift = ['open', 'closed']")
	out := p.Evaluate(policy.Input{Terms: store.Terms{Kind: store.Credit}, Facts: store.Facts{Context: store.Context{"shift": "night"}}})
	if out.Verdict != store.Held || out.Findings[0].Doubt == "" {
		t.Errorf("got %+v", out)
	}
}
