package widget

import (
	"strings"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"golang.org/x/text/unicode/norm"

	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
)

// Filter is the line that narrows a list as the user types.
type Filter struct {
	input   *Input
	typing  bool
	changed func() tea.Cmd
}

// NewFilter makes a filter that calls changed whenever its text changes.
func NewFilter(placeholder string, changed func() tea.Cmd) *Filter {
	return &Filter{input: NewInput(placeholder), changed: changed}
}

// Value is the filter's text.
func (f *Filter) Value() string { return f.input.Value() }

// Typing says whether it has focus.
func (f *Filter) Typing() bool { return f.typing }

// Set replaces the text, and gives up focus.
func (f *Filter) Set(text string) tea.Cmd {
	f.typing = false
	f.input.Set(text)
	return f.changed()
}

// Keys start, finish and clear the filter.
func (f *Filter) Keys() bind.Map {
	start := bind.Binding{Keys: bind.Keys("/"), Hint: "filter", Help: "Filter the list", Do: bind.Run(func() { f.typing = true })}
	wipe := bind.Binding{Keys: bind.Keys("esc"), Help: "Clear the filter", Do: func() tea.Cmd { return f.Set("") }}
	if f.typing || f.Value() != "" {
		wipe.Hint = "clear"
	}
	if !f.typing {
		return bind.Map{Title: "Filters", Bindings: []bind.Binding{start, wipe}}
	}
	keep := bind.Binding{
		Keys: bind.Keys("enter"), Hint: "keep", Help: "Keep the filter", Pace: bind.Last, Do: bind.Run(func() { f.typing = false }),
	}
	return bind.Map{Title: "Filters", Bindings: []bind.Binding{keep, wipe}, Type: func(key tea.KeyMsg) tea.Cmd {
		was := f.Value()
		if f.input.Type(key); f.Value() == was {
			return nil
		}
		return f.changed()
	}}
}

// View is the filter's line, or nothing if it isn't in use.
func (f *Filter) View(styles *look.Styles, width int) look.Block {
	if !f.typing && f.Value() == "" {
		return nil
	}
	return look.Block{styles.Accent.Render("/ ") + f.input.View(styles, width-2, f.typing)}
}

// Fold drops letter case and accents, so that "holy" finds Holý.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		// Unicode doesn't count a stroke as an accent, but people typing do.
		r = unicode.ToLower(r)
		if i := strings.IndexRune("øłđħı", r); i >= 0 {
			return rune("oldhi"[i/2])
		}
		return r
	}, norm.NFKD.String(text))
}

// Matches says whether text has every word of a query.
func Matches(text, query string) bool {
	text = Fold(text)
	for word := range strings.FieldsSeq(Fold(query)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
