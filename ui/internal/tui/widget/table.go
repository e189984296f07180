package widget

import (
	"slices"

	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// Column describes one column of a List.
type Column struct {
	Title string
	// Width is 0 for the columns that divide what the others leave. Extra counts one of those that many times more.
	Width, Extra int
	// Most, if it is set, caps such a column's share. The columns after it get the rest.
	Most int
	// Whole widens the column to its longest cell in sight, for ids and amounts, which mislead when cut.
	Whole bool
	Right bool
	// From is the narrowest list that has this column.
	From int
}

// Cell is a row's text in one column. The list makes it harmless.
type Cell struct {
	Text string
	Tone view.Tone
}

// table is columns with their widths settled. One that is left out has none.
type table []Column

const gap = "  "

func layOut(columns []Column, rows [][]Cell, width int) table {
	t, spare, sharing := table(slices.Clone(columns)), width+len(gap), 0
	for i, column := range t {
		if column.From > width {
			continue
		}
		for _, row := range rows {
			if column.Whole {
				t[i].Width = max(t[i].Width, min(look.Width(view.Line(row[i].Text)), width/4))
			}
		}
		if spare -= t[i].Width + len(gap); column.Width == 0 {
			sharing += 1 + column.Extra
		}
	}
	for i, column := range t {
		if column.From > width {
			t[i].Width = 0
		} else if column.Width == 0 {
			t[i].Width = max(spare*(1+column.Extra)/sharing, 1)
			if column.Most > 0 {
				t[i].Width = min(t[i].Width, column.Most)
			}
			spare, sharing = spare-t[i].Width, sharing-1-column.Extra
		}
	}
	return t
}

func (t table) titles(styles *look.Styles) string {
	cells := make([]Cell, len(t))
	for i, column := range t {
		cells[i] = Cell{column.Title, view.Faint}
	}
	return t.row(styles, cells, false)
}

func (t table) row(styles *look.Styles, cells []Cell, selected bool) (line string) {
	for i, column := range t {
		if column.Width == 0 {
			continue
		}
		text, style := view.Line(cells[i].Text), styles.Tone(cells[i].Tone)
		if column.Right {
			text = look.Spaces(column.Width-look.Width(text)) + text
		}
		// Many terminals brighten a colour that is bold, which makes it hard to read on white.
		if tone := cells[i].Tone; selected && (tone == view.Plain || tone == view.Faint) {
			style = styles.Strong
		}
		if line != "" {
			line += gap
		}
		line += style.Render(look.Fit(text, column.Width))
	}
	return line
}
