package holds

import (
	"testing"
	"time"

	"countersign/guard"
	"countersign/store"
)

func TestAHandoffQuotesOnlyWhatTheCustomerSaidAndSaysItOnce(t *testing.T) {
	thread := []store.Message{
		{Role: store.SpeakerCustomer, Text: "A person, please"}, {Role: store.SpeakerAgent, Text: "What about?"},
		{Role: store.SpeakerCustomer, Text: "Wholesale prices"},
	}
	for summary, want := range map[string]string{
		"A person, please … Wholesale prices": "“A person, please … Wholesale prices”\n",
		"She was promised a discount":         "“Wholesale prices”\n(unverified) She was promised a discount\n",
	} {
		var h guard.Handoff
		h.Text = summary
		got := ""
		for _, row := range handoffFace(h, guard.Dossier{}, thread, time.Time{}).Rows {
			got += row.Text + "\n"
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
