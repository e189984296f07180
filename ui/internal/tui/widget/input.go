package widget

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"countersign/guard"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/view"
)

// Input is a line of text being typed. It never shows or returns a whole card number.
type Input struct {
	placeholder string
	editor      textinput.Model
	// hidden is the text as it was before it was last masked. The first 13 digits of a card can pass for a card of
	// their own, and then the digits that follow belong under the same mask.
	hidden string
	// dropped counts what didn't fit, until the text is shortened.
	dropped int
}

// NewInput makes an empty input.
func NewInput(placeholder string) *Input {
	editor := textinput.New()
	editor.CharLimit = guard.MaxMessage
	editor.Cursor.SetMode(cursor.CursorStatic)
	editor.KeyMap.Paste.SetEnabled(false) // it reads this machine's clipboard, which need not be the user's
	editor.Focus()
	return &Input{placeholder: placeholder, editor: editor}
}

// Value is the text.
func (in *Input) Value() string { return in.editor.Value() }

// Set replaces the text, and puts the cursor at its end.
func (in *Input) Set(text string) {
	in.hidden, in.dropped = "", 0
	in.editor.SetValue(guard.Redact(view.Text(text)))
	in.editor.CursorEnd()
}

// Type takes a character, a paste or an editing key.
func (in *Input) Type(key tea.KeyMsg) tea.Cmd {
	key.Runes = []rune(view.Text(string(key.Runes)))
	key.Paste = key.Type == tea.KeyRunes && !key.Alt // or a run of letters such as "end" would pass for that key
	before := utf8.RuneCountInString(in.Value())
	in.editor, _ = in.editor.Update(key)
	dropped := 0
	if after := utf8.RuneCountInString(in.Value()); after == in.editor.CharLimit {
		dropped = in.dropped + max(before+len(key.Runes)-after, 0)
	}
	in.mask()
	in.dropped = dropped
	return nil
}

// Dropped is how many characters were left out because the input was full.
func (in *Input) Dropped() int { return in.dropped }

func (in *Input) mask() {
	text := in.Value()
	if masked := guard.Redact(in.hidden); masked != "" {
		if more, ok := strings.CutPrefix(text, masked); ok && more != "" && guard.Redact(in.hidden+more) == masked {
			text = in.hidden + more
		}
	}
	if guard.Redact(text) != text {
		in.Set(text)
		in.hidden = text
	}
}

// View draws the text around the cursor. The cursor is a character, because NO_COLOR drops reverse video.
func (in *Input) View(styles *look.Styles, width int, focused bool) string {
	text, bar := []rune(in.Value()), ""
	if focused {
		bar = styles.Accent.Render("▏")
	}
	if len(text) == 0 {
		return look.Cut(bar+styles.Faint.Render(in.placeholder), width)
	}
	warning := ""
	if in.dropped > 0 {
		warning = styles.Held.Render(" too long: " + view.Count(in.dropped, "character") + " left out")
		width = max(width-look.Width(warning), 2)
	}
	at := in.editor.Position()
	before, after := string(text[:at]), string(text[at:])
	if room := width - 1 - min(look.Width(after), width/4); look.Width(before) > room {
		before = "…" + look.Tail(before, room-1)
	}
	return look.Cut(before+bar+after, width) + warning
}
