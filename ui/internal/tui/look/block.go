package look

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Size is a width and height in cells.
type Size struct{ Width, Height int }

// Wide says whether two panes fit side by side.
func (s Size) Wide() bool { return s.Width >= 110 }

// Inner is the room inside a pane of this size.
func (s Size) Inner() Size { return Size{max(s.Width-4, 1), max(s.Height-2, 1)} }

// Columns cuts the size in two, the first part this wide.
func (s Size) Columns(width int) (left, right Size) {
	return Size{width, s.Height}, Size{s.Width - width, s.Height}
}

// Rows cuts the size in two, the first part this high.
func (s Size) Rows(height int) (top, bottom Size) {
	return Size{s.Width, height}, Size{s.Width, s.Height - height}
}

// Split makes room for a list and its detail: beside it when wide, and otherwise below a list of the given height.
func (s Size) Split(listHeight int) (list, detail Size) {
	if s.Wide() {
		return s.Columns(s.Width / 2)
	}
	return s.Rows(listHeight)
}

// Join puts together the two parts of Split.
func (s Size) Join(list, detail Block) Block {
	if s.Wide() {
		return Beside(list, detail)
	}
	return append(list, detail...)
}

// Block is styled text, a line in each element.
type Block []string

// Fit cuts or pads a block to a size.
func (b Block) Fit(size Size) Block {
	fitted := make(Block, max(size.Height, 0))
	for i := range fitted {
		if i < len(b) {
			fitted[i] = b[i]
		}
		fitted[i] = Fit(fitted[i], size.Width)
	}
	return fitted
}

// Beside joins two fitted blocks of one height.
func Beside(left, right Block) Block {
	joined := make(Block, min(len(left), len(right)))
	for i := range joined {
		joined[i] = left[i] + right[i]
	}
	return joined
}

// Width is how many cells a styled line takes.
func Width(line string) int { return ansi.StringWidth(line) }

// Cut shortens a line that is wider than width, with an ellipsis.
func Cut(line string, width int) string { return ansi.Truncate(line, max(width, 0), "…") }

// Fit cuts or pads a line to a width.
func Fit(line string, width int) string {
	has := Width(line)
	if has > width {
		line = Cut(line, width)
		has = Width(line)
	}
	return line + Spaces(width-has)
}

// Spaces is n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Spread puts two texts at the ends of a line. The left gives way if there isn't room for both.
func Spread(left, right string, width int) string {
	if right == "" {
		return Fit(left, width)
	}
	return Fit(Fit(left, width-Width(right)-1)+" "+right, width)
}
