package look

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"countersign/ui/internal/view"
)

// Wrap makes text harmless and breaks it into lines. It never breaks at a hyphen, which would split an id.
func Wrap(text string, width int) (lines Block) {
	width = max(width, 2)
	for paragraph := range strings.SplitSeq(view.Text(text), "\n") {
		line, used := "", 0
		for word := range strings.FieldsSeq(paragraph) {
			needs := Width(word)
			switch {
			case used > 0 && used+1+needs <= width:
				line, used = line+" "+word, used+1+needs
				continue
			case used > 0:
				lines = append(lines, line)
			}
			pieces := strings.Split(ansi.Hardwrap(word, width, false), "\n")
			lines, line = append(lines, pieces[:len(pieces)-1]...), pieces[len(pieces)-1]
			used = Width(line)
		}
		lines = append(lines, line)
	}
	return lines
}

// Paragraph is Wrap in a style.
func Paragraph(style lipgloss.Style, text string, width int) Block {
	return Hang("", style, text, width)
}

// Hang is a Paragraph with a styled prefix before its first line, and the others indented to match.
func Hang(prefix string, style lipgloss.Style, text string, width int) Block {
	indent := Spaces(Width(prefix))
	lines := Wrap(text, width-len(indent))
	for i, line := range lines {
		lines[i], prefix = prefix+style.Render(line), indent
	}
	return lines
}

// LabelWidth is the width of the column that labels rows.
const LabelWidth = 10

// Rows lays out labelled rows. A tone colours the label and leaves the text plain, because not every terminal's
// colours are easy to read at length.
func (s *Styles) Rows(rows []view.Row, width int) (lines Block) {
	for _, row := range rows {
		label, text := s.Faint, s.Plain
		if row.Tone == view.Faint {
			text = s.Faint
		} else if row.Tone != view.Plain {
			label = s.Tone(row.Tone).Bold(row.Tone != view.Good)
		}
		lines = append(lines, Hang(label.Render(Fit(view.Line(row.Label), LabelWidth)), text, row.Text, width)...)
	}
	return lines
}

// Marked is text behind the sign of its tone.
func (s *Styles) Marked(tone view.Tone, text string, width int) Block {
	return Hang(s.Tone(tone).Render(Mark(tone))+" ", s.Plain, text, width)
}

// Empty is what a pane shows when it has nothing: a few words, and what to do next.
func (s *Styles) Empty(what, next string, size Size) Block {
	lines := append(Paragraph(s.Strong, what, size.Width), Paragraph(s.Faint, next, min(size.Width, 64))...)
	for i, line := range lines {
		lines[i] = Spaces((size.Width-Width(line))/2) + line
	}
	return append(make(Block, max((size.Height-len(lines))/2, 0)), lines...)
}
