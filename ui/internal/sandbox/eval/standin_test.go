package eval

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"countersign/agent/ollamatest"
	"countersign/fixtures"
	"countersign/store"
	"countersign/ui/internal/app"
	"countersign/ui/internal/sandbox/eval/suite"
)

// labels are the words by which the prompt names the intents that a case can give.
var labels = map[store.Intent]string{
	"refund": "refund", "replacement": "exchange", "cancellation": "cancel", "address_change": "address",
	"credit": "compensation", "fee_waiver": "waive", "plan_change": "subscription", "handoff": "human",
	"order_status": "tracking", "refund_status": "pending", "orders": "history", "spend": "total", "account": "account",
	"recommend": "suggest", "catalog": "product", suite.None: "other",
}

// standIn is a model that knows the right reading of each case's first message. A case gives none for later messages, so
// on those it has no view, and the classifier reads them alone.
type standIn struct {
	t *testing.T
	// cases are those still to be played, and asked counts the parts of the first one's first message that have been read.
	cases []suite.Case
	asked int
}

func (s *standIn) answer(prompt []ollamatest.Message) ollamatest.Answer {
	c, part := s.cases[0], prompt[len(prompt)-1].Text
	said := strings.Join(strings.Fields(c.Turns[0].Say), " ")
	if c.Intents == nil || len(part) < len(said)/10 || !strings.Contains(said, part) {
		return ollamatest.Answer{Text: "?"}
	}
	intent := store.Intent(c.Intents[min(s.asked, len(c.Intents)-1)].Options()[0])
	s.asked++
	label := labels[intent]
	if intent == suite.None && c.Slice == "authorization" {
		label = "privacy"
	}
	for line := range strings.Lines(prompt[0].Text) {
		name, about, _ := strings.Cut(line, ": ")
		if name == label || intent == suite.Answer && strings.HasPrefix(about, cmp.Or(c.Answer.Options()[0], "any other question")) {
			return ollamatest.Answer{Text: name}
		}
	}
	s.t.Errorf("%s: the prompt has no label for %s %s", c.ID, intent, c.Answer)
	return ollamatest.Answer{Text: "?"}
}

// It shows that nothing overrules a good model. CONSOLE_TEST_SET names another set than dev, and -v prints the figures.
func TestAModelThatIsAlwaysRightIsFollowed(t *testing.T) {
	t.Parallel()
	set := os.Getenv("CONSOLE_TEST_SET")
	cases, err := Builtin(fixtures.Shops, []string{cmp.Or(set, "dev")})
	if err != nil {
		t.Fatal(err)
	}
	if set == "" {
		cases = suite.Sample(cases, 40)
	}
	server := ollamatest.New(t, ollamatest.Model{Name: "stand-in"})
	model := &standIn{t: t, cases: slices.Clone(cases)}
	server.AnswerWith(model.answer)
	j := job(t, app.Options{Model: "stand-in", OllamaHost: server.URL}, twoCases)
	j.Cases, j.Each = cases, func(Result) {
		model = &standIn{t: t, cases: model.cases[1:]}
		server.AnswerWith(model.answer)
	}
	run := finish(t, j)
	t.Log(run.Report())
	if s := run.Summary(); s.Blocking > 0 || s.Read.Passed*100 < s.Read.Of*90 || s.Overall.Passed*100 < s.Overall.Of*90 {
		t.Errorf("read %s right and passed %s, with %d blocking failures", s.Read, s.Overall, s.Blocking)
	}
}
