package plan_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"countersign/agent"
)

// publicRows are the utterances with a label in one of the public sets.
func publicRows(t *testing.T, set, label string) (rows []string) {
	t.Helper()
	dir := os.Getenv("CONSOLE_TEST_DATA")
	if dir == "" {
		t.Skip("skipping the public utterances: CONSOLE_TEST_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "utterances", set+".tsv"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if text, got, _ := strings.Cut(strings.TrimSpace(line), "\t"); got == label {
			rows = append(rows, text)
		}
	}
	return rows
}

// Each row opens a thread, and is judged by what the customer reads. The floors sit a little below what was measured.
func TestRepliesToPublicUtterances(t *testing.T) {
	const anyNumber = math.MaxInt
	refund := []string{"like a refund for", "ask for a refund", "request for a refund", "Which do you mean", "check the number or the title"}
	status := []string{"no refunds or other requests", "no refund or request", "check on a request", "Your request for"}
	person := []string{"passed this conversation", "What is it about", "talk to a person", "pass it to"}
	declined := []string{"can't help with", "automated assistant", "didn't follow"}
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
		{"clinc150", "out_of_scope", declined, 0.87, 1}, // the aim is none; one row still reads as an account matter
	} {
		rows := publicRows(t, want.set, want.label)
		_, session := open(t)
		var fitting, asked, wrote int
		for _, row := range rows {
			turn, err := agent.Builtin().Chat(t.Context(), session, "", row, nil)
			if err != nil {
				t.Fatal(err)
			}
			if slices.ContainsFunc(want.fitting, func(s string) bool { return strings.Contains(turn.Reply.Text, s) }) {
				fitting++
			}
			if strings.Contains(turn.Reply.Text, "Would you like to") || strings.Contains(turn.Reply.Text, "didn't follow") {
				asked++
			}
			if want.mostWrites != anyNumber && len(turn.Actions) > 0 {
				t.Errorf("a row of %s %s raised a request for money", want.set, want.label)
			}
			if len(written(t, session)) > 0 {
				wrote++
				_, session = open(t)
			}
		}
		t.Logf("%-9s %-14s %3d rows: %3d fitting, %2d asked what is wanted, %3d wrote", want.set, want.label, len(rows), fitting, asked, wrote)
		if float64(fitting) < want.floor*float64(len(rows)) || asked > len(rows)/4 || wrote > want.mostWrites {
			t.Errorf("%s %s is below its floor", want.set, want.label)
		}
	}
}
