package policy_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"countersign/fixtures"
	"countersign/guard/internal/policy"
	"countersign/store"
)

const (
	least = "require_human_for = [\"refund\"]\n"
	rule  = least + "[[rule]]\nid = \"r\"\nsays = \"So.\"\nthen = \"block\"\n"
)

func parse(t *testing.T, text string) *policy.Policy {
	t.Helper()
	p, err := policy.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Each text has one mistake, with ‸ where it should be reported.
func TestEachMistakeHasItsPlaceAndASuggestion(t *testing.T) {
	limits := least + "[limits.USD]\nauto_credit = 5\nauto_credit_30_days = 5\ndaily_budget = 5\ntrainee = 5\nreviewer = 5\nsecond_approver_over = 5\n"
	for marked, want := range map[string]string{
		least + `settlement = ‸ledger`:                     "TOML writes text",
		least + `‸max_blast_radios = 1`:                    `did you mean "max_blast_radius"`,
		least + `‸max_blast_radius = "1"`:                  "without quotes",
		least + `‸max_blast_radius = -1`:                   "from 0 to",
		least + `‸min_confidence = 50`:                     "from 0 to 1",
		least + `settlement = "‸extrenal"`:                 `did you mean "external"`,
		least + `‸currency = "dollars"`:                    "three-letter code",
		least + `due_after = "‸soon"`:                      `"4h"`,
		least + `‸due_after = 4`:                           "in quotes",
		least + `‸tags = "fraud"`:                          "a list",
		least + `always_block = ["credit", "‸refnd"]`:      `did you mean "refund"`,
		least + `always_block = ["‸vip"]`:                  "goes in tags or other_kinds",
		`‸require_human_for = ["credit"]`:                  `must include "refund"`,
		"‸":                                                `must include "refund"`,
		least + "[[‸rules]]":                               `did you mean "rule"`,
		least + "[‸rule]":                                  "[[rule]]",
		least + "[limits.‸DOLLAR]":                         "[limits.USD]",
		least + "[context]\n‸shift = []":                   "the default first",
		least + "[context]\n‸daily_budget = [\"5\"]":       "[limits]",
		least + "[agents.a]\nonly_kinds = [\"‸credt\"]":    `did you mean "credit"`,
		least + "[agents.a]\n‸budget = 5":                  "daily_budget",
		limits + "‸ceiling = 0.001":                        "decimal places",
		limits + "‸ceiling = -1":                           "negative",
		strings.Replace(limits, "USD", "‸USD", 1):          "ceiling is missing",
		strings.Replace(rule, "[rule", "[‸rule", 1):        "needs a condition",
		rule + "when = 'true'\n‸min_confidence = 0.5":      "top of the file",
		rule + "when = 'true'\n‸temporary = \"yes\"":       "true or false",
		rule + "when = 'true'\ncard = \"{‸amont}\"":        `did you mean "amount"`,
		rule + "ask = 'So?'\nif_no = \"‸allow\"":           "pass, hold",
		rule + `when = '‸amont > 5'`:                       `did you mean "amount"`,
		rule + `when = 'reason == "é" and ‸amont > 5'`:     `did you mean "amount"`,
		rule + "when = '''\namount > 5 and\n  ‸knid'''":    `did you mean "kind"`,
		rule + `when = '‸weather == "fine"'`:               "policy fields",
		rule + `when = '‸context.shift == "x"'`:            "declared under [context]",
		rule + `when = 'kind == "‸refnd"'`:                 `did you mean "refund"`,
		rule + `when = '"‸refnd" != kind'`:                 `did you mean "refund"`,
		rule + `when = 'kind not in ["credit", "‸refnd"]'`: `did you mean "refund"`,
		rule + `when = '"‸high-value" in tags'`:            `did you mean "high_value"`,
		rule + `when = 'weekday == "‸sundy"'`:              `did you mean "sunday"`,
		rule + `when = 'currency == "‸UDS"'`:               "three-letter code",
		rule + `when = 'amount > ‸"5"'`:                    "without quotes",
		rule + `when = 'customer == ‸6'`:                   "in quotes",
		rule + `when = '‸amount'`:                          "compare it",
		rule + `when = '‸tags == "high_value"'`:            "test it with in",
		rule + `when = 'kind ‸= "refund"'`:                 "write it like",
		rule + `when = 'amount ‸% 2 == 0'`:                 "can't use %",
		rule + `when = '‸len(reason) > 0'`:                 "can't use",
		rule + "‸when = \"amount > '5'\"\ncard = '\"5\"'":  "without quotes",

		rule + "when = 'true'\n[[rule]]\n‸id = 'R'\nsays = 'x'\nthen = 'hold'\nwhen = 'true'":  "is taken",
		least + "[[rule]]\nid = 'r'\nsays = 'x'\nthen = '‸allow'\nwhen = 'true'":               "hold, block",
		least + "[[‸rule]]\nid = 'r'\nthen = 'hold'\nwhen = 'true'":                            "has no says",
		least + "[context]\nshift = ['open']\n" + rule[len(least):] + `when = '‸shift == "x"'`: `did you mean "context.shift"`,
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			before, after, _ := strings.Cut(strings.ReplaceAll(marked, "\n", newline), "‸")
			line, column := strings.Count(before, "\n")+1, utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])+1
			_, err := policy.Parse(before + after)
			problems, _ := errors.AsType[policy.Problems](err)
			if len(problems) != 1 || problems[0].Line != line || problems[0].Column != column || !strings.Contains(problems[0].Message, want) {
				t.Errorf("%q\n got %v\nwant line %d, column %d: … %s", before+after, err, line, column, want)
			}
		}
	}
}

