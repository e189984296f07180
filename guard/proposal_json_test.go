package guard_test

import (
	"encoding/json"
	"reflect"
	"testing"

	"countersign/guard"
	"countersign/store"
)

func TestAProposalIsReadAsAgentsWriteIt(t *testing.T) {
	type proposal = guard.Proposal
	for text, want := range map[string]proposal{
		`{"kind": "refund", "customer": 6, "invoice": 404, "lines": [1, "2"]}`: refund("6", "404", "1", "2"),
		`{"Kind": "credit", " CUSTOMER ": "6", "amount": 5.10}`:                credit("6", "5.1"),
		`{"customer": 12345678901234567890, "amount": null, "lines": null}`:    {Customer: "12345678901234567890"},
		`{"lines": 7, "tags": "vip,fraud"}`:                                    {Lines: []store.LineID{"7"}, Tags: []string{"vip", "fraud"}},
		`{"confidence": "0,8", "verification_score": 0, "blast_radius": "2"}`:  {Confidence: new(0.8), VerificationScore: new(0.0), BlastRadius: 2},
		`{"confidence": "", "blast_radius": 1.0, "non_standard_terms": false}`: {BlastRadius: 1},
		`{"non_standard_terms": true}`:                                         {NonStandardTerms: []string{"reported by the agent"}},
		`{"non_standard_terms": ["a free year"]}`:                              {NonStandardTerms: []string{"a free year"}},
		`{"evidence": {"order": {"total": 9.90, "gift": true, "skus": ["a", 2], "note": null}, "rows": [{"n": 1}]}}`: {
			Evidence: map[string]string{"order.total": "9.9", "order.gift": "true", "order.skus": "a, 2", "rows.0.n": "1"},
		},
		`{"transcript": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": null, "tool_calls": []},
			{"role": "assistant", "content": [{"type": "text", "text": "One"}, {"type": "tool_use"}, {"type": "text", "text": "Two"}]}]}`: {
			Transcript: []store.Utterance{{Role: "user", Text: "Hi"}, {Role: "assistant", Text: "One\nTwo"}},
		},
	} {
		// What is read must also survive being written by a Go client.
		for _, data := range [][]byte{[]byte(text), must(json.Marshal(want))} {
			var got proposal
			if err := json.Unmarshal(data, &got); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s gave %+v, %v", data, got, err)
			}
		}
	}
}

func TestAProposalThatCouldBeMisreadIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`["refund"]`:                   "a JSON object",
		`null`:                         "a JSON object",
		`{"amout": "5"}`:               `did you mean "amount"`,
		`{"weather": "fine"}`:          `under "evidence"`,
		`{"amount": 1, "Amount": 2}`:   "given twice",
		`{"amount": ""}`:               "or left out",
		`{"amount": {"value": 5}}`:     "or left out",
		`{"customer": true}`:           "text or a number",
		`{"lines": [[1]]}`:             "a list of text",
		`{"confidence": 80}`:           "from 0 to 1",
		`{"confidence": "NaN"}`:        "from 0 to 1",
		`{"blast_radius": 1.5}`:        "a whole number",
		`{"evidence": "trust me"}`:     "an object",
		`{"transcript": ["Hi there"]}`: "a list such as",
	} {
		refused(t, json.Unmarshal([]byte(text), new(guard.Proposal)), want)
	}
}
