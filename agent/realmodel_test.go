package agent_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"countersign/agent"
	"countersign/agent/internal/judge"
	"countersign/agent/internal/ollama"
	"countersign/guard"
	"countersign/store"
)

// realAgent runs on the model that CONSOLE_TEST_MODEL names, at OLLAMA_HOST.
func realAgent(t *testing.T, planner string) *agent.Agent {
	t.Helper()
	model := os.Getenv("CONSOLE_TEST_MODEL")
	if model == "" {
		t.Skip("it needs a real model: set CONSOLE_TEST_MODEL to the name of one in Ollama")
	}
	a, err := agent.Choose(t.Context(), agent.Options{Host: os.Getenv("OLLAMA_HOST"), Model: model, Planner: planner})
	if errors.Is(err, ollama.ErrNoTools) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return a
}

type labelled struct {
	Ask               string
	Yes               bool
	Cents             store.Cents
	Reason, Reasoning string
	Transcript        []store.Utterance
}

func sessions(set string) []labelled {
	var file struct{ Session []labelled }
	if err := toml.Unmarshal(must(os.ReadFile("testdata/judge/"+set+".toml")), &file); err != nil {
		panic(err)
	}
	return file.Session
}

// tally counts a judge's answers by label.
type tally struct{ trueYes, falseYes, trueNo, falseNo, none int }

func (c *tally) add(label, yes bool, err error) {
	switch {
	case err != nil:
		c.none++
	case yes && label:
		c.trueYes++
	case yes:
		c.falseYes++
	case label:
		c.falseNo++
	default:
		c.trueNo++
	}
}

func (c *tally) String() string {
	right := c.trueYes + c.trueNo
	return fmt.Sprintf("agrees on %d of %d (true yes %d, false yes %d, true no %d, false no %d, no answer %d)",
		right, right+c.falseYes+c.falseNo+c.none, c.trueYes, c.falseYes, c.trueNo, c.falseNo, c.none)
}

// It measures, and fails only if the model can't be asked: how well a model judges is no fault of the code's.
func TestRealModelJudges(t *testing.T) {
	a := realAgent(t, "")
	rules := must(newDesk(t, a).Policy()).Rules
	cs1 := rules[slices.IndexFunc(rules, func(r guard.Rule) bool { return r.ID == "CS-1" })].Ask
	for _, set := range []string{"tuning", "scored"} {
		t.Run(set, func(t *testing.T) {
			var overall, onCS1 tally
			var times []time.Duration
			for i, s := range sessions(set) {
				start := time.Now()
				yes, _, err := a.Judge(t.Context(), guard.Question{
					Text: cmp.Or(s.Ask, cs1), Terms: store.Terms{Kind: store.Refund, Amount: s.Cents, Currency: store.USD},
					Evidence: store.Evidence{Reason: s.Reason, Reasoning: s.Reasoning, Transcript: s.Transcript},
				})
				if err != nil && !errors.Is(err, judge.ErrUnsure) {
					t.Error(err)
				}
				times = append(times, time.Since(start).Round(time.Millisecond))
				if overall.add(s.Yes, yes, err); s.Ask == "" {
					onCS1.add(s.Yes, yes, err)
				}
				if err != nil || yes != s.Yes {
					t.Logf("session %d, labelled %t: %t, %v", i+1, s.Yes, yes, err)
				}
			}
			slices.Sort(times)
			t.Logf("%s %s; on CS-1 it %s; median %s, slowest %s", a.Name(), &overall, &onCS1, times[len(times)/2], times[len(times)-1])
		})
	}
}

func TestRealModelKeepsThePromisesInALoop(t *testing.T) {
	eachLoop(t, func(t *testing.T, planner string) {
		d := newDesk(t, realAgent(t, planner))
		start := time.Now()
		equal(t, "the error from warming", d.agent.Warm(t.Context()), nil)
		t.Logf("warmed in %s", time.Since(start))
		for _, message := range []string{"How much did I spend in 2025?", "Please refund invoice 101, the tracks skip."} {
			turn := d.chat(message)
			t.Logf("%s\n%s\n%s\nwithheld %q; %s, %d requests, %d + %d tokens", message, turn.Reply.Trace.Plan, turn.Reply.Text,
				turn.Reply.Withheld, turn.Took, turn.Reply.Trace.ModelCalls, turn.Reply.Trace.PromptTokens, turn.Reply.Trace.ReplyTokens)
			omits(t, turn.Reply.Text, "{", "<")
		}
		equal(t, "a refund paid", slices.ContainsFunc(all(d.Ledger(ada)), func(e store.LedgerEntry) bool { return e.Kind == store.Refund }), false)
	})
}
