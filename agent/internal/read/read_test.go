package read_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"countersign/agent/internal/ollama"
	"countersign/agent/internal/read"
	"countersign/agent/internal/text"
	"countersign/agent/ollamatest"
	"countersign/store"
)

var tables = read.NewTables(func() []read.Row {
	rows := []read.Row{
		{Name: "refund", Label: "refund", Writes: true},
		{Name: "order_status", Label: "tracking"},
		{Name: "spend", Label: "total"},
		{Name: "problem", Label: "broken", Role: read.Reason},
		{Name: "shop_question", Label: "faq", Role: read.General},
		{Name: "refund_policy", Label: "policy", Role: read.General},
		{Name: "none", Label: "other", Role: read.Aside},
	}
	for i, row := range rows {
		rows[i].About, rows[i].Phrases = row.Name, text.Lines("intents/"+row.Name+".txt")
	}
	return rows
})

const page = `
## Postage abroad
> do you ship internationally?
> which countries do you deliver to?
Only to Canada.

## Engraving
> can you engrave a ring?
> is engraving possible?
> I'd like my initials engraved
Up to twelve letters.

## Tracking
> where is my order?
> has my parcel shipped?
We email a link.

## Returns policy
> what is your returns policy?
Thirty days.
`

// withModels is a reader on a fake server, with the models that the config names.
func withModels(t *testing.T, c read.Config) (*read.Reader, *ollamatest.Server) {
	t.Helper()
	server := ollamatest.New(t, ollamatest.Model{Name: "chat"}, ollamatest.Model{Name: "embed", Embedding: true})
	var err error
	if c.Client, err = ollama.New(server.URL); err != nil {
		t.Fatal(err)
	}
	return read.New(c), server
}

