package answers_test

import (
	"fmt"
	"strings"
	"testing"

	"countersign/guard"
	"countersign/guard/helppage"
	"countersign/store"
	"countersign/ui/internal/answers"
	"countersign/ui/internal/app"
)

const lead store.Name = "lena"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// missing is a demo store in which customers 1 and 2 take turns to ask these, and get no answer.
func missing(t *testing.T, questions ...string) *guard.Gate {
	t.Helper()
	gate := must(app.Init(app.Options{Data: t.TempDir(), Reviewer: lead}, true, false)).Gate
	t.Cleanup(gate.Close)
	for i, question := range questions {
		turn := must(must(gate.Play(lead, store.CustomerID(fmt.Sprint(i%2+1)))).Begin("", question))
		must(turn.Finish(guard.Reply{Text: "Sorry.", Reading: store.Reading{Missed: turn.Message}}))
	}
	return gate
}

func listed(t *testing.T, gate *guard.Gate) (lines string) {
	t.Helper()
	for _, q := range must(answers.Missed(t.Context(), gate)) {
		lines += fmt.Sprintf("%d by %d: %s\n", len(q.Misses), q.Customers(), strings.ToLower(q.Text))
	}
	return lines
}

func TestLikeQuestionsAreListedTogetherUntilTheirCustomerIsErased(t *testing.T) {
	gate := missing(t, "do you engrave rings", "Is there parking at your warehouse", "Do you ENGRAVE rings", "engraving on a ring?",
		"do you engrave spoons", "warehouse parking please", "can my rings be engraved", "Is there parking at your warehouse")
	const want = "4 by 2: do you engrave rings\n3 by 1: is there parking at your warehouse\n1 by 1: do you engrave spoons\n"
	if got := listed(t, gate); got != want {
		t.Errorf("got\n%s", got)
	}
	must(gate.Erase(t.Context(), lead, "2"))
	if got := listed(t, gate); got != "3 by 1: do you engrave rings\n1 by 1: do you engrave spoons\n" {
		t.Errorf("after erasing, got\n%s", got)
	}
}

func TestAQuestionLeavesTheListOnceThePageHasIt(t *testing.T) {
	gate := missing(t, "Maren here (maren@example.test, order #341): do you engrave rings", "is there parking at the warehouse")
	var question answers.Question
	for _, q := range must(answers.Missed(t.Context(), gate)) {
		if strings.Contains(q.Text, "engrave") {
			question = q
		}
	}
	if got := question.Draft(); got != "here order do you engrave rings" {
		t.Errorf("the draft is %q", got)
	}
	lesson := answers.Lesson{Question: question, Asking: "can you put initials on it", Heading: "Engraving", Answer: "We can't."}
	if err := answers.Teach(gate, "stranger", lesson); err == nil || !strings.Contains(listed(t, gate), "engrave") {
		t.Errorf("someone who is no lead taught it: %v", err)
	}
	if err := answers.Teach(gate, lead, lesson); err != nil {
		t.Fatal(err)
	}
	if first := answers.Ranked(must(answers.Page(gate)), "initials please")[0]; first.Heading != "Engraving" {
		t.Errorf("the likest topic is %q", first.Heading)
	}
	if got := listed(t, gate); got != "1 by 1: is there parking at the warehouse\n" {
		t.Errorf("after teaching, got\n%s", got)
	}
	if err := gate.ApplyPage(lead, helppage.Name, "## Parking at our warehouse\n> warehouse parking\nThere is none."); err != nil {
		t.Fatal(err)
	}
	if got := listed(t, gate); got != "" {
		t.Errorf("after a new page, got\n%s", got)
	}
}

func TestAGuessIsAMissUnlessTheCustomerTakesItUp(t *testing.T) {
	gate := missing(t)
	guesses := &store.Asks{About: store.AboutIntent, Choices: []store.Choice{{Intent: "answer", Answer: "Gifts"}, {Intent: "handoff"}}}
	for question, next := range map[string]store.Reading{
		"taken up":    {Answer: "Gifts"},
		"turned down": {Missed: "turned down"},
		"handed over": {Intents: []store.Intent{"handoff"}},
	} {
		session := must(gate.Play(lead, "1"))
		first := must(session.Begin("", question))
		must(first.Finish(guard.Reply{Text: "Which?", Reading: store.Reading{Missed: question, Asks: guesses}}))
		must(must(session.Begin(first.Thread, "1")).Finish(guard.Reply{Text: "Well.", Reading: next}))
	}
	questions := must(answers.Missed(t.Context(), gate))
	if got := listed(t, gate); len(questions) != 2 || !strings.Contains(got, "1 by 1: turned down") || !strings.Contains(got, "handed over") {
		t.Fatalf("got\n%s", got)
	}
	if err := gate.Dismiss(lead, append(questions[0].Misses, questions[1].Misses...)); err != nil || listed(t, gate) != "" {
		t.Errorf("after dismissing: %v\n%s", err, listed(t, gate))
	}
}
