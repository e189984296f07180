package understand

import (
	"slices"
	"testing"

	"countersign/agent/internal/classify"
)

func TestBuiltinFindsNoIntentInAFragment(t *testing.T) {
	for _, message := range []string{"and 2024?", "404", "yes", "the second one", "Hot Girl", "$3.50", "", "?!"} {
		if plan := read(t, Builtin(), nil, message); len(plan.Intents) > 0 {
			t.Errorf("%q: got %+v", message, plan)
		}
	}
}

func TestBuiltinDoubtsWhatItCannotTell(t *testing.T) {
	for _, message := range []string{"I want money", "Faint ydw i wedi gwario eleni?"} {
		plan := read(t, Builtin(), nil, message)
		if len(plan.Intents) > 0 || len(plan.Doubt) == 0 || slices.Contains(plan.Doubt, classify.Fragment) {
			t.Errorf("%q: got %+v", message, plan)
		}
	}
}
