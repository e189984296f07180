// Package look has the console's styles and lays out text in blocks of an exact size.
package look

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"countersign/ui/internal/view"
)

// Styles are named by role. They use the terminal's own 16 colours and a middle grey, so they suit its background without
// asking what it is. With NO_COLOR they do nothing at all, so whatever they mark needs a word or a sign too.
type Styles struct {
	Plain, Strong, Faint, Accent lipgloss.Style
	Good, Held, Blocked          lipgloss.Style

	colourless bool
}

// NewStyles makes the styles for one terminal.
func NewStyles(r *lipgloss.Renderer) *Styles {
	plain := r.NewStyle()
	colour := func(number string) lipgloss.Style { return plain.Foreground(lipgloss.Color(number)) }
	// Some terminals dim text by darkening it, which does nothing to black on white.
	faint := plain.Faint(true)
	if profile := r.ColorProfile(); profile == termenv.ANSI256 || profile == termenv.TrueColor {
		faint = colour("244")
	}
	// Yellow would suit a hold, but it and bold green can't be read on many light backgrounds.
	return &Styles{
		Plain: plain, Strong: plain.Bold(true), Faint: faint, Accent: colour("12").Bold(true),
		Good: colour("2"), Held: colour("5"), Blocked: colour("9"), colourless: r.ColorProfile() == termenv.Ascii,
	}
}

// Chosen marks one of several choices, and adds a cell on each side.
func (s *Styles) Chosen(text string) string {
	if s.colourless {
		return "[" + text + "]"
	}
	return s.Accent.Reverse(true).Render(" " + text + " ")
}

// Tone is the style for a meaning.
func (s *Styles) Tone(tone view.Tone) lipgloss.Style {
	switch tone {
	case view.Faint:
		return s.Faint
	case view.Good:
		return s.Good
	case view.Held:
		return s.Held
	case view.Blocked:
		return s.Blocked
	default:
		return s.Plain
	}
}

// Mark is a tone's sign, for where colour alone would carry it.
func Mark(tone view.Tone) string {
	switch tone {
	case view.Good:
		return "✓"
	case view.Held:
		return "◆"
	case view.Blocked:
		return "✗"
	default:
		return "·"
	}
}
