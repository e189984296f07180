package reports

import (
	"slices"
	"strings"

	"countersign/store"
)

// bar is a share of a width. Anything above nothing shows.
func bar(value, most, width int) string {
	if value <= 0 || width <= 0 {
		return ""
	}
	return strings.Repeat("■", max(value*width/most, 1))
}

// sparkline draws values in no more than a width, summing neighbours if there are too many. Nothing is a dot.
func sparkline(values []store.Cents, width int) string {
	const widestMark = 4
	width = max(width, 1)
	var sums []store.Cents
	for group := range slices.Chunk(values, (len(values)+width-1)/width) {
		var sum store.Cents
		for _, value := range group {
			sum += value
		}
		sums = append(sums, sum)
	}
	levels, most, cells := []rune("▁▂▃▄▅▆▇"), slices.Max(sums), min(width/len(sums), widestMark)
	var line strings.Builder
	for _, sum := range sums {
		mark := "·" + strings.Repeat(" ", max(cells-2, 0))
		if sum > 0 {
			mark = strings.Repeat(string(levels[int(float64(sum)/float64(most)*float64(len(levels)-1))]), max(cells-1, 1))
		}
		if line.WriteString(mark); cells > 1 {
			line.WriteString(" ")
		}
	}
	return line.String()
}
