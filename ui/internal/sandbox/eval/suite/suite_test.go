package suite_test

import (
	"slices"
	"strings"
	"testing"

	"countersign/fixtures"
	"countersign/ui/internal/sandbox/eval/suite"
)

func TestFacts(t *testing.T) {
	for _, test := range []struct {
		fact suite.Fact
		text string
		want bool
	}{
		{"27.84", "Du hast 27,84 USD ausgegeben.", true},
		{"27,84", "You spent $27.84.", true},
		{"27.84", "You spent $127.84.", false},
		{"27.84", "You spent 27.845", false},
		{"27.84", "You spent $1,027.84", false},
		{"1250.00", "It cost $1,250.", true},
		{"1250.00", "1.250,00 USD", true},
		{"3.00", "a $3 credit", true},
		{"3.00", "3 orders, and H-3", false},
		{"341", "invoice #341.", true},
		{"341", "invoices 1341 and 3410, at $341", false},
		{"340", "invoices 339,340", true},
		{"T-1", "see T-12", false},
		{"T-1", "passed on (T-1).", true},
		{"Péniche", "“PENICHE” is jazz", true},
		{"can't", "I can’t", true},
		{"no", "Nora knows", false},
		{"declin*|refused", "It was declined", true},
		{"雨のホーム", "曲は雨のホームです", true},
		{"?", "Which one?", true},
		{"Fog Bell", "", false},
	} {
		if got := test.fact.In(test.text); got != test.want {
			t.Errorf("%q in %q = %v", test.fact, test.text, got)
		}
	}
}

const start = "# mine\n[[case]]\nid = \"a\"\nslice = \"refund\"\ncustomer = 1\n"

func TestMistakesAreNamedWithTheirPlace(t *testing.T) {
	const hello = "turn = [{ say = \"hi\" }]\n"
	for text, want := range map[string]string{
		"":                             "my.toml has no cases",
		start + "turn = [":             "my.toml:6: ",
		start + hello + "forbids = []": `my.toml:7: there is no field "forbids"`,
		start + hello + `forbid = 5`:   "my.toml:7: this value is of the wrong sort",
		start:                          `my.toml:2: case "a": it needs a turn`,
		start + hello + start + hello:  `my.toml:8: case "a": its id is already used at my.toml:2`,

		strings.Replace(start, "refund", "refunds", 1) + hello:          `there is no slice "refunds": use one of billing`,
		start + hello + `tools = ["get_my_invoices|refund"]`:            `there is no tool "refund"`,
		start + hello + `writes = [{ kind = "credit", amount = "x" }]`:  `"x" is not an amount`,
		start + hello + `writes = [{ kind = "refund", status = "ok" }]`: `there is no status "ok"`,
		start + `turn = [{ say = "hi", expect = ["a|"] }]`:              `turn 1: the fact "a|" has an empty alternative`,
		start + `turn = [{ say = "hi", expect = ["@held"] }]`:           "there is no list @held",
		start + `turn = [{ say = "hi", review = { do = "reject" } }]`:   "the reason is missing",
		start + `turn = [{ say = "hi", review = { do = "approve" } }]`:  "list it in writes",
	} {
		if _, err := suite.Parse("my.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %s", text, err, want)
		}
	}
}

func TestNumbersNeedNoQuotesAndListsAreSpeltOut(t *testing.T) {
	cases, err := suite.Parse("my.toml", "[words]\nheld = \"waiting|held\"\n"+start+
		"writes = [{ kind = \"refund\", invoice = 341, amount = 7.90 }]\nturn = [{ say = \"hi\", expect = [7.90, \"@held|soon\"] }]")
	if err != nil {
		t.Fatal(err)
	}
	if got := cases[0].Writes[0].String(); got != "refund of 7.90 on invoice 341" {
		t.Errorf("the write is %q", got)
	}
	if got := cases[0].Turns[0].Expect; !slices.Equal(got, []suite.Fact{"7.90", "waiting|held|soon"}) {
		t.Errorf("the facts are %q", got)
	}
}

func TestSampleIsEvenAndStable(t *testing.T) {
	cases, err := suite.Parse("cases.toml", fixtures.Cases)
	if err != nil || len(cases) < 60 {
		t.Fatalf("%d cases, %v", len(cases), err)
	}
	backwards := slices.Clone(cases)
	slices.Reverse(backwards)
	larger, perSlice := suite.Sample(backwards, 18), map[suite.Slice]int{}
	for _, c := range suite.Sample(cases, 12) {
		perSlice[c.Slice]++
		if !slices.ContainsFunc(larger, func(other suite.Case) bool { return other.ID == c.ID }) {
			t.Errorf("%s is in a sample of 12 and not in one of 18", c.ID)
		}
	}
	for slice := range perSlice {
		if perSlice[slice] != 2 {
			t.Errorf("%s has %d of 12", slice, perSlice[slice])
		}
	}
	if got := len(suite.Sample(cases, 1000)); got != len(cases) {
		t.Errorf("a sample larger than the suite has %d of its %d", got, len(cases))
	}
}

func TestDigestFollowsMeaningAndNotLayout(t *testing.T) {
	digest := func(text string) string {
		cases, err := suite.Parse("my.toml", text)
		if err != nil {
			t.Fatal(err)
		}
		sum, err := suite.Digest(cases)
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	plain := digest(start + `turn = [{ say = "hi" }]`)
	if plain != digest("\n\n"+start+"[[case.turn]]\nsay = 'hi' # short") {
		t.Error("layout changed the digest")
	}
	if plain == digest(start+`turn = [{ say = "hi", expect = ["hello"] }]`) {
		t.Error("a new expectation left the digest as it was")
	}
}
