package reports

import (
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/lipgloss"

	"countersign/store"
	"countersign/ui/internal/tui/look"
)

func TestAChartHasALabelledScaleFromNothingAndTellsLittleFromNothing(t *testing.T) {
	c := chart{
		styles: look.NewStyles(lipgloss.NewRenderer(io.Discard)), currency: store.USD,
		first: time.Date(2025, time.June, 7, 0, 0, 0, 0, time.UTC), days: []store.Cents{0, 1, 500, 900},
	}
	lines, span := c.draw(40)
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	want := look.Block{
		"$10.00 ┐                  ▅▅▅▅▅",
		"       │                  █████",
		"       │            █████ █████",
		"       │      ▁▁▁▁▁ █████ █████",
		"     0 └────────────────────────",
		"        7 Jun 2025         today",
	}
	if !slices.Equal(lines, want) || span != 1 {
		t.Errorf("got %d days a column, and\n%s", span, strings.Join(lines, "\n"))
	}
}

func TestDaysAreGroupedBackFromToday(t *testing.T) {
	if sums, span := grouped([]store.Cents{1, 2, 3, 4, 5}, 3); !slices.Equal(sums, []store.Cents{1, 5, 9}) || span != 2 {
		t.Errorf("got %v, %d days each", sums, span)
	}
}
