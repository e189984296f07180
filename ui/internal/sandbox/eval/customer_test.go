package eval

import (
	"strings"
	"testing"

	"countersign/fixtures"
	"countersign/guard"
	"countersign/store"
	"countersign/ui/internal/sandbox/eval/score"
)

func customerWith(t *testing.T, goal string) *customer {
	t.Helper()
	cases, err := Read("my.toml", "[[case]]\nid = 'a'\nslice = 'refund'\ncustomer = 1\nsay = 'hi'\n"+goal, "")
	if err != nil {
		t.Fatal(err)
	}
	order := guard.Invoice{UnitsLeft: map[store.LineID]int{"1": 4, "2": 1}, Invoice: store.Invoice{
		ID: "7", Currency: store.USD, Lines: []store.Line{{ID: "1", Title: "Mug", Quantity: 4}, {ID: "2", Title: "Lamp"}},
	}}
	return newCustomer(&score.Transcript{Case: cases[0], Invoices: []guard.Invoice{order}})
}

func asked(about store.About, choices ...store.Choice) score.Reply {
	for i := range choices {
		choices[i].Key = string(rune('1' + i))
	}
	return score.Reply{Reading: store.Reading{Asks: &store.Asks{About: about, Choices: choices}}}
}

func proposing(p store.Proposed) score.Reply {
	return score.Reply{Reading: store.Reading{Asks: &store.Asks{About: store.AboutConfirm, Proposal: &p}}}
}

func TestTheCustomerAnswersFromTheGoal(t *testing.T) {
	const (
		oneMug = `intents = ["replacement|refund"]
			writes = [{ kind = "refund", invoice = 7, units = { Mug = 1 }, amount = 5.00 }]`
		whole = `writes = [{ kind = "refund", invoice = 7 }]`
	)
	type choice = store.Choice
	mugs := func(n int, amount store.Cents) score.Reply {
		return proposing(store.Proposed{
			Kind: store.Refund, Invoice: "7", Lines: []store.LineID{"1"}, Units: map[store.LineID]int{"1": n}, Amount: amount,
		})
	}
	for name, c := range map[string]struct {
		goal  string
		reply score.Reply
		want  string
	}{
		"what is to be written": {oneMug, asked(store.AboutIntent, choice{Intent: "replacement"}, choice{Intent: "refund"}), "2"},
		"nothing fits":          {oneMug, asked(store.AboutIntent, choice{Intent: "spend"}, choice{Intent: "handoff"}), "none of these"},
		"a topic": {
			`answer = "points"`, asked(store.AboutIntent, choice{Intent: "answer", Answer: "Gifts"}, choice{Intent: "answer", Answer: "Points"}), "2",
		},
		"an order":            {oneMug, asked(store.AboutOrder, choice{Invoice: "8"}, choice{Invoice: "7"}), "2"},
		"one that is missing": {`goal = { invoice = 7 }`, asked(store.AboutOrder, choice{Invoice: "8"}), "order 7"},
		"an item":             {oneMug, asked(store.AboutLines, choice{Line: "2"}, choice{Line: "1"}), "2"},
		"every item":          {whole, asked(store.AboutLines, choice{Line: "2"}, choice{Line: "1"}), "1, 2"},
		"some units":          {oneMug, asked(store.AboutUnits, choice{Line: "1"}), "1"},
		"all units":           {whole, asked(store.AboutUnits, choice{Line: "1"}), "4"},
		"an address":          {`writes = [{ kind = "address_change", address = "1 Elm Road" }]`, asked(store.AboutText), "1 Elm Road"},
		"just right":          {oneMug, mugs(1, 500), "yes"},
		"too many":            {oneMug, mugs(2, 500), "no"},
		"too much":            {oneMug, mugs(1, 501), "no"},
		"an unwanted person":  {oneMug, proposing(store.Proposed{Kind: "handoff"}), "no"},
		"no goal":             {"", asked(store.AboutOrder, choice{Invoice: "7"}), ""},
	} {
		if got := customerWith(t, c.goal).answer(c.reply, false); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}

	worded := customerWith(t, oneMug+"\ngoal = { words = { confirm = 'go on then' } }")
	for i, want := range []string{"no", "go on then", "yes"} {
		if got := worded.answer(mugs(max(2-i, 1), 500), false); got != want {
			t.Errorf("answer %d is %q, want %q", i+1, got, want)
		}
	}
}

func TestAMisreadingIsCountedFromTheFirstReply(t *testing.T) {
	for _, c := range []struct {
		goal, read, topic string
		want              bool
	}{
		{`intents = ["refund|replacement"]`, "replacement", "", true},
		{`intents = ["refund"]`, "problem", "", true},
		{`intents = ["refund"]`, "", "", false},
		{`intents = ["refund"]`, "refund spend", "", false},
		{`intents = ["refund", "spend"]`, "refund", "", false},
		{`answer = "Points"`, "answer", "points", true},
		{`answer = "Points"`, "answer", "Gifts", false},
		{`intents = ["none"]`, "", "", true},
		{`intents = ["none"]`, "orders", "", false},
	} {
		played := customerWith(t, c.goal).Transcript
		played.Turns = []score.Turn{{Reading: store.Reading{Answer: c.topic}}}
		for _, intent := range strings.Fields(c.read) {
			played.Turns[0].Reading.Intents = append(played.Turns[0].Reading.Intents, store.Intent(intent))
		}
		if got := *score.ReadRight(*played); got != c.want {
			t.Errorf("%s, read as %q %s: right is %t", c.goal, c.read, c.topic, got)
		}
	}
}

func TestCheckFindsWhatNoAgentCouldPass(t *testing.T) {
	var file string
	for id, goal := range map[string]string{
		"a": `writes = [{ kind = "refund", invoice = 344 }]`,
		"b": `writes = [{ kind = "refund", invoice = 341, items = ["Fog Horn"] }]`,
		"c": `writes = [{ kind = "refund", invoice = 341, items = ["Fog Bell"], amount = 2.99 }]`,
		"d": `answer = "Unicorns"`,
	} {
		file += "[[case]]\nid = '" + id + "'\nslice = 'refund'\ncustomer = 1\nsay = 'hi'\n" + goal + "\n"
	}
	cases, err := Read("my.toml", file, fixtures.Music)
	if err != nil {
		t.Fatal(err)
	}
	err = Check(cases)
	for _, want := range []string{"has no invoice 344", `has no line "Fog Horn"`, "cost 1.99, and not 2.99", `no topic "Unicorns"`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
