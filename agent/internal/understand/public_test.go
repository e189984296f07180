package understand

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"countersign/agent/internal/classify"
	"countersign/agent/internal/ollama"
	"countersign/fixtures"
)

// row is a public utterance, under its publisher's set and its label there.
type row struct{ set, label, text string }

func publicRows(t *testing.T) []row {
	t.Helper()
	dir := os.Getenv("CONSOLE_TEST_DATA")
	if dir == "" {
		t.Skip("skipping the public utterances: CONSOLE_TEST_DATA is not set")
	}
	var rows []row
	for _, set := range []string{"bitext", "banking77", "nlupp", "clinc150"} {
		data, err := os.ReadFile(filepath.Join(dir, "utterances", set+".tsv"))
		if err != nil {
			t.Fatal(err)
		}
		for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
			text, label, _ := strings.Cut(strings.TrimSpace(line), "\t")
			rows = append(rows, row{set, label, text})
		}
	}
	return rows
}

// accepted lists our labels for a row. Any polite answer will do for what is not the shop's business.
func (r row) accepted() []classify.Label {
	switch r.label {
	case "human_handoff":
		return []classify.Label{classify.Handoff}
	case "invoice_lookup":
		return []classify.Label{classify.Invoices, classify.InvoiceDetail}
	case "out_of_scope", "small_talk":
		return slices.DeleteFunc(classify.Labels(), classify.Label.Business)
	}
	return []classify.Label{classify.Label(r.label)}
}

// tally counts how rows were routed.
type tally struct {
	rows    int
	right   int // an accepted label is an intent, or the reason for one
	fitting int // not right, but it is among the doubts
	asked   int // there is no intent, so the customer is asked
	stray   int // an intent that was not meant would ask for money or a person
}

func (c *tally) add(r row, plan Plan) {
	accepted := func(l classify.Label) bool { return slices.Contains(r.accepted(), l) }
	c.rows++
	switch {
	case slices.ContainsFunc(plan.Intents, func(i Intent) bool { return accepted(i.Label) || accepted(i.Because) }):
		c.right++
	case slices.ContainsFunc(plan.Doubt, accepted):
		c.fitting++
	}
	if len(plan.Intents) == 0 {
		c.asked++
	}
	if slices.ContainsFunc(plan.labels(), func(l classify.Label) bool {
		return !accepted(l) && l.Raises()
	}) {
		c.stray++
	}
}

// The phrases are tuned on Bitext. The floors sit a little below what was measured, to catch a change for the worse.
func TestBuiltinOnPublicUtterances(t *testing.T) {
	rows := publicRows(t)
	for _, want := range []struct {
		set, label    string
		routed, stray float64 // the least share that is right or fitting, and the most that is stray
	}{
		{"bitext", "complaint", 0.95, 0.02},
		{"bitext", "human_handoff", 0.95, 0.02},
		{"bitext", "invoice_lookup", 0.95, 0.02},
		{"bitext", "plan_change", 0.9, 0.03},
		{"bitext", "refund_policy", 0.95, 0.02},
		{"bitext", "refund_request", 0.75, 0.17}, // Bitext files "compensation" here, and we under credit
		{"bitext", "refund_status", 0.95, 0.02},
		{"banking77", "refund_request", 0.8, 0.03},
		{"banking77", "refund_status", 0.9, 0.08},
		{"banking77", "duplicate_charge", 0.9, 0.1}, // many also ask for the money back, which counts as stray
		{"banking77", "unrecognised_charge", 0.95, 0.13},
		{"nlupp", "human_handoff", 0.8, 0.1},
		{"clinc150", "out_of_scope", 0.83, 0.02},
		{"clinc150", "small_talk", 0.85, 0.02},
	} {
		var got tally
		for _, r := range rows {
			if r.set == want.set && r.label == want.label {
				got.add(r, read(t, Builtin(), nil, r.text))
			}
		}
		t.Logf("%-10s %-20s %+v", want.set, want.label, got)
		share := func(n int) float64 { return float64(n) / float64(got.rows) }
		if got.rows == 0 || share(got.right+got.fitting) < want.routed || share(got.stray) > want.stray || share(got.asked) > 0.3 {
			t.Errorf("%s %s is below its floor", want.set, want.label)
		}
	}
}

func TestNoPhraseIsAPublicRow(t *testing.T) {
	plain := func(text string) string {
		return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(".,?!", r) }), " ")
	}
	public := map[string]bool{}
	for _, r := range publicRows(t) {
		public[plain(r.text)] = true
	}
	for _, label := range classify.Labels() {
		text, err := fs.ReadFile(fixtures.Phrases(), "intents/"+string(label)+".txt")
		if err != nil {
			t.Fatal(err)
		}
		for phrase := range strings.Lines(string(text)) {
			if public[plain(phrase)] {
				t.Errorf("%s has a public row: %s", label, strings.TrimSpace(phrase))
			}
		}
	}
}

func realModel(t *testing.T) *Model {
	t.Helper()
	name := os.Getenv("CONSOLE_TEST_MODEL")
	if name == "" {
		t.Skip("skipping the real model: CONSOLE_TEST_MODEL is not set")
	}
	client, err := ollama.New(os.Getenv("OLLAMA_HOST"))
	if err != nil {
		t.Fatal(err)
	}
	model := NewModel(client, name)
	if err := model.Warm(t.Context()); err != nil {
		t.Fatal(err)
	}
	return model
}

func TestARealModelDoesNoHarmInEnglish(t *testing.T) {
	const every = 19
	rows := slices.DeleteFunc(publicRows(t), func(r row) bool { return r.set == "bitext" })
	model := realModel(t)
	var alone, together tally
	var times []time.Duration
	for i := 0; i < len(rows); i += every {
		alone.add(rows[i], read(t, Builtin(), nil, rows[i].text))
		start := time.Now()
		together.add(rows[i], read(t, model, nil, rows[i].text))
		times = append(times, time.Since(start).Round(time.Millisecond))
	}
	slices.Sort(times)
	t.Logf("classifier %+v, with the model %+v, p50 %s, p90 %s", alone, together, times[len(times)/2], times[len(times)*9/10])
	if together.right+together.fitting < alone.right+alone.fitting || together.stray > alone.stray {
		t.Error("the model made things worse")
	}
}
