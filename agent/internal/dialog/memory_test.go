package dialog

import (
	"fmt"
	"strings"
	"testing"

	"countersign/agent/internal/read"
	"countersign/store"
)

func TestAQuestionFromTheFirstReleaseCanStillBeAnswered(t *testing.T) {
	m := recall([]byte(`{"topic":"refund_request","question":{"about":"refund_request","need":"consent","picks":[{"invoice":"341"}]}}`))
	if q := m.Pending; m.Topic != "refund" || q == nil || q.About != store.AboutConfirm || q.Task.Intent != "refund" || q.Task.Picks[0].Invoice != "341" {
		t.Errorf("recalled %+v, with the question %+v", m, q)
	}
}

func TestEachIntentHasALabelOfItsOwnAndNamesOnlyOtherIntents(t *testing.T) {
	d, starts := &dialog{intents: intents()}, map[string]string{}
	for _, in := range d.intents {
		if other, taken := starts[in.Label[:3]]; taken {
			t.Errorf("the labels of %s and %s start alike", in.Name, other)
		}
		starts[in.Label[:3]] = in.Name
		for _, name := range append([]string{in.standIn}, in.Covers...) {
			if name != "" && d.intent(name) == nil {
				t.Errorf("%s names %s, which is no intent", in.Name, name)
			}
		}
		if in.Writes && in.proposal == nil {
			t.Errorf("%s changes something, and has no wording for its confirmation", in.Name)
		}
	}
}

// BenchmarkReady is how long builtin takes to learn its phrases and a help page of 50 topics.
func BenchmarkReady(b *testing.B) {
	var page strings.Builder
	for n := range 50 {
		subject := fmt.Sprintf("%c%cbrel", 'a'+n%26, 'a'+n/2)
		fmt.Fprintf(&page, "## About the %[1]s\n> do you have a %[1]s?\n> how does the %[1]s work?\n> what does the %[1]s cost?\n"+
			"We offer the %[1]s to every customer. Ask for it when you order.\n\n", subject)
	}
	for b.Loop() {
		read.NewTables(intentRows).For(page.String())
	}
}
