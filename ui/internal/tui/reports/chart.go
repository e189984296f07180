package reports

import (
	"slices"
	"strings"
	"time"

	"countersign/store"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// bar is a share of a width. Anything above nothing shows.
func bar(value, most, width int) string {
	if value <= 0 || width <= 0 {
		return ""
	}
	return strings.Repeat("■", max(value*width/most, 1))
}

// chart is amounts by day, as columns on a scale that starts at nothing.
type chart struct {
	styles   *look.Styles
	currency store.Currency
	first    time.Time
	days     []store.Cents
}

const (
	chartRows = 4
	// levels is how many heights one cell can show.
	levels = 8
)

// draw returns the chart, and how many days each column sums.
func (c chart) draw(width int) (lines look.Block, span int) {
	const widestColumn = 6
	// The scale's label is at its widest when one column has every day.
	var total store.Cents
	for _, amount := range c.days {
		total += amount
	}
	margin := look.Width(c.currency.Format(view.RoundUp(total)))
	room := max(width-margin-2, 1)
	sums, span := grouped(c.days, room)
	top, each := view.RoundUp(slices.Max(sums)), min(room/len(sums), widestColumn)
	for row := chartRows - 1; row >= 0; row-- {
		var line strings.Builder
		for _, sum := range sums {
			line.WriteString(look.Fit(strings.Repeat(cell(sum, top, row), max(each-1, 1)), each))
		}
		axis := look.Spaces(margin) + " │"
		if row == chartRows-1 {
			axis = right(view.Line(c.currency.Format(top)), margin) + " ┐"
		}
		lines = append(lines, c.styles.Faint.Render(axis)+c.styles.Good.Render(line.String()))
	}
	length, from, to := len(sums)*each, c.first.Format("2 Jan 2006"), "today"
	return append(lines,
		c.styles.Faint.Render(right("0", margin)+" └"+strings.Repeat("─", length)),
		c.styles.Faint.Render(look.Spaces(margin+2)+look.Spread(from, to, min(max(length, len(from+to)+4), room))),
	), span
}

// grouped sums neighbouring days until they fit. The last column is always a whole one, which ends today.
func grouped(days []store.Cents, most int) (sums []store.Cents, span int) {
	span = (len(days) + most - 1) / most
	sums = make([]store.Cents, (len(days)+span-1)/span)
	for i, amount := range days {
		sums[len(sums)-1-(len(days)-1-i)/span] += amount
	}
	return sums, span
}

// cell is one row of a column, counting from the bottom. Anything above nothing shows.
func cell(value, top store.Cents, row int) string {
	height := int(float64(value)/float64(top)*chartRows*levels + 0.5)
	if value > 0 {
		height = max(height, 1)
	}
	return string([]rune(" ▁▂▃▄▅▆▇█")[min(max(height-row*levels, 0), levels)])
}
