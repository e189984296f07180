package look

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"countersign/ui/internal/view"
)

// Pane is a block in a border. Its captions are already styled.
type Pane struct {
	// Title and Aside sit in the top border, and Foot in the bottom one.
	Title, Aside, Foot string
	Focused            bool
	Body               Block
	// More is the key that shows the rest, which the foot names if the body doesn't fit.
	More string
}

// Pane draws a pane at exactly this size.
func (s *Styles) Pane(pane Pane, size Size) Block {
	border := s.Faint
	if pane.Focused {
		border = s.Accent.Bold(false)
	}
	if hidden := len(pane.Body) - size.Inner().Height; hidden > 0 && pane.More != "" {
		pane.Foot = s.Accent.Render(pane.More) + " shows " + view.Count(hidden, "more line")
	}
	edge := func(start, left, right, end string) string {
		if right != "" {
			right = " " + Cut(right, max(size.Width/2, size.Width-9-Width(left))) + " "
		}
		if left != "" {
			left = " " + Cut(left, size.Width-7-Width(right)) + " "
		}
		rule := strings.Repeat("─", max(size.Width-4-Width(left)-Width(right), 0))
		return border.Render(start+"─") + left + border.Render(rule) + right + border.Render("─"+end)
	}
	lines, side := Block{edge("╭", pane.Title, pane.Aside, "╮")}, border.Render("│")
	for _, line := range pane.Body.Fit(size.Inner()) {
		lines = append(lines, side+" "+line+" "+side)
	}
	return append(lines, edge("╰", "", pane.Foot, "╯")).Fit(size)
}

// Overlay centres a box on a fitted block, which it dims.
func (s *Styles) Overlay(under, box Block, size Size) Block {
	top := (size.Height - len(box)) / 2
	lines := make(Block, len(under))
	const sliver = 6 // less than this of what is under it would only be noise
	covers := top < sliver && len(box) > 0 && size.Width-Width(box[0]) < 2*sliver
	for i, line := range under {
		if line = ansi.Strip(line); covers {
			line = Spaces(size.Width)
		}
		if i < top || i >= top+len(box) {
			lines[i] = s.Faint.Render(line)
			continue
		}
		over := " " + box[i-top] + " "
		start := max((size.Width-Width(over))/2, 0)
		rest := size.Width - start - Width(over)
		if start < sliver {
			line = ""
		}
		left, right := Fit(ansi.Truncate(line, start, ""), start), Tail(line, rest)
		lines[i] = s.Faint.Render(left) + over + Spaces(rest-Width(right)) + s.Faint.Render(right)
	}
	return lines
}

// Tail is as much of the end of a line as fits in a width.
func Tail(line string, width int) string {
	for drop := Width(line) - max(width, 0); drop > 0; drop++ {
		// A wide character that straddles the cut is kept, so one more cell may have to go.
		if tail := ansi.TruncateLeft(line, drop, ""); Width(tail) <= max(width, 0) {
			return tail
		}
	}
	return line
}