func TestEveryMistakeIsReportedInOneRun(t *testing.T) {
	_, err := policy.Parse("due_after = 4\n" + rule + "when = 'amont > 5'\ncolour = 'red'")
	if problems, _ := errors.AsType[policy.Problems](err); len(problems) != 3 || !strings.HasPrefix(err.Error(), "line 1, column 1: ") {
		t.Errorf("got %v", err)
	}
}

func TestLineEndsAByteOrderMarkAndLetterCaseChangeNothing(t *testing.T) {
	in := policy.Input{
		Terms: store.Terms{Kind: store.Refund, Amount: 9000, Currency: store.USD},
		Facts: store.Facts{Refunds30Days: 3, OpenDisputes: 2, Tags: []string{"fraud"}, Context: store.Context{"shift": "closed"}},
	}
	want := parse(t, fixtures.Policy).Evaluate(in)
	for name, text := range map[string]string{
		"CRLF": strings.ReplaceAll(fixtures.Policy, "\n", "\r\n"),
		"BOM":  "\ufeff" + fixtures.Policy,
		"case": strings.NewReplacer(`"refund"`, `"Refund"`, `"block"`, `"BLOCK"`, `"fraud"`, `"Fraud"`, `"closed"`, `"Closed"`,
			"when =", "When =", "[[rule]]", "[[Rule]]", "limits.USD", "Limits.usd", "context.shift", "Context.Shift").Replace(fixtures.Policy),
	} {
		if got := parse(t, text).Evaluate(in); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]time.Duration{"30m": 30 * time.Minute, "4 hours": 4 * time.Hour, "1 Day": 24 * time.Hour} {
		if got := parse(t, least+`due_after = "`+text+`"`).DueAfter; got != want {
			t.Errorf("%s is %s", text, got)
		}
	}
}

// A fixed rule that doesn't compile only holds, so nothing else would show the mistake.
func TestEveryFixedRuleCompilesAsAnOwnersWould(t *testing.T) {
	fixed := 0
	for _, r := range parse(t, fixtures.Policy).Rules {
		if r.Fixed {
			fixed++
			parse(t, "tags = ['fraud']\n"+rule+"when = '"+r.When+"'")
		}
	}
	applied := parse(t, fixtures.Policy).Evaluate(policy.Input{
		Terms: store.Terms{Kind: store.Credit, Amount: 100, Currency: store.USD}, Facts: store.Facts{CustomerKnown: true},
	})
	if fixed == 0 || applied.Verdict != store.Applied {
		t.Errorf("with %d fixed rules, a small credit gives %+v", fixed, applied)
	}
}
