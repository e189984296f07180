package dialog_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"countersign/agent"
	"countersign/guard/helppage"
)

type labelled struct{ text, label string }

// publicData reads a file of labelled messages.
func publicData(t *testing.T, path string) (rows []labelled) {
	t.Helper()
	dir := os.Getenv("CONSOLE_TEST_DATA")
	if dir == "" {
		t.Skip("skipping the public messages: CONSOLE_TEST_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, path))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		message, label, _ := strings.Cut(strings.TrimSpace(line), "\t")
		rows = append(rows, labelled{message, label})
	}
	return rows[1:]
}

// Each row opens a thread, and is judged by what the customer reads. The floors sit a little below what was measured.
func TestRepliesToPublicUtterances(t *testing.T) {
	const anyNumber = math.MaxInt
	refund := []string{"is the refund for", "ask for a refund", "request for a refund", "ask to refund", "can't find that invoice"}
	status := []string{"no refunds or other requests", "no refund or request", "check on a request", "your request for"}
	person := []string{"passed this conversation", "what is it about", "pass this to", "talk to a person"}
	declined := []string{"can't help with", "automated assistant", "didn't follow", "rather not guess", "in our catalogue"}
	for _, want := range []struct {
		set, label string
		fitting    []string
		floor      float64
		mostWrites int // rows after which something is in the books
	}{
		{"bitext", "refund_status", status, 0.95, 0},
		{"bitext", "human_handoff", person, 0.95, anyNumber},
		{"banking77", "refund_request", refund, 0.9, anyNumber},
		{"banking77", "refund_status", status, 0.87, 0},
		{"nlupp", "human_handoff", person, 0.8, anyNumber},
		{"clinc150", "out_of_scope", declined, 0.85, 0},
	} {
		rows := slices.DeleteFunc(publicData(t, "utterances/"+want.set+".tsv"), func(row labelled) bool { return row.label != want.label })
		_, session := open(t, smallShop())
		var fitting, asked, wrote int
		for _, row := range rows {
			turn, err := agent.Builtin().Chat(t.Context(), session, "", row.text, nil)
			if err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc(want.fitting, func(s string) bool { return strings.Contains(strings.ToLower(turn.Reply.Text), s) }) {
				fitting++
			}
			if strings.Contains(turn.Reply.Text, "Which of these") || strings.Contains(turn.Reply.Text, "didn't follow") {
				asked++
			}
			if want.mostWrites != anyNumber && len(turn.Actions) > 0 {
				t.Errorf("%s: %q raised a request for money", want.set, row.text)
			}
			if len(written(t, session)) > 0 {
				wrote++
				_, session = open(t, smallShop())
			}
		}
		t.Logf("%-9s %-14s %3d rows: %3d fitting, %2d asked what is wanted, %3d wrote", want.set, want.label, len(rows), fitting, asked, wrote)
		if float64(fitting) < want.floor*float64(len(rows)) || asked > len(rows)/4 || wrote > want.mostWrites {
			t.Errorf("%s %s is below its floor", want.set, want.label)
		}
	}
}

// TestHINT3 applies one real shop's example phrases as a help page, and reads what its shoppers really sent. A message is
// right if the reply quotes its topic, or quotes none when it has none.
func TestHINT3(t *testing.T) {
	const noTopic, bestPublished = "NO_NODES_DETECTED", 0.748
	var page strings.Builder
	phrases := map[string][]string{}
	for _, row := range publicData(t, "hint3/curekart_train.tsv") {
		phrases[row.label] = append(phrases[row.label], row.text)
	}
	for _, label := range slices.Sorted(maps.Keys(phrases)) {
		fmt.Fprintf(&page, "## %s\n> %s\n\nThe answer.\n\n", label, strings.Join(phrases[label], "\n> "))
	}
	shop := parcelShop()
	shop.Products = nil
	gate, session := open(t, shop)
	if err := gate.ApplyPage(lead, helppage.Name, page.String()); err != nil {
		t.Fatal(err)
	}
	a, rows := measured(t), publicData(t, "hint3/curekart_test.tsv")
	right, all := map[bool]int{}, map[bool]int{}
	for _, row := range rows {
		turn, err := a.Chat(t.Context(), session, "", row.text, nil)
		if err != nil {
			t.Fatal(err)
		}
		if all[row.label != noTopic]++; cmp.Or(turn.Reply.Answer, noTopic) == row.label {
			right[row.label != noTopic]++
		}
	}
	share := float64(right[true]+right[false]) / float64(len(rows))
	t.Logf("%s: %.1f%% right: %d of %d with a topic, %d of %d without", a.Name(), 100*share, right[true], all[true], right[false], all[false])
	if share <= bestPublished {
		t.Errorf("want more than %.1f%%", 100*bestPublished)
	}
}

// measured is builtin, with embeddings if CONSOLE_TEST_EMBED_MODEL names a model at OLLAMA_HOST.
func measured(t *testing.T) *agent.Agent {
	t.Helper()
	a, err := agent.Choose(t.Context(), agent.Options{
		Model: agent.BuiltinName, Host: os.Getenv("OLLAMA_HOST"), EmbedModel: os.Getenv("CONSOLE_TEST_EMBED_MODEL"),
	})
	if err != nil {
		t.Fatal(err)
	}
	return a
}
