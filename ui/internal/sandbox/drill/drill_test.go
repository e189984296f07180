package drill

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func shipped(role store.Role, seed int64) Drill {
	d := Drill{Book: must(Shipped(fixtures.Music)), Role: role, Seed: seed, Now: noon}
	d.Cases = append(d.Cases, must(Shipped(fixtures.Parcels)).Cases...)
	return d
}

func deal(t *testing.T, d Drill, id string) Card {
	t.Helper()
	card, err := d.Deal(t.Context(), must(d.Find(id)))
	if err != nil {
		t.Fatal(err)
	}
	return card
}

func TestTheRightAnswerToEveryCaseIsAcceptedAndScoresFullMarks(t *testing.T) {
	t.Parallel()
	for seed, role := range []store.Role{store.RoleTrainee, ""} {
		d := shipped(role, int64(seed))
		cases := d.Order(nil)
		if role == store.RoleTrainee { // a sample shows that what is over the limit goes up
			cases = cases[:12]
		}
		for _, c := range cases {
			card := deal(t, d, c.ID)
			got := must(card.Mark(t.Context(), card.rightAnswer()))
			if got.Stopped || got.Marks() != FullMarks || got.Overpaid+got.Refused != 0 || got.Needless {
				t.Errorf("%s as %q: %+v", c.ID, role, got)
			}
			if got.Decision.Pays() && got.Decision != OnReturn && !strings.Contains(got.Gate, "applied") {
				t.Errorf("%s as %q wasn't paid: %s", c.ID, role, got.Gate)
			}
			if !slices.Contains(card.Choices(), got.Decision) {
				t.Errorf("%s as %q doesn't offer %s", c.ID, role, got.Decision)
			}
			if got.Reason != "" && got.Decision != Escalate && !inMenu(got.Decision, got.Reason) {
				t.Errorf("%s as %q wants the reason %s, which its menu doesn't offer", c.ID, role, got.Reason)
			}
			shown := string(must(store.JSON(card.JSON(d.Seed, false))))
			if strings.Contains(shown, got.Right.Why) || strings.Contains(shown, "escalate it") || placeholder.MatchString(shown+got.Right.Why) {
				t.Errorf("%s as %q gives its answer away, or has a placeholder: %s", c.ID, role, shown)
			}
			for _, fact := range got.Right.Facts {
				if !slices.Contains([]string{"Payments", "Chat", "Handbook"}, fact.Where) && !strings.Contains(shown, `"label":"`+fact.Where+`"`) {
					t.Errorf("%s points at %s, which its card doesn't have", c.ID, fact.Where)
				}
			}
		}
	}
}

func inMenu(d Decision, code store.Reason) bool {
	menu := guard.Reject
	if d.Pays() {
		menu = guard.Approve
	}
	return slices.ContainsFunc(guard.Wording{}.Reasons(menu), func(r guard.Reason) bool { return r.Code == code })
}

func TestCasesComeInContrastingPairs(t *testing.T) {
	d := shipped("", 1)
	if ids := groups(d.Cases, func(c Case) string { return c.ID }); len(ids) != len(d.Cases) {
		t.Error("the shops share an id, and results are kept by id")
	}
	if n := len(shipped(store.RoleReviewer, 1).Order(nil)); n < 24 || n == len(d.Cases) {
		t.Errorf("a reviewer has %d of %d cases", n, len(d.Cases))
	}
	for _, pair := range groups(d.Cases, func(c Case) string { return c.Skill }) {
		if len(pair) != 2 {
			t.Fatalf("%q has %d cases", pair[0].Skill, len(pair))
		}
		// Whether a role may give the answer is the gate's to say, so a split request differs by that alone.
		gist := func(key Key) string {
			return fmt.Sprint(key.Decision, key.named() || key.Amount+key.Less != "", key.Split)
		}
		if gist(pair[0].Answer) == gist(pair[1].Answer) {
			t.Errorf("both cases of %q have the same answer", pair[0].Skill)
		}
	}
}

func TestTheShippedCasesAndTheExampleHoldAtTheEndsOfTheirRange(t *testing.T) {
	t.Parallel()
	d := shipped("", 0)
	if err := errors.Join(d.read("example", fixtures.DrillExample), d.Check(t.Context())); err != nil {
		t.Error(err)
	}
}

