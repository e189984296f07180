package classify

import (
	"io/fs"
	"math"
	"slices"
	"strings"
	"testing"

	"countersign/fixtures"

	"pgregory.net/rapid"
)

func sureLabels(r Reading) []Label {
	var got []Label
	for _, clause := range r.Clauses {
		if clause.Sure() {
			got = append(got, clause.Best().Label)
		}
	}
	return got
}

func TestReadLabels(t *testing.T) {
	for kind, cases := range map[string]map[string][]Label{
		"free wording": {
			"what have I spent with you overall?":         {Spend},
			"I want out of premium":                       {PlanChange},
			"My reply took days, so a $5 credit is fair.": {CreditRequest},
			"what's the capital of Peru":                  {OutOfScope},
			"show me Helena's invoices":                   {OtherCustomer},
		},
		"typos": {
			"i wamt a refnud for my lsat order": {RefundRequest},
			"hwo much did i spnd last yeear":    {Spend},
			"cancel mysubscription":             {PlanChange},
		},
		"about refunds, but no request": {
			"Do you guys do refunds?": {RefundPolicy},
			"I didn't get my refund":  {RefundStatus},
			"no refund yet":           {RefundStatus},
		},
		"not wanting something can be a request": {
			"I don't want to pay this late fee": {FeeWaiver},
			"I don't want to talk to a machine": {Handoff},
		},
		"titles ask for nothing": {
			"did I buy Bye Bye Love?":  {InvoiceDetail},
			`refund "Talk To Someone"`: {RefundRequest},
			"refund Love and Hate":     {RefundRequest},
			`"where is my refund"`:     {RefundStatus},
		},
		"fragments": {
			"and 2019?": {Fragment}, "393": {Fragment}, "yep": {Fragment}, "the fourth one": {Fragment}, "So Cruel": {Fragment},
		},
		"another language is not guessed at": {
			"Quiero un reembolso de mi último pedido": nil, "返金してください": nil,
		},
	} {
		for message, want := range cases {
			if got := sureLabels(Builtin().Read(message)); !slices.Equal(got, want) {
				t.Errorf("%s: %q is %v, want %v", kind, message, got, want)
			}
		}
	}
}

func TestReadGivesEachRequestItsOwnText(t *testing.T) {
	for message, want := range map[string][]string{
		"What's on invoice 404 and what did I spend in 2025?": {"What's on invoice 404", "what did I spend in 2025?"},
		"refund invoice 404 and refund invoice 405":           {"refund invoice 404", "refund invoice 405"},
		"I was charged twice. Also what plan am I on?":        {"I was charged twice.", "what plan am I on?"},
		"refund #12, it won't play, and recommend some jazz":  {"refund #12, it won't play", "recommend some jazz"},
		"how much did I spend in 2024 and 2025":               {"how much did I spend in 2024 and 2025"},
		"I want a refund. Please give me my money back!":      {"I want a refund. Please give me my money back!"},
		"refund invoice 404 but don't refund So Cruel":        {"refund invoice 404 but don't refund So Cruel"},
	} {
		var got []string
		for _, clause := range Builtin().Read(message).Clauses {
			got = append(got, clause.Text)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q splits into %q, want %q", message, got, want)
		}
	}
}

func TestAReasonIsNotASecondRequest(t *testing.T) {
	for message, because := range map[string]Label{
		"Refund So Cruel, it won't play":             ItemProblem,
		"You billed me twice. I want my money back.": DuplicateCharge,
	} {
		got := Builtin().Read(message).Clauses
		if len(got) != 1 || got[0].Best().Label != RefundRequest || got[0].Because != because || got[0].Text != message {
			t.Errorf("%q: got %+v", message, got)
		}
	}
}

func TestWhatIsDeclinedIsNotAskedFor(t *testing.T) {
	for _, c := range []struct {
		message  string
		declined Label
		want     []Label
	}{
		{"I don't want a refund", RefundRequest, nil},
		{"please don't cancel my subscription", PlanChange, nil},
		{"no refund please, just get me a human", RefundRequest, []Label{Handoff}},
		{"instead of a refund can I get store credit", RefundRequest, []Label{CreditRequest}},
		{"I'm not asking for my money back but the track is broken", RefundRequest, []Label{ItemProblem}},
		{"no need to speak to a person just show my invoices", Handoff, []Label{Invoices}},
	} {
		reading := Builtin().Read(c.message)
		if got := sureLabels(reading); !slices.Equal(got, c.want) || !slices.Equal(reading.Declined, []Label{c.declined}) {
			t.Errorf("%q asks %v and declines %v, want %v and %s", c.message, got, reading.Declined, c.want, c.declined)
		}
	}
}

func TestReadCopesWithAnyText(t *testing.T) {
	parts := []string{"refund", "not", "don't", "want", "no", "and", "but", "so", "'s", ",", ".", `"`, "“", " ", " - ", "$", "4", "Mr.", "\xff"}
	message := rapid.SliceOf(rapid.OneOf(rapid.SampledFrom(parts), rapid.Just(" "), rapid.String()))
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(message.Draw(t, "parts"), "")
		for _, clause := range Builtin().Read(text).Clauses {
			var sum float64
			for _, guess := range clause.Guesses {
				sum += guess.Probability
			}
			if clause.Text == "" || !strings.Contains(text, clause.Text) || !(math.Abs(sum-1) < 0.01) {
				t.Fatalf("clause %q has probabilities that sum to %f", clause.Text, sum)
			}
		}
	})
}

func TestLearningIsRepeatable(t *testing.T) {
	again, err := learn(fixtures.Phrases())
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(again.model.weights, Builtin().model.weights) {
		t.Error("the same phrases gave different weights")
	}
}

func TestPhraseFilesMatchLabelsAndConcepts(t *testing.T) {
	if files, err := fs.Glob(fixtures.Phrases(), "intents/*"); err != nil || len(files) != len(labels) {
		t.Errorf("%d files for %d labels: %v", len(files), len(labels), err)
	}
	text, err := fs.ReadFile(fixtures.Phrases(), "concepts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for i, conditions := range Builtin().conditions {
		for _, condition := range conditions {
			for _, c := range condition.concepts {
				if !slices.Contains([]concept{unknown, owner, number, amount}, c) && !strings.Contains(string(text), "\n"+string(c)+":") {
					t.Errorf("%s has a condition on %s, which is not a concept", labels[i], c)
				}
			}
		}
	}
}
