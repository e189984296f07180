package reports

import (
	"testing"

	"countersign/store"
)

func TestASparklineFitsAndTellsLittleFromNothing(t *testing.T) {
	days := []store.Cents{0, 1, 300, 600}
	for width, want := range map[int]string{1: "▇", 2: "▁▇", 4: "·▁▄▇", 8: "· ▁ ▄ ▇ "} {
		if got := sparkline(days, width); got != want {
			t.Errorf("at %d wide: got %q, want %q", width, got, want)
		}
	}
}