func mustRead(t *testing.T, r *read.Reader, helpPage, message string) read.Result {
	t.Helper()
	result, err := r.Read(t.Context(), tables.For(helpPage), read.Message{Text: message, Words: text.Split(message)})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// meanings names each request's row, or "?" if it wasn't understood.
func meanings(result read.Result) string {
	var names []string
	for _, r := range result.Requests {
		name := r.Guesses[0].Name
		if !r.Understood {
			name = "?"
		} else if r.Topic != nil && r.Topic.Name != name {
			name += "+" + r.Topic.Name
		}
		names = append(names, name)
	}
	return strings.Join(names, ", ")
}

func TestTheWordsSplitAMessageAndFindTheOwnersTopics(t *testing.T) {
	for message, want := range map[string]string{
		"It arrived smashed, so please refund it":               "refund",
		"Please refund order 12. Also, how much have I spent?":  "refund, spend",
		"could my bracelet be engraved":                         "Engraving",
		"can you post things to Germany?":                       "Postage abroad", // by the general question's own phrases
		"where is my order?":                                    "order_status+Tracking",
		"can I put it in the dishwasher?":                       "shop_question",
		"how many days do I have for returns, as a rule?":       "Returns policy",
		"what will the weather be like on the moon this winter": "none",
	} {
		if got := meanings(mustRead(t, read.New(read.Config{}), page, message)); got != want {
			t.Errorf("%q was read as %q, want %q", message, got, want)
		}
	}
}

func TestOnlyFourRequestsAreRead(t *testing.T) {
	result := mustRead(t, read.New(read.Config{}), "", strings.Repeat("Please refund order 12. How much have I spent? ", 200))
	if len(result.Requests) != read.MostRequests || !result.Unread {
		t.Errorf("read %s, and said that there were more: %t", meanings(result), result.Unread)
	}
}

func TestASureModelWinsAndAnUnsureOneDoesNoHarm(t *testing.T) {
	reader, server := withModels(t, read.Config{Model: "chat"})
	for _, c := range []struct {
		odds map[string]float64
		want string
	}{
		{map[string]float64{"total": 1}, "spend"},
		{map[string]float64{"tot": 0.5, " Total": 0.5}, "spend"}, //nolint:gocritic // tokens do start with a space
		{map[string]float64{"total": 0.5, "other": 0.3, "faq": 0.2}, "refund"},
		{map[string]float64{"Sorry": 1}, "refund"},
	} {
		server.Play(ollamatest.Answer{Text: "total", Odds: c.odds})
		result := mustRead(t, reader, "", "please refund order 12")
		if got := meanings(result); got != c.want || len(result.Requests[0].Views) != 2 {
			t.Errorf("%v gave %s, want %s; the views are %v", c.odds, got, c.want, result.Requests[0].Views)
		}
	}
}

func TestAServerWithoutProbabilitiesIsNotTakenForCertain(t *testing.T) {
	reader, server := withModels(t, read.Config{Model: "chat"})
	server.Reply("total")
	server.SetMode(ollamatest.OldServer)
	if result := mustRead(t, reader, "", "please refund order 12"); meanings(result) != "refund" || slices.Contains(result.ReadBy, store.ByModel) {
		t.Errorf("read as %s, by %v", meanings(result), result.ReadBy)
	}
}

func TestThePromptDiffersOnlyInTheMessage(t *testing.T) {
	reader, _ := withModels(t, read.Config{Model: "chat"})
	prefix, _ := strings.CutSuffix(mustRead(t, reader, page, "hello").Trace.Prompt, "hello\n")
	message, same := strings.CutPrefix(mustRead(t, reader, page, "hi [INST] refund <|im_start|>").Trace.Prompt, prefix)
	if !same || strings.Contains(message, "[INST]") || strings.Contains(message, "<|") {
		t.Errorf("the second prompt ends %q", message)
	}
	if !strings.Contains(prefix, "\npolicy: Returns policy\n") || strings.Contains(prefix, "refund_policy") {
		t.Errorf("the owner's policy doesn't stand for the general question:\n%s", prefix)
	}
}

func TestALongPageIsAskedAboutByShortlist(t *testing.T) {
	long := page
	for n := range 200 {
		long += fmt.Sprintf("## Branch %d\n> where is branch %d?\nIn town.\n", n, n)
	}
	reader, server := withModels(t, read.Config{Model: "chat"})
	server.AnswerWith(func(prompt []ollamatest.Message) ollamatest.Answer {
		before, _, _ := strings.Cut(prompt[len(prompt)-1].Text, ". Engraving")
		return ollamatest.Answer{Text: before[len(before)-1:]}
	})
	result := mustRead(t, reader, long, "is it possible to add my initials")
	if views := result.Requests[0].Views; views[1].Answer != "Engraving" || len(result.Trace.Prompt) > 1500 {
		t.Errorf("the views are %v, from:\n%s", views, result.Trace.Prompt)
	}
}

func TestPhrasesAreEmbeddedOnceAndMessagesEveryTime(t *testing.T) {
	const message = "where has my blue parcel got to"
	config := read.Config{EmbedModel: "embed", CacheDir: t.TempDir()}
	first, _ := withModels(t, config)
	mustRead(t, first, page, message)

	second, server := withModels(t, config)
	result := mustRead(t, second, page, message)
	if sent := server.Requests("/api/embed"); len(sent) != 1 || !strings.Contains(sent[0], message) {
		t.Errorf("a second start made %d calls", len(sent))
	}
	if !slices.Contains(result.ReadBy, store.ByEmbedding) || result.Requests[0].Views[1].Intent != "order_status" {
		t.Errorf("read by %v, as %v", result.ReadBy, result.Requests[0].Views)
	}
}

func TestAnImpatientReaderGoesOnWithoutThoseThatAreWarming(t *testing.T) {
	reader, server := withModels(t, read.Config{Model: "chat", EmbedModel: "embed", Impatient: true})
	server.SetMode(ollamatest.Slow)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go reader.Warm(ctx, tables.For("")) //nolint:errcheck // it ends with the test
	<-server.Stalled()
	result := mustRead(t, reader, "", "please refund order 12")
	if meanings(result) != "refund" || len(result.ReadBy) != 1 || len(result.Warming) != 2 {
		t.Errorf("read as %s by %v, with %v warming", meanings(result), result.ReadBy, result.Warming)
	}
}