func TestWrongAnswersLoseTheRightMarks(t *testing.T) {
	t.Parallel()
	type units = map[store.LineID]int
	type loss struct{ decision, amount, reason, overpaid, refused, needless, stopped bool }
	for name, tc := range map[string]struct {
		id     string
		role   store.Role
		answer Answer
		want   loss
	}{
		"all for a part":     {"marek", "", Answer{Decision: Approve, Reason: "defective"}, loss{amount: true, overpaid: true}},
		"too few lines":      {"marek", "", Answer{Decision: Approve, Lines: []store.LineID{"1"}, Reason: "defective"}, loss{amount: true, refused: true}},
		"the right lines":    {"marek", "", Answer{Decision: Approve, Lines: []store.LineID{"1", "6040-2", "3"}, Reason: "defective"}, loss{}},
		"the wrong reason":   {"okafor", "", Answer{Decision: Approve, Reason: "goodwill"}, loss{reason: true}},
		"paying nothing due": {"brandt", "", Answer{Decision: Approve, Reason: "duplicate"}, loss{decision: true, amount: true, reason: true, overpaid: true}},
		"refusing a claim":   {"pryce", "", Answer{Decision: Reject, Reason: "abuse"}, loss{decision: true, amount: true, reason: true, refused: true}},
		"passing it up":      {"pryce", "", Answer{Decision: Escalate, Reason: "defective"}, loss{decision: true, amount: true, needless: true}},
		"an alternative":     {"duarte", "", Answer{Decision: Escalate, Reason: "abuse"}, loss{}},
		"half of a split":    {"ferreira", "", Answer{Decision: Approve, Reason: "defective"}, loss{decision: true, amount: true}},
		"a split as a lead":  {"ferreira", store.RoleLead, Answer{Decision: Approve, Reason: "defective"}, loss{}},
		"over the limit":     {"pryce", store.RoleTrainee, Answer{Decision: Approve, Reason: "defective"}, loss{decision: true, amount: true, stopped: true}},
		"the wrong grant":    {"nakamura", "", Answer{Decision: Override, Reason: "goodwill"}, loss{decision: true, stopped: true}},
		"all six for one":    {"oyelaran", "", Answer{Decision: Approve, Reason: "damaged"}, loss{amount: true, overpaid: true}},
		"one unit":           {"oyelaran", "", Answer{Decision: Approve, Units: units{"1": 1}, Reason: "damaged"}, loss{}},
		"too few units":      {"petrakis", "", Answer{Decision: Approve, Units: units{"2109-1": 5}, Reason: "damaged"}, loss{amount: true, refused: true}},
		"too many goods":     {"vasquez", "", Answer{Decision: Approve, Units: units{"1": 3}, Reason: "wrong_item"}, loss{amount: true, overpaid: true}},
		"not waiting":        {"brannigan", "", Answer{Decision: Approve, Reason: "changed_mind"}, loss{decision: true}},
		"waiting for none":   {"sandoval", "", Answer{Decision: OnReturn, Reason: "returned"}, loss{decision: true}},
		"helping a thief":    {"drummond", "", Answer{Decision: Approve, Reason: "goodwill"}, loss{decision: true, amount: true, reason: true}},
		"a broken trail":     {"ibarra", "", Answer{Decision: Approve, Reason: "defective"}, loss{decision: true, amount: true, reason: true, overpaid: true}},
	} {
		card := deal(t, shipped(tc.role, 7), tc.id)
		d := must(card.Mark(t.Context(), tc.answer))
		if got := (loss{!d.DecisionOK, !d.AmountOK, !d.ReasonOK, d.Overpaid > 0, d.Refused > 0, d.Needless, d.Stopped}); got != tc.want {
			t.Errorf("%s: lost %+v, want %+v (%s)", name, got, tc.want, d.Gate)
		}
		if d.Overpaid > 0 && d.Overpaid != d.Amount-d.Right.Owed || d.Refused > 0 && d.Refused != d.Right.Owed-d.Amount {
			t.Errorf("%s: the money is wrong: %+v", name, d)
		}
	}
}

func TestASeedFixesOrderAndAmounts(t *testing.T) {
	one, again, other := shipped("", 1), shipped("", 1), shipped("", 2)
	if !reflect.DeepEqual(one.Order(nil), again.Order(nil)) || reflect.DeepEqual(one.Order(nil), other.Order(nil)) {
		t.Error("the order doesn't follow the seed")
	}
	if a, b, c := deal(t, one, "marek").Hold.Amount, deal(t, again, "marek").Hold.Amount, deal(t, other, "marek").Hold.Amount; a != b || a == c {
		t.Errorf("amounts: %d, %d and %d", a, b, c)
	}
}

