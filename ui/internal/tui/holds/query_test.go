package holds

import (
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestAFilterKeepsWhatMeetsEveryTerm(t *testing.T) {
	now := time.Now()
	row := item{action: guard.Listed{Name: "Helena Holý", Action: store.Action{
		ID: "H-7", Customer: "6", ProposedAt: now.Add(-3 * time.Hour), Findings: []store.Finding{{Rule: "CS-2"}},
		Terms: store.Terms{Kind: store.Refund, Amount: 2000, Currency: store.USD},
	}}}
	for text, want := range map[string]bool{
		"": true, "holy": true, "h-7": true, "customer:6": true, "rule:cs-2 kind:refund": true, "rule:CS-2 kind:credit": false,
		"amount:20": true, ">20": false, ">=20": true, "amount:5-20": true, "<5": false, "age:2h": true, "age:<30m": false, "age:1h-1d": true,
	} {
		if q, problem := parseQuery(text); problem != "" || q.matches(row, now) != want {
			t.Errorf("%q: want %v; problem %q", text, want, problem)
		}
	}
	for _, text := range []string{"age:2", "amount:lots", "colour:red", ">"} {
		if q, problem := parseQuery(text); problem == "" || len(q) > 0 {
			t.Errorf("%q was accepted", text)
		}
	}
}
