package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	guided "countersign/ui/internal/demo"
	"countersign/ui/internal/tui/audit"
	"countersign/ui/internal/tui/bind"
	"countersign/ui/internal/tui/look"
	"countersign/ui/internal/tui/screen"
)

// alteredCopy is a dialog with the Audit screen of the scratch copy. The header goes on showing the real store.
type alteredCopy struct {
	env   *screen.Env
	audit *audit.Screen
}

// openCopy shows the copy's trail, at the record that verifying named.
func openCopy(env *screen.Env, result guided.Result) tea.Cmd {
	copied := *env
	copied.App, copied.Trail = result.Copy, screen.Trail{Verdict: result.Verdict}
	d := &alteredCopy{env: &copied, audit: audit.New(&copied)}
	env.Open(d)
	if toBadRecord, ok := bind.Active(d.audit.Keys()...).Find("b"); ok {
		return toBadRecord.Do()
	}
	return d.audit.Refresh()
}

// Keys implements screen.Dialog.
func (d *alteredCopy) Keys() []bind.Map {
	keys := bind.Active(d.audit.Keys()...)
	if keys.Type != nil {
		return []bind.Map{keys}
	}
	// Verifying again would look at the real store.
	keys.Bindings = slices.DeleteFunc(keys.Bindings, func(b bind.Binding) bool { return slices.Contains(b.Keys, "v") })
	leave := bind.Binding{Keys: bind.Keys("esc q"), Hint: "close the copy", Help: "Close it", Do: bind.Run(d.env.Close)}
	return []bind.Map{{Bindings: []bind.Binding{leave}}, keys}
}

// View implements screen.Dialog.
func (d *alteredCopy) View(size look.Size) look.Block {
	styles := d.env.Styles
	size.Width, size.Height = size.Width-2, size.Height-1
	banner := styles.Blocked.Bold(true).Render(" ✗ SCRATCH COPY") + ", with one digit changed. The store itself is untouched."
	return append(look.Block{look.Fit(banner, size.Width)}, d.audit.View(size)...)
}