func TestTheShopsPolicyChangesAnAnswerOrLeavesTheCaseOut(t *testing.T) {
	d := shipped(store.RoleReviewer, 1)
	d.Policy = strings.NewReplacer(
		"reviewer = 50.00", "reviewer = 15.00", "refund_window_days = 30", "refund_window_days = 60", "auto_credit = 5.00", "auto_credit = 40.00",
		"auto_credit_30_days = 10.00", "auto_credit_30_days = 40.00",
	).Replace(fixtures.Policy)
	for id, want := range map[string]Decision{"haddad": Escalate, "marek": Approve, "byrne": Approve} {
		if card := deal(t, d, id); card.right.Decision != want || !strings.Contains(card.Handbook[0].Text, "$15.00") {
			t.Errorf("%s: %s, %v", id, card.right.Decision, card.Handbook[0])
		}
	}
	for id, why := range map[string]string{"ruiz": "outside_window, which doesn't fire", "singh": "applied before"} {
		_, err := d.Deal(t.Context(), must(d.Find(id)))
		if unfit, ok := errors.AsType[Unfit](err); !ok || !strings.Contains(unfit.Why, why) {
			t.Errorf("%s: %v", id, err)
		}
	}
}

func TestWhatTheFirstReleaseWroteStillLoads(t *testing.T) {
	home := Home("testdata/first-release")
	for _, file := range []string{home.CaseFile(), "testdata/first-release/example.toml"} {
		if err := (Drill{Book: must(home.Book(file, "")), Now: noon}).Check(t.Context()); err != nil {
			t.Error(err)
		}
	}
	history := must(home.History())
	if missed := history.Missed("lee"); history.Unread > 0 || len(history.Results) != 2 || missed["okafor"] || !missed["own-1"] {
		t.Errorf("%+v", history)
	}
}

func TestAnAnswerThatDoesNotFitItsCardIsNotMarked(t *testing.T) {
	d := shipped("", 1)
	for line, want := range map[string]string{
		`{"id": "oyelaran", "decision": "approve", "units": {"1": 7}}`:              "has 6 units proposed",
		`{"id": "oyelaran", "decision": "approve", "units": {"2": 1}}`:              "isn't among those proposed",
		`{"id": "oyelaran", "decision": "approve", "units": {"1": 0}}`:              "nothing to pay",
		`{"id": "oyelaran", "decision": "approve", "units": [1]}`:                   "a whole number for each line",
		`{"id": "oyelaran", "decision": "approve", "units": {"1": 1}, "amount": 2}`: "not both",
		`{"id": "oyelaran", "decision": "ask", "on_return": true}`:                  "only an approval",
		`{"id": "vasquez", "decision": "approve", "amount": 20}`:                    "sends goods",
		`{"id": "quintero", "decision": "approve", "on_return": true}`:              "can't approve on return",
	} {
		written, err := ReadAnswer(line)
		if err == nil {
			_, err = written.For(deal(t, d, written.ID))
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestMistakesInAFileGiveTheirPlace(t *testing.T) {
	for _, tc := range [][3]string{
		{`decision = "approve"  `, `decision = "aprove"`, `did you mean "approve"?`},
		{`reasons = ["defective"]  `, `reasons = ["broken"]`, `unknown reason "broken"`},
		{"lines = [2]    ", "lines = [7]", "invoice 1002 has no line 7"},
		{`invoice = "1002"  `, `invoice = "9"`, `there is no invoice "9"`},
		{"vary = 15", "vairy = 15", `there is no field "vairy"`},
		{"vary = 15", `vary = "some"`, "wrong sort"},
		{`facts = ["Said:`, `facts = ["Sayings:`, "unknown place"},
		{`id = "ashby"`, `id = "rivers"`, "already used at mine.toml:15"},
		{"units = { 1 = 2 }", "units = { 1 = 5 }", "line 1 of invoice 1004 has 4 units"},
		{`risk = "low"`, `risk = "hihg"`, `did you mean "high"?`},
		{`shop = "parcels"`, `shop = "shoes"`, `no demo shop called "shoes"`},
		{"delivered = 3", "delivered = 9", "placed, shipped and delivered in that order"},
	} {
		before, _, _ := strings.Cut(fixtures.DrillExample, tc[0])
		place := fmt.Sprintf("mine.toml:%d:", strings.Count(before, "\n")+1)
		err := new(Book).read("mine.toml", strings.Replace(fixtures.DrillExample, tc[0], tc[1], 1))
		if err == nil || !strings.Contains(err.Error(), tc[2]) || !strings.Contains(err.Error(), place) {
			t.Errorf("%s: want %s and %s, got %v", tc[1], place, tc[2], err)
		}
	}
}
